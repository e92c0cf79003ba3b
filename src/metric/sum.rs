//! Sums over rows that vectorise, stay accurate, and have the same bits on any number of threads.

use std::ops::Range;

use rayon::prelude::*;

use crate::numeric::simd::vectorised;

/// The rows whose values are computed, then summed, at one time.
pub(super) const BLOCK: usize = 256;

/// The rows of one parallel task.
pub(super) const CHUNK: usize = 1 << 15;

const LANES: usize = 16;

/// Writes one value for each row of a range.
pub(super) trait Fill: Fn(Range<usize>, &mut [f64]) + Sync {}

impl<F: Fn(Range<usize>, &mut [f64]) + Sync> Fill for F {}

/// `value` of each row's truth and prediction.
pub(super) fn pairwise<V: Copy + Sync>(truth: &[V], predicted: &[V], value: impl Fn(V, V) -> f64 + Sync) -> impl Fill {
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

/// `rows` cut into consecutive runs of `size`.
pub(super) fn runs(rows: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> {
    rows.clone().step_by(size).map(move |start| start..rows.end.min(start + size))
}

/// `work` on each run of `size` among `len` rows: in parallel if there are several, and merged pairwise in order.
pub(super) fn reduce<R: Send>(
    len: usize,
    size: usize,
    work: impl Fn(Range<usize>) -> R + Sync,
    merge: impl Fn(R, R) -> R + Sync,
) -> R {
    fn halve<R: Send>(
        rows: Range<usize>,
        size: usize,
        work: &(dyn Fn(Range<usize>) -> R + Sync),
        merge: &(dyn Fn(R, R) -> R + Sync),
    ) -> R {
        if rows.len() <= size {
            return work(rows);
        }
        let middle = rows.start + rows.len().div_ceil(size) / 2 * size;
        let (first, second) =
            rayon::join(|| halve(rows.start..middle, size, work, merge), || halve(middle..rows.end, size, work, merge));
        merge(first, second)
    }
    halve(0..len, size, &work, &merge)
}

/// `work` on each of `0..count`, in order, and in parallel if there are several.
pub(super) fn map_each<R: Send>(count: usize, work: impl Fn(usize) -> R + Sync) -> Vec<R> {
    if count == 1 { vec![work(0)] } else { (0..count).into_par_iter().map(&work).collect() }
}

/// Every row's value.
pub(super) fn values<V: Copy + Default + Send>(len: usize, fill: &(dyn Fn(Range<usize>, &mut [V]) + Sync)) -> Vec<V> {
    let mut values = vec![V::default(); len];
    if len <= CHUNK {
        fill(0..len, &mut values);
    } else {
        let chunks = values.par_chunks_mut(CHUNK).enumerate();
        chunks.for_each(|(chunk, values)| fill(chunk * CHUNK..chunk * CHUNK + values.len(), values));
    }
    values
}

/// Shows `visit` the values and weights of `rows`, a block at a time.
pub(super) fn for_each_block(
    rows: Range<usize>,
    weights: Option<&[f64]>,
    fill: &dyn Fill,
    mut visit: impl FnMut(&mut [f64], Option<&[f64]>),
) {
    let mut buffer = [0.0; BLOCK];
    for block in runs(rows, BLOCK) {
        let values = &mut buffer[..block.len()];
        fill(block.clone(), values);
        visit(values, weights.map(|weights| &weights[block]));
    }
}

/// Σ `term` of each pair, in independent lanes.
fn lane_sum(first: &[f64], second: &[f64], term: impl Fn(f64, f64) -> f64) -> f64 {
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
pub(super) fn total(values: &[f64]) -> f64 {
    lane_sum(values, values, |value, _| value)
}

/// Σwv of one block. A row of weight zero adds nothing, even if its value is NaN or infinite.
pub(super) fn weighted_total(values: &[f64], weights: Option<&[f64]>) -> f64 {
    let Some(weights) = weights else { return total(values) };
    lane_sum(values, weights, |value, weight| if weight > 0.0 { value * weight } else { 0.0 })
}

/// [Σwv, Σw]
pub(super) fn weighted_sums(len: usize, weights: Option<&[f64]>, fill: &dyn Fill) -> [f64; 2] {
    let sum_chunk = |rows| {
        let (mut sum, mut weight) = (0.0, 0.0);
        for_each_block(rows, weights, fill, |values, weights| {
            sum += weighted_total(values, weights);
            weight += weights.map_or(values.len() as f64, total);
        });
        [sum, weight]
    };
    reduce(len, CHUNK, sum_chunk, |a, b| [a[0] + b[0], a[1] + b[1]])
}

/// A table of `cells` sums, to which `add` adds each row, given its position and weight.
pub(super) fn histogram(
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
    let merge = |mut sums: Vec<f64>, more: Vec<f64>| {
        sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
        sums
    };
    reduce(len, histogram_run(cells), count, merge)
}

/// The rows that fill one table: more than its cells, so that merging tables never costs more than filling them.
pub(super) fn histogram_run(cells: usize) -> usize {
    CHUNK.max(4 * cells)
}

/// One list after the other, as a `merge` for [`reduce`].
pub(super) fn joined<V>(mut first: Vec<V>, mut second: Vec<V>) -> Vec<V> {
    first.append(&mut second);
    first
}
