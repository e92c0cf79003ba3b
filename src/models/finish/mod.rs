//! What is added to a winner after the choice. `select/finish` learns these from its out-of-fold predictions.

mod calibration;
#[cfg(feature = "models")]
mod ranges;
mod sets;
#[cfg(feature = "serde")]
mod stored;

pub(crate) use calibration::Calibration;
#[cfg(feature = "models")]
pub(crate) use ranges::Ranges;
pub(crate) use sets::Sets;
#[cfg(all(feature = "serde", feature = "models"))]
pub(crate) use stored::StoredRanges;
#[cfg(feature = "serde")]
pub(crate) use stored::{StoredCalibration, StoredSets};

use std::sync::Arc;

use crate::data::{Inputs, Task};
use crate::error::Result;
use crate::metric::Predictions;
use crate::model::{AnyPredictor, Part, Predictor};
use crate::store::Save;

/// What one step after the choice learned.
pub(crate) trait Finish<T: Task>: Save + Send + Sync {
    /// By default, what `model` predicts.
    fn predict(&self, model: &dyn Predictor<T>, inputs: &Inputs<'_>) -> Result<Predictions<T>> {
        model.predict(inputs)
    }
}

/// `model` with `finish` around it.
pub(crate) fn finished<'m, T: Task>(finish: Arc<impl Finish<T>>, model: AnyPredictor<'m, T>) -> AnyPredictor<'m, T> {
    Arc::new(Finished { finish, model })
}

struct Finished<'m, T: Task, F> {
    finish: Arc<F>,
    model: AnyPredictor<'m, T>,
}

impl<T: Task, F: Finish<T>> Predictor<T> for Finished<'_, T, F> {
    fn predict(&self, inputs: &Inputs<'_>) -> Result<Predictions<T>> {
        self.finish.predict(&*self.model, inputs)
    }

    fn part(&self) -> Option<Part<'_, T>> {
        Part::new(&*self.finish, vec![&*self.model])
    }
}
