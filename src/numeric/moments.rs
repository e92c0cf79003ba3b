//! Weighted means and standard deviations of columns, for every model that standardises.

use ndarray::ArrayView2;

use crate::error::ModelError;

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
    ///
    /// This is the corrected two-pass algorithm of Chan, Golub and LeVeque.
    pub fn of(x: ArrayView2<'_, f64>, weights: Option<&[f64]>) -> Result<Self, ModelError> {
        let (cells, width) = (x.to_slice().expect("features are row-major"), x.ncols());
        let total = weights.map_or(x.nrows() as f64, |weights| weights.iter().sum());
        let even_share = total.recip();
        let rows = || {
            let share = move |row: usize| weights.map_or(even_share, |weights| weights[row] / total);
            cells.chunks_exact(width.max(1)).zip((0..).map(share)).filter(|(_, share)| *share > 0.0)
        };
        let heaviest =
            weights.and_then(|weights| (0..weights.len()).max_by(|&a, &b| weights[a].total_cmp(&weights[b])));
        // Measuring from one of the rows removes a large offset, and leaves a constant column exactly zero.
        let origin = &cells[heaviest.unwrap_or(0) * width..][..width];

        let (mut shifts, mut reaches) = (vec![0.0; width], vec![0.0; width]);
        for (row, share) in rows() {
            for (((value, origin), shift), reach) in row.iter().zip(origin).zip(&mut shifts).zip(&mut reaches) {
                let step = value - origin;
                *shift += share * step;
                *reach = if step.abs() > *reach { step.abs() } else { *reach };
            }
        }
        let mut means: Vec<f64> = origin.iter().zip(&shifts).map(|(origin, shift)| origin + shift).collect();
        if means.iter().any(|mean| !mean.is_finite()) {
            return Err(ModelError::Overflow);
        }

        // In units of about the column's reach, squares neither overflow nor underflow.
        let per_unit: Vec<f64> = reaches.iter().map(|&reach| power_of_two_below(reach).recip()).collect();
        let (mut sums, mut squares) = (vec![0.0; width], vec![0.0; width]);
        for (row, share) in rows() {
            let steps =
                row.iter().zip(&means).zip(&per_unit).map(|((value, mean), per_unit)| (value - mean) * per_unit);
            for ((step, sum), square) in steps.zip(&mut sums).zip(&mut squares) {
                *sum += share * step;
                *square += share * step * step;
            }
        }
        let finish = |column: usize| {
            means[column] += sums[column] / per_unit[column];
            let deviation = (squares[column] - sums[column] * sums[column]).max(0.0).sqrt() / per_unit[column];
            // The floor keeps the reciprocal finite.
            if reaches[column] == 0.0 { 0.0 } else { deviation.max(f64::MIN_POSITIVE) }
        };
        let deviations: Vec<f64> = (0..width).map(finish).collect();
        match means.iter().chain(&deviations).all(|value| value.is_finite()) {
            true => Ok(Self { means, deviations }),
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
    use ndarray::array;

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
    }
}
