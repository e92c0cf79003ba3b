use super::FittedLinear;
use super::recipe::{ELASTIC_NET, Member, Recipe};
use crate::data::Regression;
use crate::models::derive::{family, model};

/// Least squares with a penalty on the squares of the slopes.
///
/// It minimises mean((y − ŷ)²) / 2 + penalty × ‖β‖² / 2. By default β are the slopes of columns standardised on the
/// training rows, dividing by n, so units do not matter. The intercept is not penalised. scikit-learn's `alpha` is the
/// penalty times the number of training rows. See [`Linear`](super::Linear) for what all linear models share.
///
/// ```
/// use heldout::{ndarray::array, prelude::*};
///
/// let data = Dataset::regression(array![[1.0], [2.0], [3.0], [4.0], [5.0]], vec![2.0, 4.0, 5.0, 8.0, 11.0])?;
/// let selection = ModelSelector::new(MeanSquaredError)
///     .cross_validator(LeaveOneOut)
///     .candidates(Ridge::penalties([10.0, 1.0, 0.01]))
///     .select(&data)?;
/// assert_eq!(selection.best().name(), "Ridge(penalty=0.01)");
/// # Ok::<(), heldout::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Ridge(Recipe);

/// Least squares with a penalty on the sizes of the slopes, which sets some to exactly zero.
///
/// It minimises mean((y − ŷ)²) / 2 + penalty × ‖β‖₁, with β as for [`Ridge`]. An active-set method meets the optimality
/// conditions to rounding, with no tolerance to set. Where collinear columns allow several solutions it takes one, and
/// they all predict the training rows alike.
#[derive(Debug, Clone)]
pub struct Lasso(Recipe);

/// Least squares with a mix of the [`Lasso`] and [`Ridge`] penalties.
///
/// It minimises mean((y − ŷ)²) / 2 + penalty × (`l1_share` × ‖β‖₁ + (1 − `l1_share`) × ‖β‖² / 2), with β as for
/// [`Ridge`]. It factorises its nonzero slopes anew at each penalty, so it is slow when thousands are nonzero.
#[derive(Debug, Clone)]
pub struct ElasticNet(Recipe);

/// A family of [`Ridge`], [`Lasso`] or [`ElasticNet`] penalties, which costs about one fit.
///
/// A member of a `path` is a ratio. Each fit finds its own largest penalty, so no validation row shapes the grid.
#[derive(Debug, Clone)]
#[doc(alias("RidgeCV", "LassoCV", "ElasticNetCV", "cv.glmnet"))]
pub struct PenaltyFamily(Vec<Recipe>);

impl PenaltyFamily {
    fn listed(name: &'static str, penalties: impl IntoIterator<Item = f64>, l1_share: f64) -> Self {
        Self::of(penalties.into_iter().map(|penalty| Recipe::new(name, Member::Penalty(penalty), l1_share)))
    }

    fn automatic(name: &'static str, l1_share: f64) -> Self {
        let (steps, decades) = if l1_share == 0.0 { (49, 7.0) } else { (99, 3.0) };
        let ratio = |step: i32| Member::Ratio(10_f64.powf(-decades * f64::from(step) / f64::from(steps)));
        Self::of((0..=steps).map(|step| Recipe::new(name, ratio(step), l1_share)))
    }

    /// Every `step`-th member.
    pub(crate) fn thinned(self, step: usize) -> Self {
        Self::of(self.0.into_iter().step_by(step))
    }

    /// Sets [`Ridge::unscaled`], or its like, for every member.
    pub fn unscaled(self) -> Self {
        self.map(|recipe| Ridge(recipe).unscaled().0)
    }
}

impl Ridge {
    /// One penalty.
    pub fn new(penalty: f64) -> Self {
        Self(Self::penalties([penalty]).0.remove(0))
    }

    /// A family of the given penalties.
    pub fn penalties(penalties: impl IntoIterator<Item = f64>) -> PenaltyFamily {
        PenaltyFamily::listed("Ridge", penalties, 0.0)
    }

    /// A family of 50 penalties: ratios from 1 to 10⁻⁷ of ten times the columns' total variance on the training rows.
    pub fn path() -> PenaltyFamily {
        PenaltyFamily::automatic("Ridge", 0.0)
    }
}

impl Lasso {
    /// One penalty.
    pub fn new(penalty: f64) -> Self {
        Self(Self::penalties([penalty]).0.remove(0))
    }

    /// A family of the given penalties.
    pub fn penalties(penalties: impl IntoIterator<Item = f64>) -> PenaltyFamily {
        PenaltyFamily::listed("Lasso", penalties, 1.0)
    }

    /// A family of 100 penalties: ratios from 1 to 0.001 of the least that zeroes every slope on the training rows.
    pub fn path() -> PenaltyFamily {
        PenaltyFamily::automatic("Lasso", 1.0)
    }
}

impl ElasticNet {
    /// One penalty, of which the share `l1_share`, from 0 to 1, is the lasso's.
    pub fn new(penalty: f64, l1_share: f64) -> Self {
        Self(Self::penalties([penalty], l1_share).0.remove(0))
    }

    /// A family of the given penalties.
    pub fn penalties(penalties: impl IntoIterator<Item = f64>, l1_share: f64) -> PenaltyFamily {
        PenaltyFamily::listed(ELASTIC_NET, penalties, l1_share)
    }

    /// A family of penalties chosen as by [`Lasso::path`], or by [`Ridge::path`] if `l1_share` is 0.
    pub fn path(l1_share: f64) -> PenaltyFamily {
        PenaltyFamily::automatic(ELASTIC_NET, l1_share)
    }
}

macro_rules! can_be_unscaled {
    ($($model:ty),*) => {$(
        impl $model {
            /// Penalises the slopes in the columns' own units, without standardising.
            pub fn unscaled(self) -> Self {
                Self(Recipe { scaled: false, ..self.0 })
            }
        }
    )*};
}

can_be_unscaled!(Ridge, Lasso, ElasticNet);
model!(Ridge.0 as Recipe => FittedLinear, for Regression);
model!(Lasso.0 as Recipe => FittedLinear, for Regression);
model!(ElasticNet.0 as Recipe => FittedLinear, for Regression);
family!(PenaltyFamily of Recipe => FittedLinear, for Regression);
