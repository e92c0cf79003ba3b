//! A fitted model, and the tree of parts that it is made of.

use std::any::Any;
use std::sync::Arc;

use crate::data::{Inputs, Task};
use crate::error::{Result, catch_panic};
use crate::metric::Predictions;
use crate::store::Save;
#[cfg(feature = "serde")]
use crate::store::State;

/// A fitted model.
pub trait Predictor<T: Task> {
    /// Predicts each row.
    ///
    /// # Errors
    /// If it cannot.
    fn predict(&self, inputs: &Inputs<'_>) -> Result<Predictions<T>>;

    /// Return `Some(self)` to let [`FittedModel::downcast_ref`](super::FittedModel::downcast_ref) give your type back.
    fn as_any(&self) -> Option<&dyn Any> {
        self.part()?.value
    }

    /// The fitted model inside this one, if this one wraps another.
    fn inner(&self) -> Option<&dyn Predictor<T>> {
        self.part()?.inner.first().copied()
    }

    /// The fitted models inside this one, to be saved with it. Implement it in place of [`inner`](Self::inner) if there are several.
    fn members(&self) -> Vec<&dyn Predictor<T>> {
        Vec::from_iter(self.inner())
    }

    /// Return `Some(State::new("YourName", self))` to let a winner of this type be [saved](super::FittedModel::save).
    ///
    /// The state need not be `self`, and should leave out the [`members`](Self::members). [`Loader`](super::Loader) has
    /// examples.
    #[cfg(feature = "serde")]
    fn saved(&self) -> Option<State> {
        None
    }

    /// All that this model is made of, if it is built in.
    #[doc(hidden)]
    fn part(&self) -> Option<Part<'_, T>> {
        None
    }
}

/// One node in a fitted model's tree. It cannot be named outside the crate.
pub struct Part<'a, T: Task> {
    /// What `downcast_ref` can give.
    pub(crate) value: Option<&'a dyn Any>,
    /// What the part learned. `None` for a user's own, which may pass on a built-in `value` and yet predict otherwise.
    pub(crate) state: Option<&'a dyn Save>,
    /// The model itself, if it is a user's own.
    #[cfg_attr(not(feature = "serde"), expect(dead_code, reason = "only saving reads it"))]
    pub(crate) own: Option<&'a dyn Predictor<T>>,
    /// The fitted models whose predictions it uses.
    pub(crate) inner: Vec<&'a dyn Predictor<T>>,
}

impl<'a, T: Task> Part<'a, T> {
    /// A built-in part.
    pub(crate) fn new(state: &'a impl Save, inner: Vec<&'a dyn Predictor<T>>) -> Option<Self> {
        Some(Self { value: Some(state), state: Some(state), own: None, inner })
    }

    /// The root of any model's tree.
    pub(crate) fn of(model: &'a dyn Predictor<T>) -> Self {
        model.part().unwrap_or_else(|| Self {
            value: model.as_any(),
            state: None,
            own: Some(model),
            inner: model.members(),
        })
    }

    /// Every part of `model`, each before those inside it.
    pub(crate) fn all_of(model: &'a dyn Predictor<T>) -> impl Iterator<Item = Self> {
        let mut waiting = vec![model];
        std::iter::from_fn(move || {
            let part = Self::of(waiting.pop()?);
            waiting.extend(part.inner.iter().rev());
            Some(part)
        })
    }
}

pub(crate) type AnyPredictor<'m, T> = Arc<dyn Predictor<T> + Send + Sync + 'm>;

impl<T: Task> Predictor<T> for AnyPredictor<'_, T> {
    fn predict(&self, inputs: &Inputs<'_>) -> Result<Predictions<T>> {
        (**self).predict(inputs)
    }

    fn part(&self) -> Option<Part<'_, T>> {
        Some(Part::of(&**self))
    }
}

/// Predicts, and checks the predictions.
pub(crate) fn predict_checked<T: Task>(model: &dyn Predictor<T>, inputs: &Inputs<'_>) -> Result<Predictions<T>> {
    let predictions = catch_panic(|| model.predict(inputs))?;
    predictions.check(inputs.len(), inputs.schema().classes().len(), &|row| inputs.id(row))?;
    Ok(predictions)
}
