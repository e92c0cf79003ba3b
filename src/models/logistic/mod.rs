//! Logistic regression.

mod block;
mod cholesky;
mod curvature;
mod dense;
mod descent;
mod design;
mod explain;
mod fitted;
mod in_place;
pub(super) mod link;
mod loss;
mod path;
mod problem;
mod renewal;
mod separation;
mod span;
mod sparse;
#[cfg(feature = "serde")]
mod stored;
mod training;

pub use fitted::FittedLogistic;
#[cfg(feature = "serde")]
pub(crate) use stored::StoredLogistic;

use std::hash::Hash;

use super::derive::{family, model, predictor};
use crate::data::{Classification, Inputs, RowSet, Rows};
use crate::description::Description;
use crate::error::{OutOfRange, Result};
use crate::metric::Predictions;
use crate::model::{BuiltIn, Setup, Shortcut};

/// Logistic regression, multinomial if there are more than two classes.
///
/// It minimises mean log loss + penalty × ‖β‖² / 2, where β holds the coefficients of the columns once they are
/// standardised on the training rows. Intercepts are not penalised. A class with no training rows gets probability 0.
///
/// ```
/// use heldout::{model::FittedLogistic, ndarray::array, prelude::*};
///
/// let hours = array![[0.5], [1.0], [1.5], [2.0], [2.5], [3.0], [3.5], [4.0], [4.5]];
/// let data = Dataset::classification(hours, [false, false, false, true, false, true, true, true, true])?;
/// let selection = ModelSelector::new(LogLoss)
///     .cross_validator(KFold::new(3))
///     .candidates(Logistic::penalties([10.0, 1.0, 0.1]))
///     .select(&data)?;
///
/// let chances = selection.model().predict_probabilities(&array![[4.0]])?;
/// assert!(chances[[0, 1]] > 0.7);
/// let fitted: &FittedLogistic = selection.model().downcast_ref().unwrap();
/// println!("each hour multiplies the odds by {:.1}", fitted.coefficients()[[0, 0]].exp());
/// # Ok::<(), heldout::Error>(())
/// ```
///
/// # The solver
/// Each step is L-BFGS on top of a recent Hessian, or of a part of it where the whole is dear. A fit ends when its next
/// step would gain less than 10⁻¹⁴ of the objective. If about two thirds of the cells hold their column's median, as in
/// one-hot data, it reads only the others; that is found from the values, so it covers indicators of your own too.
/// Otherwise, with more columns than rows, it works in the span of the rows. It is cancelled as a
/// [linear model](super::Linear#cancellation) is.
///
/// # Errors
/// Fitting fails if the penalty is negative or not finite, a value is missing or a column is categorical, and with:
///
/// | [`ModelError`](crate::error::ModelError) | Cause | Remedy |
/// |---|---|---|
/// | `Separable` | No penalty, and a hyperplane separates some classes, perhaps with rows lying on it | Any penalty above 0 |
/// | `NotConverged` | No minimum within 10,000 steps, or 1,000 without a penalty | A larger penalty, or `Clip` |
/// | `TooLarge` | No penalty, and over about 4,000 coefficients | Any penalty above 0 |
#[derive(Debug, Clone, Copy, PartialEq)]
#[doc(alias("LogisticRegression", "LogisticRegressionCV", "softmax"))]
pub struct Logistic {
    penalty: Penalty,
    scaled: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Penalty {
    Fixed(f64),
    /// A share of the total variance of the columns, on the scale of the penalty.
    Ratio(f64),
}

impl Logistic {
    /// With an L2 `penalty`. 0 gives plain maximum likelihood. scikit-learn's `C` is 1 / (penalty × total weight).
    pub fn new(penalty: f64) -> Self {
        Self { penalty: Penalty::Fixed(penalty), scaled: true }
    }

    /// Penalises the coefficients in the columns' own units.
    pub fn unscaled(self) -> Self {
        Self { scaled: false, ..self }
    }

    /// One candidate for each penalty.
    pub fn penalties(penalties: impl IntoIterator<Item = f64>) -> LogisticFamily {
        LogisticFamily::of(penalties.into_iter().map(Self::new))
    }

    /// 22 penalties, from one that leaves little of any coefficient down to 10⁻⁷ of it.
    ///
    /// A candidate is a ratio. The largest penalty is the total variance of the columns, as each fit
    /// measures it on its own training rows, so no validation row shapes the grid.
    pub fn path() -> LogisticFamily {
        let member = |step: i32| Self { penalty: Penalty::Ratio(10_f64.powf(f64::from(-step) / 3.0)), scaled: true };
        LogisticFamily::of((0..=21).map(member))
    }

    fn check(&self) -> Result<()> {
        match self.penalty {
            Penalty::Fixed(penalty) => OutOfRange::check_not_negative("penalty", penalty),
            Penalty::Ratio(_) => Ok(()),
        }
    }
}

/// Logistic regressions that differ only in penalty, and so start from each other and share passes over the rows.
///
/// [`Logistic::penalties`] and [`Logistic::path`] make one. Penalties are solved from the largest down, up to eight in
/// one pass. No fold starts from another's solution, which has seen its validation rows.
#[derive(Debug, Clone, PartialEq)]
pub struct LogisticFamily(Vec<Logistic>);

impl LogisticFamily {
    /// Sets [`Logistic::unscaled`] for every member.
    pub fn unscaled(self) -> Self {
        self.map(Logistic::unscaled)
    }
}

impl BuiltIn<Classification> for Logistic {
    type Fitted = FittedLogistic;

    fn description(&self) -> Description {
        let (name, value) = match self.penalty {
            Penalty::Fixed(penalty) => ("penalty", penalty),
            Penalty::Ratio(ratio) => ("penalty_ratio", ratio),
        };
        match self.scaled {
            true => Description::built_in("Logistic").with_penalty(name, value, ""),
            false => Description::built_in("Logistic").with_penalty(name, value, "own units").with("scaled", false),
        }
    }

    fn fit_settings(&self) -> impl Hash {
        self.scaled
    }

    fn fit_together(models: &[Self], rows: &Rows<Classification>) -> Result<Vec<Result<FittedLogistic>>> {
        training::fit_together(models, rows, &RowSet::all(rows.len()))
    }

    fn predict_together(fitted: &[&FittedLogistic], inputs: &Inputs<'_>) -> Result<Vec<Predictions<Classification>>> {
        fitted::predict_together(fitted, inputs)
    }

    fn shortcut<'a>(
        models: &'a [Self],
        setup: &Setup<'a, Classification>,
    ) -> Option<Box<dyn Shortcut<Classification> + 'a>> {
        setup.rows.x().ok()?;
        Some(Box::new(in_place::InPlace { models, rows: setup.rows }))
    }
}

model!(Logistic as Logistic => FittedLogistic, for Classification);
predictor!(Logistic => FittedLogistic, for Classification);
family!(LogisticFamily of Logistic => FittedLogistic, for Classification);
