use std::fmt;
use std::sync::Arc;

use ndarray::{ArrayView2, CowArray, Ix2};

use super::index::Index;
use super::matrix::Matrix;
use super::search::{Queries, predict};
use crate::data::{Inputs, Schema, Task};
use crate::error::{ModelError, OutOfRange, Result};
use crate::metric::Predictions;

/// A fitted [`Knn`](super::Knn). It holds its training rows, and is cheap to clone.
#[derive(Clone)]
pub struct FittedKnn {
    pub(super) index: Arc<Index>,
    pub(super) k: usize,
}

impl FittedKnn {
    pub(super) fn new(index: &Arc<Index>, k: usize) -> Result<Self> {
        OutOfRange::check_at_least_one("k", k)?;
        if k > index.rows {
            return Err(ModelError::TooFewRows { model: format!("Knn(k={k})"), needed: k, found: index.rows }.into());
        }
        Ok(Self { index: index.clone(), k })
    }

    /// The number of neighbours.
    pub fn k(&self) -> usize {
        self.k
    }

    /// What each column is multiplied by before distances are measured.
    ///
    /// That is one over its standard deviation, 0 if it was constant, or 1 if the model is unscaled.
    pub fn scales(&self) -> Vec<f64> {
        self.index.scales.iter().map(|scale| scale / self.index.distance_unit).collect()
    }

    /// Each model's predictions. Consecutive models that were fitted together share one search.
    pub(super) fn predict_together<T: Task>(models: &[&Self], inputs: &Inputs<'_>) -> Result<Vec<Predictions<T>>> {
        let mut predictions = Vec::with_capacity(models.len());
        for run in models.chunk_by(|a, b| Arc::ptr_eq(&a.index, &b.index)) {
            let (index, ks) = (&run[0].index, run.iter().map(|model| model.k).collect::<Vec<_>>());
            let x = between_levels(inputs.x_of_width(index.width())?, inputs.schema());
            let x = Matrix::of(x.view());
            predictions.extend(predict(
                index,
                Queries { x, absences: None, wants_scores: inputs.wants_scores(), cancel: inputs.cancel() },
                &ks,
            )?);
        }
        Ok(predictions)
    }
}

/// Moves each unknown level halfway between the values of its columns, where it is equally far from every level.
fn between_levels<'x>(x: ArrayView2<'x, f64>, schema: &Schema) -> CowArray<'x, f64, Ix2> {
    let mut moved = CowArray::from(x);
    for (row, values) in schema.rows_of_unknown_level(x) {
        for column in schema.level_columns.iter().filter(|column| column.is_unknown_in(values)) {
            moved[[row, column.position]] = column.low.midpoint(column.high);
        }
    }
    moved
}

impl fmt::Debug for FittedKnn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FittedKnn").field("k", &self.k).field("rows", &self.index.rows).finish_non_exhaustive()
    }
}
