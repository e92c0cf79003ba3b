//! Rows with the same features and target.

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_128;

use crate::data::{RowSet, Table, Targets, Task, number_keys};
use crate::evaluate::Evaluated;
use crate::numeric::cell::cell_key;
use crate::numeric::parallel;
use crate::split::Folds;

/// Where fewer of the rows than this are distinct, the features are coarse and twins are to be expected.
pub(super) const LEAST_DISTINCT: f64 = 0.1;

/// Twins matter if they hide this share of the error.
pub(super) const LEAST_EFFECT: f64 = 0.05;

/// From this share of twins on, the other rows are too few to show what the twins hide.
pub(super) const NEARLY_ALL: f64 = 0.9;

/// Development rows that have the same features and target as another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Twins {
    /// The rows that repeat an earlier row.
    pub repeated: usize,
    /// The validation rows that have a twin among their fold's training rows, over all folds.
    pub in_training: usize,
    /// The validation rows, over all folds.
    pub validated: usize,
}

impl Twins {
    /// Whether they improve a candidate's validation score by enough to matter.
    pub(super) fn flatter<T: Task>(&self, row: &Evaluated<'_, T>) -> bool {
        let (share, rows) = (self.in_training as f64 / self.validated as f64, row.plan().rows().len());
        let error = row.plan().metric().direction().error(row.validation_score(), row.plan().metric().range());
        // A twin scores as a training row does, so the other rows' gap is larger than it seems.
        let hidden = row.generalisation_gap().unwrap_or(error) * share / (1.0 - share);
        1.0 - self.repeated as f64 / rows as f64 >= LEAST_DISTINCT
            && (share >= NEARLY_ALL || hidden > LEAST_EFFECT * error)
    }
}

/// A number for each row, shared by twins and given in order of first appearance.
pub(super) struct Contents {
    pub of_row: Vec<u32>,
    /// The number of distinct rows.
    pub distinct: usize,
}

impl Contents {
    pub fn of(table: &Table) -> Self {
        let (of_row, distinct) = number_keys(digests(table));
        Self { of_row, distinct: distinct.len() }
    }

    pub fn first_rows(&self) -> RowSet {
        let mut seen = 0;
        let is_first = |&row: &usize| {
            let is_new = self.of_row[row] == seen;
            seen += u32::from(is_new);
            is_new
        };
        (0..self.of_row.len()).filter(is_first).collect()
    }

    pub fn across(&self, folds: &Folds) -> Twins {
        let (mut in_training, mut validated) = (0, 0);
        folds.for_each_validated(&self.of_row, self.distinct, |_, _, has_twin| {
            in_training += usize::from(has_twin);
            validated += 1;
        });
        Twins { repeated: self.of_row.len() - self.distinct, in_training, validated }
    }
}

/// A 128-bit hash of each row's features and target. All zeros are alike, and all missing values.
pub(super) fn digests(table: &Table) -> Vec<u128> {
    digests_of(table, table.structure.targets())
}

/// The same with these `targets`, or of the features alone.
pub(super) fn digests_of(table: &Table, targets: Option<Targets<'_>>) -> Vec<u128> {
    const ROWS_PER_JOB: usize = 2048;
    let digest = |cells: &mut Vec<u64>, row: usize| {
        let target = targets.as_ref().map(|targets| match targets {
            Targets::Values(values) => values[row],
            Targets::Classes(codes) => codes[row].into(),
        });
        cells.clear();
        let values = table.x.row(row).into_iter().copied().chain(target);
        cells.extend(values.map(cell_key));
        xxh3_128(bytemuck::cast_slice(cells))
    };
    let digest_run = |rows: Range<usize>| {
        let mut cells = Vec::new();
        rows.map(|row| digest(&mut cells, row)).collect::<Vec<_>>()
    };
    parallel::map(parallel::runs(0..table.len(), ROWS_PER_JOB), digest_run).concat()
}
