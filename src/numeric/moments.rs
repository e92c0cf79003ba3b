//! Weighted means and spreads: of one list of values, and of every column of a matrix.

use std::ops::Range;

use ndarray::ArrayView2;

use super::parallel;
use super::simd::vectorised;
use super::sum::{self, Fill};
use crate::error::ModelError;

/// Runs of this many rows are summed apart and then pairwise, so rounding hardly grows with the rows, nor depends on
/// their order. That matters to k-NN, where the last bit of a column's scale can decide between two equal distances.
const RUN: usize = 1024;

/// The weight, mean and Σw(v − mean)² of some values.
///
/// The mean is `pivot + offset`, where the pivot lies among the values. So equal values have a spread of exactly
/// zero, and values far from zero lose no digits.
#[derive(Clone, Copy, Default)]
pub(crate) struct Moments {
    pub weight: f64,
    pub pivot: f64,
    pub offset: f64,
    pub spread: f64,
}

impl Moments {
    pub const LEN: usize = 4;

    /// Of (value, weight) pairs, whose weights must add up to more than 0.
    #[inline]
    pub fn of(pairs: impl Iterator<Item = (f64, f64)> + Clone) -> Self {
        let weight: f64 = pairs.clone().map(|(_, weight)| weight).sum();
        let around = |centre: f64| pairs.clone().map(move |(value, weight)| (value - centre, weight));
        // A second pass removes the rounding of the first.
        let refine = |mean: f64| mean + around(mean).map(|(step, weight)| weight * step).sum::<f64>() / weight;
        let pivot = refine(refine(0.0));
        Self { weight, pivot, offset: 0.0, spread: around(pivot).map(|(step, weight)| weight * (step * step)).sum() }
    }

    pub fn mean(self) -> f64 {
        self.pivot + self.offset
    }

    /// [`of`](Self::of) in one pass, by vector loops.
    pub fn of_rows(rows: Range<usize>, weights: Option<&[f64]>, fill: &dyn Fill) -> Self {
        let mut total = Self::default();
        sum::for_each_block(rows, weights, fill, |values, weights| {
            let Some(first) = weights.map_or(Some(0), |weights| weights.iter().position(|&weight| weight > 0.0)) else {
                return;
            };
            let (pivot, weight) = (values[first], weights.map_or(values.len() as f64, sum::total));
            values.iter_mut().for_each(|value| *value -= pivot);
            let offset = sum::weighted_total(values, weights) / weight;
            values.iter_mut().for_each(|value| *value = (*value - offset).powi(2));
            total = total.merge(Self { weight, pivot, offset, spread: sum::weighted_total(values, weights) });
        });
        total
    }

    /// The pairwise update of Chan, Golub and LeVeque.
    fn merge(self, other: Self) -> Self {
        if self.weight == 0.0 || other.weight == 0.0 {
            return if other.weight == 0.0 { self } else { other };
        }
        let weight = self.weight + other.weight;
        let (gap, share) = ((other.pivot - self.pivot) + (other.offset - self.offset), other.weight / weight);
        let spread = self.spread + other.spread + gap * gap * self.weight * share;
        Self { weight, pivot: self.pivot, offset: self.offset + gap * share, spread }
    }

    pub fn read(sums: &[f64]) -> Self {
        Self { weight: sums[0], pivot: sums[1], offset: sums[2], spread: sums[3] }
    }

    pub fn sums(self) -> [f64; Self::LEN] {
        [self.weight, self.pivot, self.offset, self.spread]
    }

    pub fn add_to(total: &mut [f64], other: &[f64]) {
        let merged = Self::read(total).merge(Self::read(other));
        total[..Self::LEN].copy_from_slice(&merged.sums());
    }
}

/// Each column's weighted mean and standard deviation, which divides by the total weight.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Scaling {
    /// For a constant column, exactly its value.
    pub means: Vec<f64>,
    /// Zero if, and only if, the column is constant over the rows of positive weight.
    pub deviations: Vec<f64>,
}

impl Scaling {
    /// Measures row-major, finite `x`. It needs a row of positive weight, and ignores rows of weight zero.
    pub fn of(x: ArrayView2<'_, f64>, weights: Option<&[f64]>) -> Result<Self, ModelError> {
        Self::with_remainders(x, weights).map(|(scaling, _)| scaling)
    }

    /// With what rounding left out of each mean. This is the corrected two-pass algorithm of Chan, Golub and LeVeque.
    pub fn with_remainders(x: ArrayView2<'_, f64>, weights: Option<&[f64]>) -> Result<(Self, Vec<f64>), ModelError> {
        let (cells, width) = (x.to_slice().expect("features are row-major"), x.ncols());
        let total = weights.map_or(x.nrows() as f64, sum::total);
        let even_share = total.recip();
        let rows = |run: Range<usize>| {
            let share = move |row: usize| weights.map_or(even_share, |weights| weights[row] / total);
            run.map(move |row| (&cells[row * width..][..width], share(row))).filter(|(_, share)| *share > 0.0)
        };
        let heaviest =
            weights.and_then(|weights| (0..weights.len()).max_by(|&a, &b| weights[a].total_cmp(&weights[b])));
        // Measuring from one of the rows removes a large offset, and leaves a constant column exactly zero.
        let origin = &cells[heaviest.unwrap_or(0) * width..][..width];

        let locate = |run| {
            let [mut shifts, mut lows, mut highs] = [(); 3].map(|()| vec![0.0; width]);
            vectorised(
                #[inline(always)]
                || {
                    for (row, share) in rows(run) {
                        let steps = row.iter().zip(origin).map(|(value, origin)| value - origin);
                        for (((step, shift), low), high) in steps.zip(&mut shifts).zip(&mut lows).zip(&mut highs) {
                            *shift += share * step;
                            *low = if step < *low { step } else { *low };
                            *high = if step > *high { step } else { *high };
                        }
                    }
                },
            );
            (shifts, lows, highs)
        };
        let (shifts, lows, highs) = parallel::reduce(0..x.nrows(), RUN, &locate, &|a, b| {
            let each =
                |a: Vec<f64>, b, pick: fn(f64, f64) -> f64| std::iter::zip(a, b).map(|(a, b)| pick(a, b)).collect();
            (parallel::added(a.0, b.0), each(a.1, b.1, f64::min), each(a.2, b.2, f64::max))
        });
        let rough: Vec<f64> = origin.iter().zip(&shifts).map(|(origin, shift)| origin + shift).collect();
        let ranges: Vec<f64> = highs.iter().zip(&lows).map(|(high, low)| high - low).collect();

        // In units of about the column's range, squares neither overflow nor underflow.
        let per_unit: Vec<f64> = ranges.iter().map(|&range| power_of_two_below(range).recip()).collect();
        let add_up = |run| {
            let mut both = vec![0.0; 2 * width];
            let (sums, squares) = both.split_at_mut(width);
            vectorised(
                #[inline(always)]
                || {
                    for (row, share) in rows(run) {
                        let steps = row.iter().zip(&rough).zip(&per_unit).map(|((x, mean), unit)| (x - mean) * unit);
                        for ((step, sum), square) in steps.zip(&mut *sums).zip(&mut *squares) {
                            *sum += share * step;
                            *square += share * step * step;
                        }
                    }
                },
            );
            both
        };
        let both = parallel::reduce(0..x.nrows(), RUN, &add_up, &parallel::added);
        let (sums, squares) = both.split_at(width);
        let finish = |column: usize| {
            let correction = sums[column] / per_unit[column];
            let mean = rough[column] + correction;
            let deviation = (squares[column] - sums[column] * sums[column]).max(0.0).sqrt() / per_unit[column];
            // The floor keeps the reciprocal finite.
            let deviation = if ranges[column] == 0.0 { 0.0 } else { deviation.max(f64::MIN_POSITIVE) };
            (mean, deviation, (rough[column] - mean) + correction)
        };
        let (means, deviations, remainders): (Vec<f64>, Vec<f64>, Vec<f64>) = (0..width).map(finish).collect();
        match means.iter().chain(&deviations).chain(&ranges).all(|value| value.is_finite()) {
            true => Ok((Self { means, deviations }, remainders)),
            false => Err(ModelError::Overflow),
        }
    }

    /// For each column, 1 / deviation, or 0 if it is constant, which drops it from a model.
    pub fn inverse_deviations(&self) -> Vec<f64> {
        self.deviations.iter().map(|&deviation| if deviation == 0.0 { 0.0 } else { deviation.recip() }).collect()
    }
}

/// The largest normal power of two that is at most `value`, or the least one. Multiplying by it is exact.
pub(crate) fn power_of_two_below(value: f64) -> f64 {
    f64::from_bits(value.to_bits() & f64::INFINITY.to_bits()).max(f64::MIN_POSITIVE)
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;
    use ndarray::{Array2, array};

    use super::*;

    #[test]
    fn offsets_and_units_cost_no_accuracy() {
        let x = array![[1.7e15, 1e-200, 1e200], [1.7e15 + 2.0, 3e-200, 3e200]];
        let scaling = Scaling::of(x.view(), None).unwrap();
        assert_eq!(scaling.means[0], 1.7e15 + 1.0);
        for (found, expected) in scaling.deviations.iter().zip([1.0, 1e-200, 1e200]) {
            assert_relative_eq!(*found, expected, epsilon = 0.0, max_relative = 1e-15);
        }
    }

    #[test]
    fn rows_of_weight_zero_do_not_make_a_column_vary() {
        let x = array![[9e300, 5.0], [0.1, 0.0], [0.1, 10.0], [0.1, 0.0]];
        let scaling = Scaling::of(x.view(), Some(&[0.0, 0.7, 0.1, 0.2])).unwrap();
        assert_eq!((scaling.means[0], scaling.deviations[0], scaling.inverse_deviations()[0]), (0.1, 0.0, 0.0));
        assert_relative_eq!(scaling.means[1], 1.0, max_relative = 1e-15);
        assert_relative_eq!(scaling.deviations[1], 3.0, max_relative = 1e-15);
    }

    #[test]
    fn a_range_beyond_f64_is_an_error() {
        assert_eq!(Scaling::of(array![[f64::MAX], [f64::MIN]].view(), None), Err(ModelError::Overflow));
        assert_eq!(Scaling::of(array![[0.0], [f64::MAX], [f64::MIN]].view(), None), Err(ModelError::Overflow));
    }

    #[test]
    fn the_order_of_many_rows_costs_few_digits() {
        let rows = 3_000_000;
        let x = Array2::from_shape_fn((rows, 2), |(row, column)| f64::from([row % 3 == 0, row < rows / 3][column]));
        let deviations = Scaling::of(x.view(), None).unwrap().deviations;
        let expected = [2_f64.sqrt() / 3.0; 2];
        assert_relative_eq!(deviations[..], expected[..], epsilon = 0.0, max_relative = 256.0 * f64::EPSILON);
    }
}
