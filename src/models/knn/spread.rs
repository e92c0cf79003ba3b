//! The columns' standard deviations, on some rows and on all of them but one.

use ndarray::ArrayView2;

use super::matrix::Matrix;
use crate::error::Result;
use crate::numeric::moments::Scaling;
use crate::numeric::sum;

/// The weighted moments of each column.
#[derive(Debug, Clone)]
pub(super) struct Spread {
    weight: f64,
    scaling: Scaling,
    /// What rounding left out of each mean. Beside a large offset, that would be enough to break a tie.
    remainders: Vec<f64>,
}

impl Spread {
    /// Of the `rows` of `x`, each with its positive weight.
    pub fn of(x: Matrix<'_>, rows: &[(u32, f64)]) -> Result<Self> {
        let mut weights = vec![0.0; x.rows];
        rows.iter().for_each(|&(row, weight)| weights[row as usize] += weight);
        let x = ArrayView2::from_shape((x.rows, x.width), x.cells).expect("the cells fill the matrix");
        let (scaling, remainders) = Scaling::with_remainders(x, Some(&weights))?;
        Ok(Self { weight: sum::total(&weights), scaling, remainders })
    }

    /// One over each standard deviation, or 0 for a constant column.
    pub fn scales(&self) -> Vec<f64> {
        self.scaling.inverse_deviations()
    }

    /// The scales with one row taken out, from S′ = S − (x − x̄)² wW / (W − w).
    ///
    /// `None` if the row holds over half of the weight or of a column's squares, since the difference would lose
    /// digits. At most a few rows per column do.
    pub fn scales_without(&self, row: &[f64], weight: f64) -> Option<Vec<f64>> {
        let rest = self.weight - weight;
        let without = |(column, scale): (usize, f64)| {
            let score = ((row[column] - self.scaling.means[column]) - self.remainders[column]) * scale;
            let share = score * score * (weight / rest);
            (share <= 0.5).then(|| scale * (rest / self.weight / (1.0 - share)).sqrt())
        };
        (weight <= rest).then(|| self.scales().into_iter().enumerate().map(without).collect())?
    }
}
