//! A Cholesky factor that gains and loses one variable at a time.

use faer::Mat;

use crate::data::Cancel;
use crate::numeric::matrix::cholesky;
use crate::numeric::simd::{add_multiple, dot};

/// The rows of a lower triangle L.
#[derive(Clone, Default)]
pub(super) struct Cholesky {
    rows: Vec<Vec<f64>>,
}

impl Cholesky {
    /// Factorises the matrix with these lower-triangle rows and `ridge` added to its diagonal.
    pub fn of(lower: &[Vec<f64>], ridge: f64, cancel: Cancel<'_>) -> Option<Self> {
        let mut matrix = Mat::zeros(lower.len(), lower.len());
        for (place, row) in lower.iter().enumerate() {
            matrix.row_mut(place).iter_mut().zip(row).for_each(|(cell, value)| *cell = *value);
            matrix[(place, place)] += ridge;
        }
        let factor = cancel.decompose(matrix.shape(), || cholesky(matrix)).ok()??;
        let row = |place: usize| factor.row(place).iter().take(place + 1).copied().collect();
        Some(Self { rows: (0..lower.len()).map(row).collect() })
    }

    /// Replaces `values` with L⁻¹ `values`.
    pub fn forward(&self, values: &mut [f64]) {
        for (place, row) in self.rows.iter().enumerate() {
            values[place] = (values[place] - dot(row, &values[..place])) / row[place];
        }
    }

    /// Replaces `values` with L⁻ᵀ `values`.
    pub fn backward(&self, values: &mut [f64]) {
        for (place, row) in self.rows.iter().enumerate().rev() {
            let value = values[place] / row[place];
            values[place] = value;
            add_multiple(&mut values[..place], -value, row);
        }
    }

    pub fn push(&mut self, row: Vec<f64>) {
        self.rows.push(row);
    }

    /// Drops a variable. Each later row then has one entry too many, which Givens rotations take out.
    pub fn remove(&mut self, place: usize) {
        self.rows.remove(place);
        let mut rotations: Vec<(f64, f64)> = Vec::with_capacity(self.rows.len() - place);
        for row in &mut self.rows[place..] {
            let mut carried = row[place];
            for (column, (cos, sin)) in (place..).zip(&rotations) {
                let next = row[column + 1];
                (row[column], carried) = (cos * carried + sin * next, cos * next - sin * carried);
            }
            let extra = row.pop().expect("a row ends with its diagonal");
            let diagonal = (carried * carried + extra * extra).sqrt();
            row[place + rotations.len()] = diagonal;
            rotations.push((carried / diagonal, extra / diagonal));
        }
    }
}
