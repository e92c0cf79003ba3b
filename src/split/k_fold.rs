use std::sync::Arc;

use super::{CrossValidator, Folds};
use crate::data::{Partition, Structure};
use crate::error::{Result, SplitError};
use crate::random::{DEFAULT_SEED, Random};

/// Divides the rows into folds, and validates on each in turn.
#[derive(Debug, Clone)]
pub struct KFold {
    folds: usize,
    seed: u64,
}

impl KFold {
    /// `folds` folds.
    pub fn new(folds: usize) -> Self {
        Self { folds, seed: DEFAULT_SEED }
    }

    /// Sets the seed of the shuffle.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }
}

impl CrossValidator for KFold {
    fn folds(&self, rows: &Structure) -> Result<Folds> {
        let folds = self.folds;
        if folds < 2 {
            return Err(SplitError::TooFewFolds { folds, least: 2 }.into());
        }
        if folds > rows.len() {
            return Err(SplitError::TooManyFolds { folds, available: rows.len(), units: "rows" }.into());
        }
        let mut fold_of_row: Vec<u32> = (0..folds as u32).cycle().take(rows.len()).collect();
        Random::new(self.seed).shuffle(&mut fold_of_row);
        Ok(Folds::of_partitions(vec![Arc::new(Partition::new(fold_of_row, folds))]))
    }
}
