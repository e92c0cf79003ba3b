use std::fmt;
use std::sync::Arc;

use super::margins::mean_of;
use crate::data::{Inputs, Task};
use crate::error::Result;
use crate::metric::Predictions;
use crate::models::ensemble::Ensemble;
use crate::models::logistic::link::{LEAST_EXPONENT, probabilities};

/// A fitted [`Boosting`](super::Boosting).
#[derive(Clone, PartialEq)]
pub struct FittedBoosting {
    /// Members of a family share it.
    pub(super) ensemble: Arc<Ensemble>,
    pub(super) link: Link,
    pub(super) rounds: usize,
}

/// From sums of trees to predictions.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Link {
    /// By output, what is added to the sum to give the margin.
    pub start: Arc<[f64]>,
    /// Whether a regression's margin is a logarithm.
    pub is_exponential: bool,
    /// What a regression's response is multiplied by.
    pub scale: f64,
}

impl FittedBoosting {
    /// The number of rounds that it has. Early stopping gives 0 if no tree helped.
    #[doc(alias("best_iteration", "n_iter"))]
    pub fn rounds(&self) -> usize {
        self.rounds
    }

    pub(super) fn trees(&self) -> usize {
        self.rounds * self.ensemble.outputs
    }

    fn predictions<T: Task>(&self, mut sums: Vec<f64>, wants_scores: bool) -> Predictions<T> {
        let Link { start, is_exponential, scale } = &self.link;
        sums.iter_mut().zip(start.iter().cycle()).for_each(|(sum, start)| *sum += start);
        let classes = self.ensemble.binning.schema.classes().len();
        if classes > 0 {
            sums = probabilities(sums, classes, LEAST_EXPONENT);
        } else {
            sums.iter_mut()
                .for_each(|margin| *margin = scale * if *is_exponential { mean_of(*margin) } else { *margin });
        }
        Predictions::of_numbers(sums, classes, wants_scores)
    }
}

/// Predicts with models that were fitted together. Each tree is visited once.
pub(super) fn predict_together<T: Task>(
    fitted: &[&FittedBoosting],
    inputs: &Inputs<'_>,
) -> Result<Vec<Predictions<T>>> {
    let mut predictions = Vec::with_capacity(fitted.len());
    for models in fitted.chunk_by(|a, b| Arc::ptr_eq(&a.ensemble, &b.ensemble)) {
        let sums = models[0].ensemble.sums(inputs, &Vec::from_iter(models.iter().map(|model| model.trees())))?;
        predictions.extend(models.iter().zip(sums).map(|(model, sums)| model.predictions(sums, inputs.wants_scores())));
    }
    Ok(predictions)
}

impl fmt::Debug for FittedBoosting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FittedBoosting").field("rounds", &self.rounds).finish_non_exhaustive()
    }
}
