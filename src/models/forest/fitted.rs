use std::fmt;
use std::sync::Arc;

use crate::data::{Inputs, Task};
use crate::error::Result;
use crate::metric::Predictions;
use crate::models::ensemble::Ensemble;
use crate::models::logistic::link::margins_for;

/// A fitted [`Forest`](super::Forest).
#[derive(Clone, PartialEq)]
pub struct FittedForest {
    /// Members of a family share it.
    pub(super) ensemble: Arc<Ensemble>,
    pub(super) average: Average,
    pub(super) trees: usize,
}

/// From sums of trees to predictions.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Average {
    /// A leaf stands for (its value + `centre`) × `scale`.
    Values { centre: f64, scale: f64 },
    /// The `shares` count as one more tree. Of two classes, leaves hold only the share of the second.
    Classes { shares: Arc<[f64]> },
}

/// Whether leaves list the shares of this many classes. If not, each holds one value.
pub(super) fn lists_classes(classes: usize) -> bool {
    !matches!(classes, 0 | 2)
}

impl Average {
    /// The number of sums that a row has.
    pub fn outputs(&self) -> usize {
        match self {
            Self::Values { .. } => 1,
            Self::Classes { shares } => margins_for(shares.len()),
        }
    }

    /// From rows × outputs of `sums`, and the number of `trees` behind each row's.
    pub fn predictions<T: Task>(
        &self,
        mut sums: Vec<f64>,
        trees: impl Fn(usize) -> usize,
        wants_scores: bool,
    ) -> Predictions<T> {
        let trees = |row: usize| trees(row) as f64;
        let shares = match self {
            Self::Values { centre, scale } => {
                sums.iter_mut().enumerate().for_each(|(row, sum)| *sum = (*sum / trees(row) + centre) * scale);
                return Predictions::of_numbers(sums, 0, wants_scores);
            }
            Self::Classes { shares } => shares,
        };
        if shares.len() == 2 {
            sums =
                sums.iter().enumerate().flat_map(|(row, &second)| [(trees(row) - second).max(0.0), second]).collect();
        }
        for votes in sums.chunks_exact_mut(shares.len()) {
            votes.iter_mut().zip(shares.iter()).for_each(|(vote, share)| *vote += share);
            let total: f64 = votes.iter().sum();
            votes.iter_mut().for_each(|vote| *vote /= total);
        }
        Predictions::of_numbers(sums, shares.len(), wants_scores)
    }
}

impl FittedForest {
    /// The number of trees.
    pub fn trees(&self) -> usize {
        self.trees
    }
}

/// Predicts with forests that were fitted together. Each tree is visited once.
pub(super) fn predict_together<T: Task>(fitted: &[&FittedForest], inputs: &Inputs<'_>) -> Result<Vec<Predictions<T>>> {
    let mut predictions = Vec::with_capacity(fitted.len());
    for forests in fitted.chunk_by(|a, b| Arc::ptr_eq(&a.ensemble, &b.ensemble)) {
        let sums = forests[0].ensemble.sums(inputs, &Vec::from_iter(forests.iter().map(|forest| forest.trees)))?;
        for (forest, sums) in forests.iter().zip(sums) {
            predictions.push(forest.average.predictions(sums, |_| forest.trees, inputs.wants_scores()));
        }
    }
    Ok(predictions)
}

impl fmt::Debug for FittedForest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FittedForest").field("trees", &self.trees).finish_non_exhaustive()
    }
}
