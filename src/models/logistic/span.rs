//! Coordinates in the span of a few long vectors, by a QR factorisation that can be given up part of the way through.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::householder::{
    apply_block_householder_sequence_on_the_left_in_place_with_conj as reflect_back,
    apply_block_householder_sequence_transpose_on_the_left_in_place_with_conj as reflect,
};
use faer::linalg::qr::no_pivoting::factor::{qr_in_place, qr_in_place_scratch};
use faer::{ColMut, Conj, Mat, Par};
use ndarray::Array2;

use crate::data::Cancel;
use crate::error::ModelError;

/// The vectors that are reflected between two looks at the token.
const PANEL: usize = 48;

/// Orthonormal axes, one for each vector, that span them all.
pub(super) struct Span {
    /// R, with the Householder vectors of Q below it.
    factors: Mat<f64>,
    /// For each panel, the triangle that joins its reflections.
    joins: Vec<Mat<f64>>,
}

impl Span {
    /// Of the columns of tall `vectors`.
    pub fn of(mut vectors: Mat<f64>, cancel: Cancel<'_>) -> Result<Self, ModelError> {
        let ((length, count), mut joins) = (vectors.shape(), Vec::new());
        let mut scratch = scratch(length);
        for start in (0..count).step_by(PANEL) {
            let width = PANEL.min(count - start);
            let (mut own, mut later) = vectors.get_mut(start.., start..).split_at_col_mut(width);
            let (mut join, stack) = (Mat::zeros(width, width), MemStack::new(&mut scratch));
            qr_in_place(own.as_mut(), join.as_mut(), Par::Seq, stack, Default::default());
            for first in (0..later.ncols()).step_by(PANEL) {
                cancel.check()?;
                let width = PANEL.min(later.ncols() - first);
                let some = later.as_mut().subcols_mut(first, width);
                reflect(own.as_ref(), join.as_ref(), Conj::Yes, some, Par::Seq, stack);
            }
            joins.push(join);
        }
        let is_finite = vectors.is_all_finite();
        is_finite.then_some(Self { factors: vectors, joins }).ok_or(ModelError::Overflow)
    }

    /// Vectors × axes. Dependent vectors leave axes on which there is only rounding, and those get zeros.
    pub fn coordinates(&self) -> Array2<f64> {
        let (length, count) = self.factors.shape();
        let rounding =
            |vector: usize| self.factors.get(..vector + 1, vector).norm_l2() * (length as f64 * f64::EPSILON);
        let roundings: Vec<f64> = (0..count).map(rounding).collect();
        let mut coordinates = Array2::zeros((count, count));
        for axis in 0..count {
            if (axis..count).any(|vector| self.factors[(axis, vector)].abs() > roundings[vector]) {
                (axis..count).for_each(|vector| coordinates[[vector, axis]] = self.factors[(axis, vector)]);
            }
        }
        coordinates
    }

    /// The long vector that has these `coordinates`.
    pub fn vector_at(&self, mut coordinates: Vec<f64>) -> Vec<f64> {
        coordinates.resize(self.factors.nrows(), 0.0);
        let mut scratch = scratch(1);
        for (panel, join) in self.joins.iter().enumerate().rev() {
            let start = panel * PANEL;
            let own = self.factors.get(start.., start..start + join.ncols());
            let part = ColMut::from_slice_mut(&mut coordinates[start..]).as_mat_mut();
            reflect_back(own, join.as_ref(), Conj::No, part, Par::Seq, MemStack::new(&mut scratch));
        }
        coordinates
    }
}

fn scratch(length: usize) -> MemBuffer {
    MemBuffer::new(qr_in_place_scratch::<f64>(length, PANEL, PANEL, Par::Seq, Default::default()))
}
