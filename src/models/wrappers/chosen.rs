use crate::data::{Inputs, Task};
use crate::description::Description;
use crate::error::Result;
use crate::metric::Predictions;
use crate::model::{AnyPredictor, Part, Predictor};

/// The fitted winner of a nested selection, with its name.
pub(crate) struct Chosen<'m, T: Task> {
    pub winner: Description,
    pub model: AnyPredictor<'m, T>,
}

impl<T: Task> Predictor<T> for Chosen<'_, T> {
    fn predict(&self, inputs: &Inputs<'_>) -> Result<Predictions<T>> {
        self.model.predict(inputs)
    }

    fn part(&self) -> Option<Part<'_, T>> {
        Part::new(&self.winner, vec![&*self.model])
    }
}
