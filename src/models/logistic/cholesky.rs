//! Solving with a Cholesky factor, one triangle at a time.

use faer::Mat;

use crate::data::Cancel;
use crate::numeric::matrix::cholesky;
use crate::numeric::simd::{add_multiple, dot};

/// L, of LLᵀ, in the lower triangle.
pub(super) struct Cholesky(Mat<f64>);

impl Cholesky {
    /// Reads the lower triangle. `None` if `matrix` is not positive definite, or the work was cancelled.
    pub fn of(matrix: Mat<f64>, cancel: Cancel<'_>) -> Option<Self> {
        cancel.decompose(matrix.shape(), || cholesky(matrix)).ok()?.map(Self)
    }

    /// Replaces `vector` by L⁻¹ times it.
    pub fn solve_lower(&self, vector: &mut [f64]) {
        for place in 0..vector.len() {
            let (column, (done, rest)) = (self.0.col_as_slice(place), vector.split_at_mut(place + 1));
            done[place] /= column[place];
            add_multiple(rest, -done[place], &column[place + 1..]);
        }
    }

    /// Replaces `vector` by L⁻ᵀ times it.
    pub fn solve_upper(&self, vector: &mut [f64]) {
        for place in (0..vector.len()).rev() {
            let column = self.0.col_as_slice(place);
            vector[place] = (vector[place] - dot(&column[place + 1..], &vector[place + 1..])) / column[place];
        }
    }
}
