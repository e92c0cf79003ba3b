//! The medians of many columns from one pass over the rows, and what they become without some of those rows.

use ndarray::{ArrayView2, Axis};

use super::summary::Sample;
use crate::numeric::parallel;
use crate::numeric::quantiles::quantile_slack;
use crate::numeric::random::{DEFAULT_SEED, Random};
use crate::numeric::simd::vectorised;

/// Up to this many rows, sorting a whole column costs less than finding its middle first.
const FEW_ROWS: usize = 256;

/// The most rows in one thread's task. It is fixed, so sums do not depend on the number of threads.
const TASK: usize = 1 << 14;

/// The weighted median of each of `columns` of row-major `x`, or 0 for one with no values.
pub(super) fn medians(x: ArrayView2<'_, f64>, columns: &[usize], weights: Option<&[f64]>) -> Vec<f64> {
    let middles = Middles::of(x, weights, columns, &Vec::from_iter(0..x.nrows()));
    columns.iter().map(|&column| middles.median(column)).collect()
}

/// For some columns, the values that lie near the median, with enough about the others to rank them.
///
/// Medians are those of [`Sample::quantiles`]. Missing values and rows of weight zero do not count.
pub(super) struct Middles<'a> {
    x: ArrayView2<'a, f64>,
    weights: Option<&'a [f64]>,
    /// Each column's bounds on what is kept. Nothing lies between those of a column that was not asked for.
    lows: Vec<f64>,
    highs: Vec<f64>,
    slack: f64,
    pub all: Tally,
}

/// Each column's values in some rows.
pub(super) struct Tally {
    /// The number of gaps.
    pub gaps: Vec<usize>,
    /// The weight of the values below those that are kept, and of all values.
    below: Vec<f64>,
    total: Vec<f64>,
    /// The distinct values near the median, rising, each with the weight of those up to it.
    kept: Vec<Vec<(f64, f64)>>,
}

impl<'a> Middles<'a> {
    /// Brackets each median all but surely, from a sample of about n^⅔ of the `rows` (Floyd and Rivest, 1975).
    pub fn of(x: ArrayView2<'a, f64>, weights: Option<&'a [f64]>, columns: &[usize], rows: &[usize]) -> Self {
        let (mut lows, mut highs) = (vec![f64::MAX; x.ncols()], vec![f64::MIN; x.ncols()]);
        let sampled: Vec<usize> = match rows.len() > FEW_ROWS && !columns.is_empty() {
            true => {
                let count = rows.len() >> (rows.len().ilog2() / 3);
                Random::new(DEFAULT_SEED)
                    .spread_sample(count, rows.len())
                    .into_iter()
                    .map(|place| rows[place])
                    .collect()
            }
            false => Vec::new(),
        };
        for &column in columns {
            [lows[column], highs[column]] =
                sample(x, weights, column, &sampled).map_or([f64::MIN, f64::MAX], |sample| {
                    // Four standard errors of the sample median's rank.
                    let reach = (2.0 / (sample.len() as f64).sqrt()).min(0.5);
                    sample.quantiles([0.5 - reach, 0.5 + reach])
                });
        }
        let mut middles =
            Self { x, weights, lows, highs, slack: quantile_slack(rows.len()), all: Tally::empty(x.ncols()) };
        let mut missed = columns.to_vec();
        while !missed.is_empty() {
            middles.all = middles.tally(rows);
            missed.retain(|&column| {
                (middles.lows[column], middles.highs[column]) != (f64::MIN, f64::MAX)
                    && middles.median_less(column, 0.0, 0.0, &[]).is_none()
            });
            missed.iter().for_each(|&column| (middles.lows[column], middles.highs[column]) = (f64::MIN, f64::MAX));
        }
        middles
    }

    pub fn tally(&self, rows: &[usize]) -> Tally {
        let mut tally = parallel::reduce(0..rows.len(), TASK, &|part| self.read(&rows[part]), &Tally::and);
        if rows.len() > TASK {
            parallel::map(&mut tally.kept, accumulate);
        } else {
            tally.kept.iter_mut().for_each(accumulate);
        }
        tally
    }

    fn read(&self, rows: &[usize]) -> Tally {
        let (cells, width) = (self.x.to_slice().expect("features are row-major"), self.x.ncols());
        let mut tally = Tally::empty(width);
        vectorised(
            #[inline(always)]
            || {
                for &row in rows {
                    let weight = self.weights.map_or(1.0, |weights| weights[row]);
                    if weight > 0.0 {
                        tally.add(&cells[row * width..][..width], weight, &self.lows, &self.highs);
                    }
                }
            },
        );
        tally
    }

    /// It is 0 for a column with no values.
    pub fn median(&self, column: usize) -> f64 {
        self.median_less(column, 0.0, 0.0, &[]).unwrap_or(0.0)
    }

    /// The median of a column over any `rows`, by reading them all.
    pub fn plain_median(&self, column: usize, rows: &[usize]) -> f64 {
        sample(self.x, self.weights, column, rows).map_or(0.0, |sample| sample.quantiles([0.5])[0])
    }

    /// The median without the rows of `gone`. `None` if it then lies beyond the kept values.
    pub fn median_without(&self, column: usize, gone: &Tally) -> Option<f64> {
        self.median_less(column, gone.below[column], gone.total[column], &gone.kept[column])
    }

    /// As [`median_without`](Self::median_without), for one row.
    pub fn median_without_row(&self, column: usize, row: usize) -> Option<f64> {
        let (value, weight) = (self.x[[row, column]], self.weights.map_or(1.0, |weights| weights[row]));
        let [below, total] = [value < self.lows[column], !value.is_nan()].map(|counts| weight * f64::from(counts));
        let is_kept = (self.lows[column]..=self.highs[column]).contains(&value);
        self.median_less(column, below, total, &[(value, weight)][..usize::from(is_kept)])
    }

    fn median_less(&self, column: usize, below: f64, total: f64, gone: &[(f64, f64)]) -> Option<f64> {
        let (below, total) = (self.all.below[column] - below, self.all.total[column] - total);
        // A difference that has lost more digits than the slack allows for could settle a tie wrongly.
        if total <= 0.0 || 4.0 * total < self.all.total[column] {
            return None;
        }
        let gone_up_to =
            |value: f64| gone[..gone.partition_point(|one| one.0 <= value)].last().map_or(0.0, |one| one.1);
        let kept = &self.all.kept[column];
        let at = |share: f64| {
            let place = kept.partition_point(|&(value, weight)| below + weight - gone_up_to(value) < share * total);
            kept.get(place).filter(|_| below < share * total).map(|one| one.0)
        };
        Some(at(0.5 - self.slack)?.midpoint(at(0.5 + self.slack)?))
    }
}

impl Tally {
    fn empty(width: usize) -> Self {
        Self { gaps: vec![0; width], below: vec![0.0; width], total: vec![0.0; width], kept: vec![Vec::new(); width] }
    }

    /// Sums all columns at once, with no branch, and then visits the few values that are kept.
    #[inline(always)]
    fn add(&mut self, row: &[f64], weight: f64, lows: &[f64], highs: &[f64]) {
        const LANES: usize = u64::BITS as usize;
        for (first, values) in (0..).step_by(LANES).zip(row.chunks(LANES)) {
            let columns = first..first + values.len();
            let (lows, highs) = (&lows[columns.clone()], &highs[columns.clone()]);
            let (below, total) = (&mut self.below[columns.clone()], &mut self.total[columns.clone()]);
            let (gaps, mut kept) = (&mut self.gaps[columns], 0_u64);
            for (lane, &value) in values.iter().enumerate() {
                below[lane] += if value < lows[lane] { weight } else { 0.0 };
                total[lane] += if value.is_nan() { 0.0 } else { weight };
                gaps[lane] += usize::from(value.is_nan());
                kept |= u64::from((value >= lows[lane]) & (value <= highs[lane])) << lane;
            }
            while kept != 0 {
                let lane = kept.trailing_zeros() as usize;
                self.kept[first + lane].push((values[lane], weight));
                kept &= kept - 1;
            }
        }
    }

    fn and(mut self, other: Self) -> Self {
        for (column, kept) in other.kept.into_iter().enumerate() {
            self.gaps[column] += other.gaps[column];
            self.below[column] += other.below[column];
            self.total[column] += other.total[column];
            self.kept[column].extend(kept);
        }
        self
    }
}

fn sample(x: ArrayView2<'_, f64>, weights: Option<&[f64]>, column: usize, rows: &[usize]) -> Option<Sample> {
    let weights: Option<Vec<f64>> = weights.map(|weights| rows.iter().map(|&row| weights[row]).collect());
    Sample::of(x.column(column).select(Axis(0), rows).view(), weights.as_deref())
}

/// Sorts (value, weight) pairs, merges equal values, and turns the weights into running totals.
fn accumulate(pairs: &mut Vec<(f64, f64)>) {
    pairs.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    (1..pairs.len()).for_each(|rank| pairs[rank].1 += pairs[rank - 1].1);
    pairs.dedup_by(|next, kept| {
        let is_same = next.0 == kept.0;
        kept.1 = if is_same { next.1 } else { kept.1 };
        is_same
    });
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
        let middles = Middles::of(x.view(), None, &[0, 1, 2], &Vec::from_iter(0..3000));
        for column in 0..3 {
            for (taken, must_answer) in [(0..1, true), (1500..1501, true), (1490..1530, true), (0..1400, false)] {
                let found = middles.median_without(column, &middles.tally(&Vec::from_iter(taken.clone())));
                let expected = by_definition(&x, column, |row| usize::from(!taken.contains(&row)));
                assert!(found.map_or(!must_answer, |found| found == expected), "{column} {taken:?}: {found:?}");
                assert!(taken.len() > 1 || middles.median_without_row(column, taken.start) == Some(expected));
            }
        }
    }
}
