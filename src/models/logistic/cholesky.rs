//! A Cholesky factorisation that can be given up part of the way through.

use faer::linalg::matmul::triangular::{BlockStructure, matmul};
use faer::linalg::triangular_solve::solve_lower_triangular_in_place;
use faer::reborrow::{Reborrow, ReborrowMut};
use faer::{Accum, Mat, Par};

use crate::data::Cancel;
use crate::numeric::matrix::cholesky;
use crate::numeric::simd::{add_multiple, dot};

/// The columns that are finished between two looks at the token.
const PANEL: usize = 128;

/// L, of LLᵀ, in the lower triangle.
pub(super) struct Cholesky(Mat<f64>);

impl Cholesky {
    /// Reads the lower triangle. `None` if `matrix` is not positive definite, or the work was cancelled.
    pub fn of(mut matrix: Mat<f64>, cancel: Cancel<'_>) -> Option<Self> {
        let (lower, full) = (BlockStructure::TriangularLower, BlockStructure::Rectangular);
        let mut left = matrix.as_mut();
        while left.nrows() > 0 {
            if cancel.is_raised() {
                return None;
            }
            let panel = PANEL.min(left.nrows());
            let (mut corner, _, mut below, mut rest) = left.split_at_mut(panel, panel);
            let factor = cholesky(corner.to_owned())?;
            corner.copy_from(&factor);
            solve_lower_triangular_in_place(corner.rb(), below.rb_mut().transpose_mut(), Par::Seq);
            matmul(rest.rb_mut(), lower, Accum::Add, below.rb(), full, below.rb().transpose(), full, -1.0, Par::Seq);
            left = rest;
        }
        Some(Self(matrix))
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
