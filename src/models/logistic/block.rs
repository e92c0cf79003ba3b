//! A few rows of the design, in whichever form it keeps them. Every matrix is row-major.

use super::dense::{Aligned, DenseBlock};
use super::sparse::SparseBlock;

#[derive(Clone, Copy)]
pub(super) enum Block<'a> {
    Dense(DenseBlock<'a>),
    Sparse(SparseBlock<'a>),
}

impl<'a> Block<'a> {
    /// `out = self × right`, where `right` is terms × `width`.
    pub fn multiply(self, right: &[f64], width: usize, out: &mut [f64]) {
        match self {
            Self::Dense(block) => block.multiply(right, width, out),
            Self::Sparse(block) => block.multiply(right, width, out),
        }
    }

    /// `out += selfᵀ × right`, where `right` is rows × `width`.
    pub fn accumulate(self, right: &[f64], width: usize, out: &mut [f64]) {
        match self {
            Self::Dense(block) => block.accumulate(right, width, out),
            Self::Sparse(block) => block.accumulate(right, width, out),
        }
    }

    /// Adds Σ weight × zzᵀ over the rows z to a lower triangle, for each of `count` columns of weights.
    pub fn accumulate_squares(self, weights: &[f64], count: usize, spare: &mut Aligned, out: &mut [f64]) {
        match self {
            Self::Dense(block) => block.accumulate_squares(weights, count, spare, out),
            Self::Sparse(block) => block.accumulate_squares(weights, count, out),
        }
    }

    /// The block with `change` applied to each value. It must leave 0 as it is.
    pub fn map(self, change: impl Fn(f64) -> f64, spare: &'a mut Aligned) -> Self {
        let (Self::Dense(DenseBlock { cells: old, .. }) | Self::Sparse(SparseBlock { values: old, .. })) = self;
        let new = spare.cells(old.len());
        new.iter_mut().zip(old).for_each(|(new, &old)| *new = change(old));
        match self {
            Self::Dense(block) => Self::Dense(DenseBlock { cells: new, ..block }),
            Self::Sparse(block) => Self::Sparse(SparseBlock { values: new, ..block }),
        }
    }
}
