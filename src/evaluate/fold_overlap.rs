//! The sizes and overlap of the folds, which decide how their noise can be told.

use crate::split::Folds;

pub(super) struct FoldOverlap {
    pub folds: usize,
    pub validation_per_training_row: f64,
    /// The rows that any fold validates, over the rows that one fold validates.
    pub coverage: f64,
    /// The rows that any fold validates.
    pub validated: usize,
    /// The length of the runs of folds within which no row is validated twice.
    pub disjoint_run: usize,
}

impl FoldOverlap {
    pub fn of(all: &Folds, rows: usize) -> Self {
        let folds = all.len();
        let partition = |parts: usize| {
            let coverage = parts as f64;
            Self {
                folds,
                validation_per_training_row: 1.0 / (coverage - 1.0),
                coverage,
                validated: rows,
                disjoint_run: parts,
            }
        };
        if all.is_leave_one_out() {
            return partition(rows);
        }
        if let Some([first, ..]) = all.partitions() {
            return partition(first.parts());
        }
        let (mut validation, mut training, mut is_validated) = (0, 0, vec![false; rows]);
        for fold in all.iter() {
            validation += fold.validation.len();
            // Bootstrap copies are no further training rows.
            training += fold.training.len().min(rows.saturating_sub(fold.validation.len())).max(1);
            fold.validation.for_each(|row| is_validated[row] = true);
        }
        let distinct = is_validated.iter().filter(|&&is_validated| is_validated).count();
        Self {
            folds,
            validation_per_training_row: validation as f64 / training as f64,
            coverage: (distinct * folds) as f64 / validation as f64,
            validated: distinct,
            disjoint_run: if distinct == validation { folds } else { 1 },
        }
    }
}
