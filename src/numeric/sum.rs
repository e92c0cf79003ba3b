//! Sums over rows that vectorise, stay accurate, and have the same bits on any number of threads.

use std::ops::Range;

use super::parallel;
use super::simd::vectorised;

/// The rows whose values are computed, then summed, at one time.
const BLOCK: usize = 256;

/// The rows of one parallel task.
pub(crate) const CHUNK: usize = 1 << 15;

const LANES: usize = 16;

/// Writes one value for each row of a range.
pub(crate) trait Fill: Fn(Range<usize>, &mut [f64]) + Sync {}

impl<F: Fn(Range<usize>, &mut [f64]) + Sync> Fill for F {}

/// `value` of each row's truth and prediction.
pub(crate) fn pairwise<V: Copy + Sync>(truth: &[V], predicted: &[V], value: impl Fn(V, V) -> f64 + Sync) -> impl Fill {
    move |rows: Range<usize>, values: &mut [f64]| {
        let (truth, predicted) = (&truth[rows.clone()], &predicted[rows]);
        vectorised(
            #[inline(always)]
            || {
                for ((slot, &truth), &predicted) in values.iter_mut().zip(truth).zip(predicted) {
                    *slot = value(truth, predicted);
                }
            },
        );
    }
}

/// Every row's value.
pub(crate) fn values<V: Copy + Default + Send>(len: usize, fill: &(dyn Fn(Range<usize>, &mut [V]) + Sync)) -> Vec<V> {
    let mut values = vec![V::default(); len];
    parallel::for_each_run(&mut values, CHUNK, fill);
    values
}

/// Shows `visit` the values and weights of `rows`, a block at a time.
pub(crate) fn for_each_block(
    rows: Range<usize>,
    weights: Option<&[f64]>,
    fill: &dyn Fill,
    mut visit: impl FnMut(&mut [f64], Option<&[f64]>),
) {
    let mut buffer = [0.0; BLOCK];
    for block in parallel::runs(rows, BLOCK) {
        let values = &mut buffer[..block.len()];
        fill(block.clone(), values);
        visit(values, weights.map(|weights| &weights[block]));
    }
}

/// Σ `term` of each pair, in independent lanes.
#[inline(always)]
pub(crate) fn lane_sum(first: &[f64], second: &[f64], term: impl Fn(f64, f64) -> f64) -> f64 {
    let ((first, first_rest), (second, second_rest)) = (first.as_chunks::<LANES>(), second.as_chunks::<LANES>());
    let mut lanes = [0.0; LANES];
    for (first, second) in first.iter().zip(second) {
        for lane in 0..LANES {
            lanes[lane] += term(first[lane], second[lane]);
        }
    }
    lanes.iter().sum::<f64>() + first_rest.iter().zip(second_rest).map(|(&a, &b)| term(a, b)).sum::<f64>()
}

/// Σv
pub(crate) fn total(values: &[f64]) -> f64 {
    lane_sum(values, values, |value, _| value)
}

/// Σwv of one block. A row of weight zero adds nothing, even if its value is NaN or infinite.
pub(crate) fn weighted_total(values: &[f64], weights: Option<&[f64]>) -> f64 {
    let Some(weights) = weights else { return total(values) };
    lane_sum(values, weights, |value, weight| if weight > 0.0 { value * weight } else { 0.0 })
}

/// [Σwv, Σw]
pub(crate) fn weighted_sums(len: usize, weights: Option<&[f64]>, fill: &dyn Fill) -> [f64; 2] {
    let sum_chunk = |rows| {
        let (mut sum, mut weight) = (0.0, 0.0);
        for_each_block(rows, weights, fill, |values, weights| {
            sum += weighted_total(values, weights);
            weight += weights.map_or(values.len() as f64, total);
        });
        [sum, weight]
    };
    parallel::reduce(0..len, CHUNK, &sum_chunk, &|a, b| [a[0] + b[0], a[1] + b[1]])
}

/// A table of `cells` sums, to which `add` adds each row, given its position and weight.
pub(crate) fn histogram(
    len: usize,
    weights: Option<&[f64]>,
    cells: usize,
    add: impl Fn(&mut [f64], usize, f64) + Sync,
) -> Vec<f64> {
    let count = |rows: Range<usize>| {
        let mut sums = vec![0.0; cells];
        match weights {
            Some(weights) => rows.for_each(|row| add(&mut sums, row, weights[row])),
            None => rows.for_each(|row| add(&mut sums, row, 1.0)),
        }
        sums
    };
    // A run has more rows than a table has cells, so that merging tables never costs more than filling them.
    parallel::reduce(0..len, CHUNK.max(4 * cells), &count, &parallel::added)
}
