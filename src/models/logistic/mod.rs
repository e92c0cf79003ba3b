//! Logistic regression.

mod block;
mod cholesky;
mod curvature;
mod dense;
mod descent;
mod design;
mod family;
mod fitted;
mod link;
mod path;
mod problem;
mod renewal;
mod separation;
mod span;
mod sparse;
#[cfg(feature = "serde")]
mod stored;
mod training;

pub use family::LogisticFamily;
pub use fitted::FittedLogistic;
#[cfg(feature = "serde")]
pub(crate) use stored::StoredLogistic;

use crate::data::{Classification, RowSet, Rows};
use crate::description::Description;
use crate::error::{OutOfRange, Result};
use crate::model::Model;
use crate::model::family::grid;
use crate::model::shortcut::{Plan, Shortcut};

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
/// # Errors
/// Fitting fails if the penalty is negative or not finite, a value is missing, a column is categorical, or the solver
/// does not converge. Without a penalty it also fails if classes are separable, or there are over about 4,000 coefficients.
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
    /// With an L2 `penalty`. 0 gives plain maximum likelihood.
    pub fn new(penalty: f64) -> Self {
        Self { penalty: Penalty::Fixed(penalty), scaled: true }
    }

    /// Penalises the coefficients in the columns' own units.
    pub fn unscaled(self) -> Self {
        Self { scaled: false, ..self }
    }

    /// One candidate for each penalty.
    pub fn penalties(penalties: impl IntoIterator<Item = f64>) -> LogisticFamily {
        LogisticFamily(grid(penalties).map(Self::new).collect())
    }

    /// 22 penalties, from one that leaves little of any coefficient down to 10⁻⁷ of it.
    ///
    /// A candidate is a ratio. The largest penalty is the total variance of the columns, as each fit
    /// measures it on its own training rows, so no validation row shapes the grid.
    pub fn path() -> LogisticFamily {
        let member = |step: i32| Self { penalty: Penalty::Ratio(10_f64.powf(f64::from(-step) / 3.0)), scaled: true };
        LogisticFamily((0..=21).map(member).collect())
    }

    fn check(&self) -> Result<()> {
        match self.penalty {
            Penalty::Fixed(penalty) => OutOfRange::check_not_negative("penalty", penalty),
            Penalty::Ratio(_) => Ok(()),
        }
    }
}

impl Model<Classification> for Logistic {
    type Fitted = FittedLogistic;

    fn describe(&self) -> Description {
        let (name, value) = match self.penalty {
            Penalty::Fixed(penalty) => ("penalty", penalty),
            Penalty::Ratio(ratio) => ("penalty_ratio", ratio),
        };
        let description = Description::built_in("Logistic").with(name, value).with_complexity(-value.log10());
        if self.scaled { description } else { description.with("scaled", false) }
    }

    fn fit(&self, rows: &Rows<Classification>) -> Result<FittedLogistic> {
        training::fit_together(&[*self], rows, &RowSet::all(rows.len()))?.remove(0)
    }

    fn shortcut<'a>(&'a self, plan: &Plan<'a, Classification>) -> Option<Box<dyn Shortcut<Classification> + 'a>> {
        family::InPlace::prepare(std::slice::from_ref(self), plan)
    }
}
