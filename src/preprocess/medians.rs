//! The medians of many columns from one pass over the rows, and what they become without some of those rows.

use ndarray::{ArrayView2, Axis, Slice, aview1};

use super::summary::{Sample, quantile_slack};
use crate::numeric::parallel;

/// Up to this many rows, sorting a whole column costs less than finding its middle first.
const FEW_ROWS: usize = 256;

/// The most rows in one thread's task. It is fixed, so sums do not depend on the number of threads.
const TASK: usize = 1 << 14;

/// The values of one column that lie near its median, with enough about the others to rank them.
#[derive(Debug, Clone)]
pub(crate) struct Middle {
    /// The bounds of what is kept.
    low: f64,
    high: f64,
    /// The weight of the values below `low`, and of all values.
    below: f64,
    total: f64,
    /// The distinct values, rising, each with the weight of the kept values up to it.
    kept: Vec<(f64, f64)>,
    rows: usize,
}

/// The weighted median of each of `columns` of row-major `x`, as [`Sample::quantiles`] defines it, or 0 if it is empty.
pub(super) fn medians(x: ArrayView2<'_, f64>, columns: &[usize], weights: Option<&[f64]>) -> Vec<f64> {
    let plain = |column| Sample::of(x.column(column), weights).map_or(0.0, |sample| sample.quantiles([0.5])[0]);
    let middles = Middle::of_columns(x, columns, weights);
    middles
        .iter()
        .zip(columns)
        .map(|(middle, &column)| middle.median_without([]).unwrap_or_else(|| plain(column)))
        .collect()
}

impl Middle {
    /// One for each of `columns` of row-major `x`. Missing values and rows of weight zero do not count.
    pub fn of_columns(x: ArrayView2<'_, f64>, columns: &[usize], weights: Option<&[f64]>) -> Vec<Self> {
        if columns.is_empty() {
            return Vec::new();
        }
        let (cells, width) = (x.to_slice().expect("features are row-major"), x.ncols());
        let empty: Vec<Self> = columns.iter().map(|&column| Self::bracketing(x, column, weights)).collect();
        let read = |rows: std::ops::Range<usize>| {
            let mut middles = empty.clone();
            for row in rows {
                let (values, weight) = (&cells[row * width..][..width], weights.map_or(1.0, |weights| weights[row]));
                middles.iter_mut().zip(columns).for_each(|(middle, &column)| middle.add(values[column], weight));
            }
            middles
        };
        let merge = |a: Vec<Self>, b: Vec<Self>| a.into_iter().zip(b).map(|(a, b)| a.and(b)).collect();
        let middles = parallel::reduce(0..x.nrows(), TASK, &read, &merge);
        if x.nrows() > TASK {
            parallel::map(middles, Self::ranked)
        } else {
            middles.into_iter().map(Self::ranked).collect()
        }
    }

    /// Bounds that hold the median all but surely, from a sample of n^⅔ rows (Floyd and Rivest, 1975).
    fn bracketing(x: ArrayView2<'_, f64>, column: usize, weights: Option<&[f64]>) -> Self {
        let rows = x.nrows();
        let sample = (rows > FEW_ROWS).then(|| {
            let step = Slice::from(..).step_by((rows as f64).cbrt() as isize | 1);
            let weights = weights.map(|weights| aview1(weights).slice_axis(Axis(0), step).to_vec());
            Sample::of(x.column(column).slice_axis(Axis(0), step), weights.as_deref())
        });
        let [low, high] = sample.flatten().map_or([f64::MIN, f64::MAX], |sample| {
            // Four standard errors of the sample median's rank.
            let reach = (2.0 / (sample.len() as f64).sqrt()).min(0.5);
            sample.quantiles([0.5 - reach, 0.5 + reach])
        });
        Self { low, high, below: 0.0, total: 0.0, kept: Vec::new(), rows }
    }

    #[inline(always)]
    fn add(&mut self, value: f64, weight: f64) {
        // Multiplying leaves no branch to mispredict.
        self.below += weight * f64::from(value < self.low);
        self.total += weight * f64::from(!value.is_nan());
        if (value >= self.low) & (value <= self.high) & (weight > 0.0) {
            match self.kept.last_mut() {
                Some(last) if last.0 == value => last.1 += weight,
                _ => self.kept.push((value, weight)),
            }
        }
    }

    fn and(mut self, other: Self) -> Self {
        self.kept.extend(other.kept);
        Self { below: self.below + other.below, total: self.total + other.total, ..self }
    }

    fn ranked(mut self) -> Self {
        accumulate(&mut self.kept);
        self
    }

    /// The median once these (value, weight) pairs are taken out. `None` if it then lies beyond the kept values.
    pub fn median_without(&self, taken: impl IntoIterator<Item = (f64, f64)>) -> Option<f64> {
        let mut gone = Self { below: 0.0, total: 0.0, kept: Vec::new(), ..*self };
        taken.into_iter().for_each(|(value, weight)| gone.add(value, weight));
        accumulate(&mut gone.kept);
        let (below, total) = (self.below - gone.below, self.total - gone.total);
        // A difference that has lost more digits than the slack allows for could settle a tie wrongly.
        if total <= 0.0 || 4.0 * total < self.total {
            return None;
        }
        let gone_up_to = |value: f64| {
            let count = gone.kept.partition_point(|one| one.0 <= value);
            count.checked_sub(1).map_or(0.0, |last| gone.kept[last].1)
        };
        let at = |share: f64| {
            let place =
                self.kept.partition_point(|&(value, weight)| below + weight - gone_up_to(value) < share * total);
            self.kept.get(place).filter(|_| below < share * total).map(|one| one.0)
        };
        let slack = quantile_slack(self.rows);
        Some(at(0.5 - slack)?.midpoint(at(0.5 + slack)?))
    }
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

    /// Columns that are spread out, tied, rising, in step with the sampling, and mostly missing.
    fn table(rows: usize) -> Array2<f64> {
        Array2::from_shape_fn((rows, 5), |(row, column)| match column {
            0 => (row * 7919 % 10_007) as f64,
            1 => (row * 7919 % 10_007 % 2) as f64,
            2 => row as f64,
            3 => (row % ((rows as f64).cbrt() as usize | 1)) as f64,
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
    fn a_median_without_some_rows_is_exact_or_declined() {
        let x = table(3000);
        for (column, middle) in Middle::of_columns(x.view(), &[0, 1, 2], None).iter().enumerate() {
            for (taken, must_answer) in [(0..1, true), (1490..1530, true), (0..1400, false)] {
                let found = middle.median_without(taken.clone().map(|row| (x[[row, column]], 1.0)));
                let expected = by_definition(&x, column, |row| usize::from(!taken.contains(&row)));
                assert!(found.map_or(!must_answer, |found| found == expected), "{column} {taken:?}: {found:?}");
            }
        }
    }
}
