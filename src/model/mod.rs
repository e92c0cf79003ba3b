//! The [`Model`] and [`Family`] traits, and the built-in models.

mod erased;
pub(crate) mod family;
mod fitted_model;
#[cfg(feature = "csv")]
mod named_rows;
pub(crate) mod shortcut;

pub use family::Family;
pub use fitted_model::{FittedModel, Local, Shared};
#[cfg(feature = "csv")]
pub use named_rows::RowPrediction;

pub use crate::description::{Description, Value};
pub use crate::models::*;
pub use crate::preprocess::*;
#[cfg(feature = "serde")]
pub use crate::saving::PredictedBy;

pub(crate) use erased::{AnyFamily, AnyPredictor, ErasedFamily, predict_checked};
pub(crate) use family::{MOST_CANDIDATES, Single, fit_one, one_each, read_raw};

use std::any::Any;

use crate::data::{Inputs, Rows, Task};
use crate::error::Result;
use crate::metric::Predictions;
use shortcut::{Plan, Shortcut};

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

    /// Learns from `rows`.
    ///
    /// # Errors
    /// If it cannot. Wrap your own errors with [`Error::custom`](crate::Error::custom).
    fn fit(&self, rows: &Rows<T>) -> Result<Self::Fitted>;

    #[doc(hidden)]
    fn shortcut<'a>(&'a self, _plan: &Plan<'a, T>) -> Option<Box<dyn Shortcut<T> + 'a>> {
        None
    }
}

/// A fitted model.
pub trait Predictor<T: Task> {
    /// Predicts each row.
    ///
    /// # Errors
    /// If it cannot.
    fn predict(&self, inputs: &Inputs<'_>) -> Result<Predictions<T>>;

    /// Whether [`as_any`](Self::as_any) and [`inner`](Self::inner) tell all that this model does, so that it can be saved.
    /// A user's wrapper may pass both on from a built-in model, and yet change its predictions.
    #[doc(hidden)]
    fn is_built_in(&self) -> bool {
        false
    }

    /// Return `Some(self)` to let [`FittedModel::downcast_ref`] give your type back.
    fn as_any(&self) -> Option<&dyn Any> {
        None
    }

    /// The fitted model inside this one, if this one wraps another.
    fn inner(&self) -> Option<&dyn Predictor<T>> {
        None
    }
}
