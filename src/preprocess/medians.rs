//! The medians of many columns from one pass over the rows, and what they become without some of those rows.

use ndarray::{ArrayView2, Axis};

use super::summary::{CACHED_ROWS, Sample};
use crate::numeric::order::ordered_bits;
use crate::numeric::parallel;
use crate::numeric::quantiles::quantile_slack;
use crate::numeric::random::{DEFAULT_SEED, Random};
use crate::numeric::simd::vectorised;
use crate::numeric::weights::weight_of;

/// Up to this many rows, sorting a whole column costs less than finding its middle first.
const FEW_ROWS: usize = 256;

/// The most rows in one thread's task. It is fixed, so sums do not depend on the number of threads.
const TASK: usize = 1 << 14;

const EVERYTHING: [f64; 2] = [f64::MIN, f64::MAX];

/// The weighted median of each of `columns` of row-major `x`, or 0 for one with no values.
pub(super) fn medians(x: ArrayView2<'_, f64>, columns: &[usize], weights: Option<&[f64]>) -> Vec<f64> {
    Middle::of_columns(x, weights, columns, &Vec::from_iter(0..x.nrows())).iter().map(Middle::median).collect()
}

/// The median of one column over some `rows`, by its definition.
pub(super) fn plain_median(x: ArrayView2<'_, f64>, weights: Option<&[f64]>, column: usize, rows: &[usize]) -> f64 {
    sample(x, weights, column, rows).map_or(0.0, |sample| sample.quantiles([0.5])[0])
}

fn sample(x: ArrayView2<'_, f64>, weights: Option<&[f64]>, column: usize, rows: &[usize]) -> Option<Sample> {
    let weights: Option<Vec<f64>> = weights.map(|weights| rows.iter().map(|&row| weights[row]).collect());
    Sample::of(x.column(column).select(Axis(0), rows).view(), weights.as_deref())
}

/// The values of one column that lie near its median, with enough about the others to rank them.
///
/// Missing values and rows of weight zero do not count.
pub(super) struct Middle {
    pub column: usize,
    /// The least and the greatest value that is kept.
    bounds: [f64; 2],
    rows: usize,
    /// The number of gaps in rows that have weight.
    pub gaps: usize,
    /// The weight of the values below those that are kept, and of all values.
    below: f64,
    total: f64,
    /// The distinct values within the bounds, rising, each with the weight of those up to it.
    kept: Vec<(f64, f64)>,
}

/// One column of some rows, and working memory. Past the last row, the weights are zero.
struct Block {
    values: [f64; CACHED_ROWS],
    weights: [f64; CACHED_ROWS],
    kept: [(f64, f64); CACHED_ROWS],
}

impl Middle {
    /// Brackets each median all but surely, from a sample of about n^⅔ of the `rows` (Floyd and Rivest, 1975).
    pub fn of_columns(x: ArrayView2<'_, f64>, weights: Option<&[f64]>, columns: &[usize], rows: &[usize]) -> Vec<Self> {
        let count = if rows.len() > FEW_ROWS { rows.len() >> (rows.len().ilog2() / 3) } else { 0 };
        let places = Random::new(DEFAULT_SEED).spread_sample(count, rows.len());
        let sampled: Vec<usize> = places.into_iter().map(|place| rows[place]).collect();
        let bracket = |&column: &usize| {
            let bounds = sample(x, weights, column, &sampled).map_or(EVERYTHING, |sample| {
                // Four standard errors of the sample median's rank.
                let reach = (2.0 / (sample.len() as f64).sqrt()).min(0.5);
                sample.quantiles([0.5 - reach, 0.5 + reach])
            });
            Self::empty(column, bounds)
        };
        let mut middles = Self::like(&Vec::from_iter(columns.iter().map(bracket)), x, weights, rows);
        for missed in
            middles.iter_mut().filter(|middle| middle.total > 0.0 && middle.median_less(0.0, 0.0, &[]).is_none())
        {
            *missed = Self::like(&[Self::empty(missed.column, EVERYTHING)], x, weights, rows).remove(0);
        }
        middles
    }

    fn empty(column: usize, bounds: [f64; 2]) -> Self {
        Self { column, bounds, rows: 0, gaps: 0, below: 0.0, total: 0.0, kept: Vec::new() }
    }

    /// With the columns and bounds of `others`, over these `rows`.
    pub fn like(others: &[Self], x: ArrayView2<'_, f64>, weights: Option<&[f64]>, rows: &[usize]) -> Vec<Self> {
        let cells = x.to_slice().expect("features are row-major");
        let read = |part: std::ops::Range<usize>| {
            let mut middles: Vec<Self> = others.iter().map(|other| Self::empty(other.column, other.bounds)).collect();
            let mut block =
                Block { values: [0.0; CACHED_ROWS], weights: [0.0; CACHED_ROWS], kept: [(0.0, 0.0); CACHED_ROWS] };
            for rows in rows[part].chunks(CACHED_ROWS) {
                block.weights.iter_mut().zip(rows).for_each(|(own, &row)| *own = weight_of(weights, row));
                block.weights[rows.len()..].fill(0.0);
                for middle in &mut middles {
                    let (cells, width) = (&cells[middle.column..], x.ncols());
                    block.values.iter_mut().zip(rows).for_each(|(value, &row)| *value = cells[row * width]);
                    vectorised(
                        #[inline(always)]
                        || middle.add(&mut block, rows.len()),
                    );
                }
            }
            middles
        };
        let merge = |a: Vec<Self>, b: Vec<Self>| a.into_iter().zip(b).map(|(a, b)| a.and(b)).collect();
        let middles = parallel::reduce(0..rows.len(), TASK, &read, &merge);
        if rows.len() > TASK {
            parallel::map(middles, Self::ranked)
        } else {
            middles.into_iter().map(Self::ranked).collect()
        }
    }

    /// Takes in the first `rows` rows of `block`.
    #[inline(always)]
    fn add(&mut self, block: &mut Block, rows: usize) {
        const LANES: usize = 8;
        let ([low, high], mut kept) = (self.bounds, 0);
        let (mut gaps, mut below, mut total) = ([0; LANES], [0.0; LANES], [0.0; LANES]);
        let lines = block.values.as_chunks::<LANES>().0.iter().zip(block.weights.as_chunks::<LANES>().0);
        for (values, weights) in lines.take(rows.div_ceil(LANES)) {
            for lane in 0..LANES {
                let (value, weight) = (values[lane], weights[lane]);
                let weight_if = |counts: bool| f64::from_bits(weight.to_bits() & u64::from(counts).wrapping_neg());
                gaps[lane] += usize::from(value.is_nan() & (weight > 0.0));
                below[lane] += weight_if(value < low);
                total[lane] += weight_if(!value.is_nan());
            }
        }
        // Every row is written, and kept only if wanted, which leaves no branch to mispredict.
        for (&value, &weight) in block.values[..rows].iter().zip(&block.weights) {
            block.kept[kept % CACHED_ROWS] = (value, weight);
            kept += usize::from((value >= low) & (value <= high));
        }
        self.kept.extend(block.kept[..kept].iter().filter(|(_, weight)| *weight > 0.0));
        self.rows += rows;
        self.gaps += gaps.iter().sum::<usize>();
        self.below += below.iter().sum::<f64>();
        self.total += total.iter().sum::<f64>();
    }

    fn and(mut self, other: Self) -> Self {
        self.kept.extend(other.kept);
        let (rows, gaps) = (self.rows + other.rows, self.gaps + other.gaps);
        Self { rows, gaps, below: self.below + other.below, total: self.total + other.total, ..self }
    }

    /// Sorts what is kept, turns its weights into running totals, and merges equal values.
    fn ranked(mut self) -> Self {
        let kept = &mut self.kept;
        kept.sort_unstable_by_key(|&(value, _)| ordered_bits(value));
        (1..kept.len()).for_each(|rank| kept[rank].1 += kept[rank - 1].1);
        kept.dedup_by(|next, last| {
            let is_same = next.0 == last.0;
            last.1 = if is_same { next.1 } else { last.1 };
            is_same
        });
        self
    }

    /// As [`plain_median`].
    pub fn median(&self) -> f64 {
        self.median_less(0.0, 0.0, &[]).unwrap_or(0.0)
    }

    /// The median without the rows of `gone`, which is [`like`](Self::like) this. `None` if it leaves the bounds.
    pub fn median_without(&self, gone: &Self) -> Option<f64> {
        self.median_less(gone.below, gone.total, &gone.kept)
    }

    /// The same, without one row.
    pub fn median_without_row(&self, value: f64, weight: f64) -> Option<f64> {
        let [low, high] = self.bounds;
        let [below, total] = [value < low, !value.is_nan()].map(|counts| weight * f64::from(counts));
        self.median_less(below, total, &[(value, weight)][..usize::from((low..=high).contains(&value))])
    }

    fn median_less(&self, below: f64, total: f64, gone: &[(f64, f64)]) -> Option<f64> {
        let (below, total, slack) = (self.below - below, self.total - total, quantile_slack(self.rows));
        // A difference that has lost more digits than the slack allows for could settle a tie wrongly.
        if total <= 0.0 || 4.0 * total < self.total {
            return None;
        }
        let gone_up_to =
            |value: f64| gone[..gone.partition_point(|one| one.0 <= value)].last().map_or(0.0, |one| one.1);
        let at = |share: f64| {
            let place =
                self.kept.partition_point(|&(value, weight)| below + weight - gone_up_to(value) < share * total);
            self.kept.get(place).filter(|_| below < share * total).map(|one| one.0)
        };
        Some(at(0.5 - slack)?.midpoint(at(0.5 + slack)?))
    }
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;

    use super::*;

    /// Columns that are spread out, tied, rising, periodic, and mostly missing.
    fn table(rows: usize) -> Array2<f64> {
        Array2::from_shape_fn((rows, 5), |(row, column)| match column {
            0 => (row * 7919 % 10_007) as f64,
            1 => (row * 7919 % 10_007 % 2) as f64,
            2 => row as f64,
            3 => (row % 8) as f64,
            _ if row % 50 == 3 => (row * 31 % 101) as f64,
            _ => f64::NAN,
        })
    }

    /// The middle of a list in which each value stands as many times as its weight.
    fn by_definition(x: &Array2<f64>, column: usize, copies: impl Fn(usize) -> usize) -> f64 {
        let mut all: Vec<f64> = (0..x.nrows()).flat_map(|row| vec![x[[row, column]]; copies(row)]).collect();
        all.retain(|value| !value.is_nan());
        all.sort_by(f64::total_cmp);
        (all[(all.len() - 1) / 2] + all[all.len() / 2]) / 2.0
    }

    #[test]
    fn medians_equal_the_definition_with_weights_of_any_scale() {
        for rows in [8, 255, 1000, 40_001] {
            let (x, columns) = (table(rows), [0, 1, 2, 3, 4]);
            assert_eq!(medians(x.view(), &columns, None), columns.map(|column| by_definition(&x, column, |_| 1)));
            for scale in [0.1, 1e-200] {
                let weights: Vec<f64> = (0..rows).map(|row| (row % 4) as f64 * scale).collect();
                let expected = columns.map(|column| by_definition(&x, column, |row| row % 4));
                assert_eq!(medians(x.view(), &columns, Some(&weights)), expected);
            }
        }
    }

    #[test]
    fn one_heavy_row_that_the_sample_misses_is_still_the_median() {
        for heavy in [0, 1, 2, 4998, 4999] {
            let weights: Vec<f64> = (0..5000).map(|row| if row == heavy { 1e4 } else { 1.0 }).collect();
            assert_eq!(medians(table(5000).view(), &[2], Some(&weights)), [heavy as f64]);
        }
    }

    #[test]
    fn a_median_without_some_rows_is_exact_or_declined() {
        let x = table(3000);
        let middles = Middle::of_columns(x.view(), None, &[0, 1, 2], &Vec::from_iter(0..3000));
        for (taken, must_answer) in [(0..1, true), (1500..1501, true), (1490..1530, true), (0..1400, false)] {
            for (middle, gone) in
                middles.iter().zip(Middle::like(&middles, x.view(), None, &Vec::from_iter(taken.clone())))
            {
                let (found, column) = (middle.median_without(&gone), middle.column);
                let expected = by_definition(&x, column, |row| usize::from(!taken.contains(&row)));
                assert!(found.map_or(!must_answer, |found| found == expected), "{column} {taken:?}: {found:?}");
                assert!(taken.len() > 1 || middle.median_without_row(x[[taken.start, column]], 1.0) == Some(expected));
            }
        }
    }
}
