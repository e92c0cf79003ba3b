//! What a candidate implements.

use super::{Poolable, Predictor, Proposer};
use crate::data::{Inputs, Rows, Task};
use crate::description::Description;
use crate::error::Result;
use crate::metric::Predictions;

/// A hypothesis with its hyperparameters set. Fitting returns another type, so no state crosses folds.
///
/// ```
/// use heldout::prelude::*;
///
/// /// Predicts the largest training target.
/// struct Optimist;
/// struct Largest(f64);
///
/// impl Model<Regression> for Optimist {
///     type Fitted = Largest;
///     fn describe(&self) -> Description {
///         Description::new("Optimist")
///     }
///     fn fit(&self, rows: &Rows<Regression>) -> heldout::Result<Largest> {
///         Ok(Largest(rows.y().iter().copied().fold(f64::MIN, f64::max)))
///     }
/// }
///
/// impl Predictor<Regression> for Largest {
///     fn predict(&self, inputs: &Inputs) -> heldout::Result<Predictions<Regression>> {
///         Ok(Predictions::new(vec![self.0; inputs.len()]))
///     }
/// }
/// ```
pub trait Model<T: Task> {
    /// The model with its parameters learned.
    type Fitted: Predictor<T>;

    /// The name, hyperparameters and complexity.
    fn describe(&self) -> Description;

    /// Learns from `rows`. A class comes as its code, which is its label's position among the sorted labels.
    ///
    /// Take randomness from [`Rows::seed`], and poll [`Rows::is_cancelled`] in a long fit.
    ///
    /// # Errors
    /// If it cannot. Wrap your own errors with [`Error::custom`](crate::Error::custom).
    fn fit(&self, rows: &Rows<T>) -> Result<Self::Fitted>;

    /// This model, if it is built in, so that a selector can fit it together with others of its kind.
    #[doc(hidden)]
    fn poolable(&self) -> Option<Poolable<T>> {
        None
    }
}

/// Candidates that one fit can serve, such as a path of penalties or the rounds of boosting.
///
/// Members are numbered from 0. A `Vec` of models is a family too.
pub trait Family<T: Task> {
    /// One member, fitted. Members can share what they learned through an `Arc`.
    type Fitted: Predictor<T>;

    /// The number of members.
    fn size(&self) -> usize;

    /// One member's name, hyperparameters and complexity.
    fn describe_member(&self, member: usize) -> Description;

    /// Fits `members` on `rows`, and returns one result for each, in that order.
    ///
    /// Each must predict as it would if it were fitted alone.
    ///
    /// # Errors
    /// The outer error fails every member, and an inner one only its own.
    fn fit_members(&self, rows: &Rows<T>, members: &[usize]) -> Result<Vec<Result<Self::Fitted>>>;

    /// Predicts with members that came from one call of `fit_members`. Override it to share that work too.
    ///
    /// # Errors
    /// The outer error fails every member, and an inner one only its own.
    fn predict_members(&self, fitted: &[&Self::Fitted], inputs: &Inputs<'_>) -> Result<Vec<Result<Predictions<T>>>> {
        Ok(fitted.iter().map(|member| member.predict(inputs)).collect())
    }

    /// Whether members are cheaper together. If not, each is fitted as a job of its own.
    fn shares_work(&self) -> bool {
        true
    }

    /// One member's [`Model::poolable`].
    #[doc(hidden)]
    fn poolable_member(&self, _member: usize) -> Option<Poolable<T>> {
        None
    }

    /// What chooses the members to try, if they are not simply the first [`size`](Self::size).
    #[doc(hidden)]
    fn proposer(&self) -> Option<Box<dyn Proposer>> {
        None
    }
}
