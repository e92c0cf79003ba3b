//! The rows that an ensemble learns from, in one form for both tasks.

use std::sync::Arc;

use super::weights::capped_and_uncapped;
use crate::data::{Cancel, RowSet, Rows, Schema, Structure, Task};
use crate::error::{ModelError, Result};
use crate::numeric::moments::{Moments, power_of_two_below};
use crate::numeric::sum;

/// Sums of [cells](super::Cell) have room for this many.
const MOST_ROWS: usize = 1 << 28;

/// Those of some rows that have any weight. Their features stay in the table, and are not copied.
pub struct Sample<'a> {
    cells: &'a [f64],
    /// Where each row lies in the table.
    positions: Vec<usize>,
    /// Where each lies among the rows that were given.
    pub kept: RowSet,
    /// Values, or class codes.
    pub targets: Vec<f64>,
    /// They are [capped](super::weights), and their mean is 1.
    pub weights: Vec<f64>,
    /// What the values of leaves are weighted by, if the cap changed any weight.
    pub uncapped_weights: Option<Vec<f64>>,
    pub structure: Structure,
    pub schema: &'a Arc<Schema>,
    pub seed: u64,
    pub cancel: Cancel<'a>,
    /// Whether the rows will be judged by their own bins, which must then hold no trace of their targets.
    pub is_judged: bool,
}

impl<'a> Sample<'a> {
    pub fn of<T: Task>(given: &'a Rows<T>) -> Result<Self> {
        ModelError::check_limit("rows", given.len(), MOST_ROWS)?;
        given.check_total_weight()?;
        let (kept, (weights, uncapped_weights)) = match given.weights() {
            None => (RowSet::all(given.len()), (vec![1.0; given.len()], None)),
            Some(all) => {
                let total = sum::total(all);
                let kept: RowSet = (0..all.len()).filter(|&row| all[row] / total > 0.0).collect();
                let weights = capped_and_uncapped(&kept.map(|row| all[row] / total));
                (kept, weights)
            }
        };
        let rows = given.subset(&kept);
        Ok(Self {
            cells: given.table().x.as_slice().expect("features are row-major"),
            positions: rows.positions().to_vec(),
            kept,
            targets: rows.y().iter().map(|&target| target.into()).collect(),
            weights,
            uncapped_weights,
            structure: rows.structure(),
            schema: given.shared_schema(),
            seed: given.seed(),
            cancel: given.cancel(),
            is_judged: false,
        })
    }

    pub fn len(&self) -> usize {
        self.positions.len()
    }

    /// 0 for regression.
    pub fn classes(&self) -> usize {
        self.schema.classes().len()
    }

    /// The cells of one row.
    #[inline]
    pub fn row(&self, row: usize) -> &'a [f64] {
        let width = self.schema.columns().len();
        &self.cells[self.positions[row] * width..][..width]
    }

    /// Each class's share of the weight, after one more row is divided among them all, so that none is 0.
    pub fn class_shares(&self) -> Vec<f64> {
        let mut totals = vec![1.0 / self.classes() as f64; self.classes()];
        self.targets.iter().zip(&self.weights).for_each(|(&class, weight)| totals[class as usize] += weight);
        let whole = sum::total(&totals);
        totals.into_iter().map(|total| total / whole).collect()
    }

    /// The weighted mean of `values`, which has one for each row.
    pub fn mean(&self, values: &[f64]) -> f64 {
        Moments::of(values.iter().copied().zip(self.weights.iter().copied())).mean()
    }

    pub fn scaled_targets(&self, scale: f64) -> Vec<f64> {
        self.targets.iter().map(|target| target / scale).collect()
    }

    /// A power of two that brings the largest target near 1, so that no sum or square overflows.
    pub fn target_scale(&self) -> f64 {
        power_of_two_below(self.targets.iter().fold(0.0, |most, y| y.abs().max(most)))
    }
}
