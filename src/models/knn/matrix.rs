//! Features as one flat slice.

use ndarray::ArrayView2;

use crate::error::{ModelError, Result};

/// Rows are numbered in 32 bits, with room for padding.
const MOST_ROWS: usize = 1 << 30;

/// A row-major matrix, read by rows. It may have no columns.
#[derive(Clone, Copy)]
pub(super) struct Matrix<'a> {
    pub cells: &'a [f64],
    pub rows: usize,
    pub width: usize,
}

impl<'a> Matrix<'a> {
    pub fn of(x: ArrayView2<'a, f64>) -> Self {
        Self { cells: x.to_slice().expect("features are row-major"), rows: x.nrows(), width: x.ncols() }
    }

    #[inline(always)]
    pub fn row(&self, row: u32) -> &'a [f64] {
        &self.cells[row as usize * self.width..][..self.width]
    }

    pub fn check_size(&self) -> Result<()> {
        Ok(ModelError::check_limit("rows in a neighbour search", self.rows, MOST_ROWS)?)
    }
}
