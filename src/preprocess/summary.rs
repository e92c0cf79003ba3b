//! Weighted summaries of columns. Missing values and rows of weight zero do not count.

use ndarray::{ArrayView1, ArrayView2, Axis, aview1};

use crate::data::{Column, first_non_finite};
use crate::error::Result;
use crate::numeric::moments::Scaling;
use crate::numeric::quantiles::quantiles;
use crate::numeric::weights::{has_weight, weight_of};

/// Columns are read one at a time in so many rows. Those stay in cache, and a short loop waits for many of them at once.
pub(super) const CACHED_ROWS: usize = 128;

/// The values of one column that count, with their weights.
pub(super) struct Sample {
    values: Vec<f64>,
    weights: Option<Vec<f64>>,
}

impl Sample {
    /// `None` if no value counts.
    pub fn of(column: ArrayView1<'_, f64>, weights: Option<&[f64]>) -> Option<Self> {
        let counts = |&row: &usize| !column[row].is_nan() && has_weight(weights, row);
        let rows = || (0..column.len()).filter(counts);
        let values: Vec<f64> = rows().map(|row| column[row]).collect();
        let weights = weights.map(|weights| rows().map(|row| weights[row]).collect());
        (!values.is_empty()).then_some(Self { values, weights })
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// The mean and the standard deviation.
    pub fn moments(&self) -> Result<(f64, f64)> {
        let scaling = Scaling::of(aview1(&self.values).insert_axis(Axis(1)), self.weights.as_deref())?;
        Ok((scaling.means[0], scaling.deviations[0]))
    }

    /// The least and the greatest value.
    pub fn range(&self) -> (f64, f64) {
        self.values.iter().fold((f64::MAX, f64::MIN), |(low, high), &value| (low.min(value), high.max(value)))
    }

    pub fn quantiles<const N: usize>(&self, shares: [f64; N]) -> [f64; N] {
        quantiles(self.len(), |row| self.values[row], self.weights.as_deref(), shares).expect("a value counts")
    }
}

/// Each column's mean and standard deviation. A column with no value counts as constant at zero.
pub(super) fn moments(x: ArrayView2<'_, f64>, weights: Option<&[f64]>) -> Result<Scaling> {
    if x.to_slice().and_then(first_non_finite).is_none() {
        return Ok(Scaling::of(x, weights)?);
    }
    let of_column = |column| Sample::of(column, weights).map_or(Ok((0.0, 0.0)), |sample| sample.moments());
    let (means, deviations) = x.columns().into_iter().map(of_column).collect::<Result<_>>()?;
    Ok(Scaling { means, deviations })
}

/// The rows of one level that count.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Count {
    pub rows: usize,
    pub weight: f64,
}

impl Count {
    /// The number of rows says whether any is left, which rounding would hide in the weight.
    pub fn less(self, gone: Self) -> Self {
        let rows = self.rows - gone.rows;
        Self { rows, weight: if rows == 0 { 0.0 } else { (self.weight - gone.weight).max(0.0) } }
    }
}

/// For the categorical columns at `positions`, the count of each level among `rows`, then that of the missing values.
pub(super) fn level_counts(
    x: ArrayView2<'_, f64>,
    weights: Option<&[f64]>,
    columns: &[Column],
    positions: &[usize],
    rows: &[usize],
) -> Vec<Vec<Count>> {
    let none = |&position: &usize| vec![Count::default(); columns[position].levels().len() + 1];
    let mut counts: Vec<Vec<Count>> = positions.iter().map(none).collect();
    let cells = x.to_slice().expect("features are row-major");
    for rows in rows.chunks(CACHED_ROWS) {
        for (counts, &position) in counts.iter_mut().zip(positions) {
            let mut slots = [None; CACHED_ROWS];
            let slot_of = |row: usize| level_slot(cells[row * x.ncols() + position], counts.len() - 1);
            slots.iter_mut().zip(rows).for_each(|(slot, &row)| *slot = slot_of(row));
            for (slot, &row) in slots.iter().zip(rows).filter_map(|(slot, row)| Some(((*slot)?, row))) {
                let weight = weight_of(weights, row);
                counts[slot].rows += usize::from(weight > 0.0);
                counts[slot].weight += weight;
            }
        }
    }
    counts
}

/// The positions of the numeric columns, and of the categorical ones.
pub(super) fn by_kind(columns: &[Column]) -> (Vec<usize>, Vec<usize>) {
    (0..columns.len()).partition(|&position| columns[position].is_numeric())
}

/// Where [`level_counts`] counts `code`. `None` for a code that is no level's.
#[inline(always)]
pub(super) fn level_slot(code: f64, levels: usize) -> Option<usize> {
    // Converting makes 0 of NaN, so a gap takes no branch.
    let slot = code as i64 as usize + levels * usize::from(code.is_nan());
    (slot < levels + usize::from(code.is_nan())).then_some(slot)
}
