//! Every product and decomposition that is left to faer.
//!
//! Its methods and its `*` read a global number of threads, which another crate can raise, and that would change our
//! results' last bits. So they are not used; these functions ask for one thread.

use faer::diag::DiagMut;
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt;
use faer::linalg::evd::{self, ComputeEigenvectors};
use faer::linalg::matmul::matmul;
use faer::linalg::matmul::triangular::{self, BlockStructure};
use faer::linalg::qr::no_pivoting::factor as qr;
use faer::linalg::svd::{self, ComputeSvdVectors, SvdParams};
use faer::linalg::triangular_inverse::invert_upper_triangular;
use faer::{Accum, Auto, ColMut, Mat, MatMut, MatRef, Par};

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
pub(crate) fn triangle_of(mut table: Mat<f64>) -> Mat<f64> {
    let (rows, columns) = table.shape();
    let block = qr::recommended_block_size::<f64>(rows, columns);
    let mut reflections = Mat::zeros(block, rows.min(columns));
    let mut memory = MemBuffer::new(qr::qr_in_place_scratch::<f64>(rows, columns, block, Par::Seq, Default::default()));
    qr::qr_in_place(table.as_mut(), reflections.as_mut(), Par::Seq, MemStack::new(&mut memory), Default::default());
    Mat::from_fn(rows.min(columns), columns, |row, column| if row <= column { table[(row, column)] } else { 0.0 })
}

/// The inverse of the upper triangle.
pub(crate) fn invert_triangle(upper: MatRef<'_, f64>) -> Mat<f64> {
    let mut inverse = Mat::zeros(upper.nrows(), upper.ncols());
    invert_upper_triangular(inverse.as_mut(), upper, Par::Seq);
    inverse
}

/// Replaces the lower triangle of a positive definite matrix by its Cholesky factor. The rest means nothing.
pub(crate) fn cholesky(mut lower: Mat<f64>) -> Option<Mat<f64>> {
    let needed = llt::factor::cholesky_in_place_scratch::<f64>(lower.nrows(), Par::Seq, Default::default());
    let mut memory = MemBuffer::new(needed);
    let stack = MemStack::new(&mut memory);
    llt::factor::cholesky_in_place(lower.as_mut(), Default::default(), Par::Seq, stack, Default::default()).ok()?;
    Some(lower)
}

/// The rising eigenvalues of a symmetric matrix, and their vectors. Only the lower triangle is read.
pub(crate) fn eigen(symmetric: MatRef<'_, f64>) -> Option<(Vec<f64>, Mat<f64>)> {
    let mut vectors = Mat::zeros(symmetric.nrows(), symmetric.ncols());
    Some((eigenvalues_and(symmetric, Some(vectors.as_mut()))?, vectors))
}

/// [`eigen`] without the vectors.
pub(crate) fn eigenvalues(symmetric: MatRef<'_, f64>) -> Option<Vec<f64>> {
    eigenvalues_and(symmetric, None)
}

fn eigenvalues_and(symmetric: MatRef<'_, f64>, vectors: Option<MatMut<'_, f64>>) -> Option<Vec<f64>> {
    let mut values = vec![0.0; symmetric.nrows()];
    if !values.is_empty() {
        let wanted = if vectors.is_some() { ComputeEigenvectors::Yes } else { ComputeEigenvectors::No };
        let needed = evd::self_adjoint_evd_scratch::<f64>(values.len(), wanted, Par::Seq, Default::default());
        let mut memory = MemBuffer::new(needed);
        let stack = MemStack::new(&mut memory);
        evd::self_adjoint_evd(symmetric, diagonal(&mut values), vectors, Par::Seq, stack, Default::default()).ok()?;
    }
    Some(values)
}

/// A matrix as `left` × diag(`values`) × `right`ᵀ, with the values falling.
pub(crate) struct Svd {
    pub left: Mat<f64>,
    pub values: Vec<f64>,
    pub right: Mat<f64>,
}

/// The thin singular value decomposition, by QR iteration.
///
/// faer's default from size 128 on, divide and conquer, is wrong in the third digit on some rank-deficient matrices.
pub(crate) fn svd(table: MatRef<'_, f64>) -> Option<Svd> {
    let ((rows, columns), thin) = (table.shape(), ComputeSvdVectors::Thin);
    let size = rows.min(columns);
    let (mut left, mut values, mut right) = (Mat::zeros(rows, size), vec![0.0; size], Mat::zeros(columns, size));
    if size > 0 {
        let settings = SvdParams { recursion_threshold: usize::MAX, ..Auto::<f64>::auto() }.into();
        let mut memory = MemBuffer::new(svd::svd_scratch::<f64>(rows, columns, thin, thin, Par::Seq, settings));
        let (left, right, stack) = (Some(left.as_mut()), Some(right.as_mut()), MemStack::new(&mut memory));
        svd::svd(table, diagonal(&mut values), left, right, Par::Seq, stack, settings).ok()?;
    }
    Some(Svd { left, values, right })
}

fn diagonal(values: &mut [f64]) -> DiagMut<'_, f64> {
    ColMut::from_slice_mut(values).as_diagonal_mut()
}
