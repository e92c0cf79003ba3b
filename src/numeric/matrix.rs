//! The few dense kernels that least squares needs.

use faer::linalg::matmul::matmul;
use faer::linalg::matmul::triangular::{self, BlockStructure};
use faer::{Accum, Mat, MatMut, MatRef, Par};

pub(crate) fn multiply_into(product: MatMut<'_, f64>, a: MatRef<'_, f64>, b: MatRef<'_, f64>) {
    matmul(product, Accum::Replace, a, b, 1.0, Par::Seq);
}

pub(crate) fn multiply(a: MatRef<'_, f64>, b: MatRef<'_, f64>) -> Mat<f64> {
    let mut product = Mat::zeros(a.nrows(), b.ncols());
    multiply_into(product.as_mut(), a, b);
    product
}

/// Adds `tableᵀ table` to the lower triangle of `sums`.
pub(crate) fn add_cross_products(sums: MatMut<'_, f64>, table: MatRef<'_, f64>) {
    let (lower, full) = (BlockStructure::TriangularLower, BlockStructure::Rectangular);
    triangular::matmul(sums, lower, Accum::Add, table.transpose(), full, table, full, 1.0, Par::Seq);
}

/// Copies the lower triangle to the upper.
pub(crate) fn mirror(square: &mut Mat<f64>) {
    for column in 1..square.ncols() {
        (0..column).for_each(|row| square[(row, column)] = square[(column, row)]);
    }
}

/// The R of a QR factorisation.
pub(crate) fn triangle_of(table: MatRef<'_, f64>) -> Mat<f64> {
    table.qr().thin_R().to_owned()
}
