//! The few dense kernels that least squares needs.

use faer::linalg::matmul::matmul;
use faer::linalg::matmul::triangular::{self, BlockStructure};
use faer::{Accum, Mat, MatMut, MatRef, Par};
use pulp::{Arch, Simd, WithSimd};

pub(super) fn multiply_into(product: MatMut<'_, f64>, a: MatRef<'_, f64>, b: MatRef<'_, f64>) {
    matmul(product, Accum::Replace, a, b, 1.0, Par::Seq);
}

pub(super) fn multiply(a: MatRef<'_, f64>, b: MatRef<'_, f64>) -> Mat<f64> {
    let mut product = Mat::zeros(a.nrows(), b.ncols());
    multiply_into(product.as_mut(), a, b);
    product
}

/// Adds `tableᵀ table` to the lower triangle of `sums`.
pub(super) fn add_cross_products(sums: MatMut<'_, f64>, table: MatRef<'_, f64>) {
    let (lower, full) = (BlockStructure::TriangularLower, BlockStructure::Rectangular);
    triangular::matmul(sums, lower, Accum::Add, table.transpose(), full, table, full, 1.0, Par::Seq);
}

/// Copies the lower triangle to the upper.
pub(super) fn mirror(square: &mut Mat<f64>) {
    for column in 1..square.ncols() {
        (0..column).for_each(|row| square[(row, column)] = square[(column, row)]);
    }
}

/// The R of a QR factorisation.
pub(super) fn triangle_of(table: MatRef<'_, f64>) -> Mat<f64> {
    table.qr().thin_R().to_owned()
}

pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    struct Dot<'a>(&'a [f64], &'a [f64]);
    impl WithSimd for Dot<'_> {
        type Output = f64;

        #[inline(always)]
        fn with_simd<S: Simd>(self, simd: S) -> f64 {
            let ((a, a_rest), (b, b_rest)) = (S::as_simd_f64s(self.0), S::as_simd_f64s(self.1));
            let ((a_fours, a_odd), (b_fours, b_odd)) = (a.as_chunks::<4>(), b.as_chunks::<4>());
            let mut sums = [simd.splat_f64s(0.0); 4];
            for (a, b) in a_fours.iter().zip(b_fours) {
                for lane in 0..4 {
                    sums[lane] = simd.mul_add_e_f64s(a[lane], b[lane], sums[lane]);
                }
            }
            for (a, b) in a_odd.iter().zip(b_odd) {
                sums[0] = simd.mul_add_e_f64s(*a, *b, sums[0]);
            }
            sums[1] = simd.mul_add_e_f64s(simd.partial_load_f64s(a_rest), simd.partial_load_f64s(b_rest), sums[1]);
            simd.reduce_sum_f64s(simd.add_f64s(simd.add_f64s(sums[0], sums[1]), simd.add_f64s(sums[2], sums[3])))
        }
    }
    let len = a.len().min(b.len());
    Arch::new().dispatch(Dot(&a[..len], &b[..len]))
}

/// `sums += factor × values`.
pub(super) fn add_multiple(sums: &mut [f64], factor: f64, values: &[f64]) {
    struct AddMultiple<'a>(&'a mut [f64], f64, &'a [f64]);
    impl WithSimd for AddMultiple<'_> {
        type Output = ();

        #[inline(always)]
        fn with_simd<S: Simd>(self, simd: S) {
            let ((sums, sums_rest), (values, values_rest)) = (S::as_mut_simd_f64s(self.0), S::as_simd_f64s(self.2));
            let factor = simd.splat_f64s(self.1);
            for (sum, value) in sums.iter_mut().zip(values) {
                *sum = simd.mul_add_e_f64s(factor, *value, *sum);
            }
            let rest =
                simd.mul_add_e_f64s(factor, simd.partial_load_f64s(values_rest), simd.partial_load_f64s(sums_rest));
            simd.partial_store_f64s(sums_rest, rest);
        }
    }
    let len = sums.len().min(values.len());
    Arch::new().dispatch(AddMultiple(&mut sums[..len], factor, &values[..len]));
}
