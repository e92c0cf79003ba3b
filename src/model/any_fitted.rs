use std::fmt;
use std::marker::PhantomData;

use super::{AnyPredictor, Part, Predictor, Shared};
use crate::data::{Inputs, Task};
use crate::error::Result;
use crate::metric::Predictions;

/// A fitted model whose type is known only at run time: a [`Winner`](crate::select::Winner) after its fit, or a
/// member that was loaded for a wrapper of your own. Cheap to clone.
pub struct AnyFitted<'m, T: Task, K = Shared>(AnyPredictor<'m, T>, PhantomData<K>);

impl<'m, T: Task, K> AnyFitted<'m, T, K> {
    pub(crate) fn new(model: AnyPredictor<'m, T>) -> Self {
        Self(model, PhantomData)
    }
}

impl<T: Task, K> Predictor<T> for AnyFitted<'_, T, K> {
    fn predict(&self, inputs: &Inputs<'_>) -> Result<Predictions<T>> {
        self.0.predict(inputs)
    }

    fn part(&self) -> Option<Part<'_, T>> {
        self.0.part()
    }
}

impl<T: Task, K> Clone for AnyFitted<'_, T, K> {
    fn clone(&self) -> Self {
        Self::new(self.0.clone())
    }
}

impl<T: Task, K> fmt::Debug for AnyFitted<'_, T, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AnyFitted").finish_non_exhaustive()
    }
}
