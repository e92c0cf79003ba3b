//! The products of [`Block`](super::block::Block) on whole rows, as vector loops.
//!
//! The blocks are small and already laid out for these loops, so nothing is repacked between the two products of a pass.

use pulp::{Arch, Simd, WithSimd};

use crate::numeric::simd::vectorised;

/// Widths and numbers of rows are padded to a multiple of this, which every vector length divides.
pub(super) const TILE: usize = 8;

/// The padded width of `columns` columns. A single column has loops of its own, and needs none.
pub(super) fn padded(columns: usize) -> usize {
    if columns == 1 { 1 } else { columns.next_multiple_of(TILE) }
}

/// Rows of `stride` numbers, all zero after the first `used`.
#[derive(Clone, Copy)]
pub(super) struct DenseBlock<'a> {
    pub cells: &'a [f64],
    pub stride: usize,
    pub used: usize,
}

impl DenseBlock<'_> {
    pub fn multiply(self, right: &[f64], width: usize, out: &mut [f64]) {
        Arch::new().dispatch(Multiply { block: self, right, width, out });
    }

    pub fn accumulate(self, right: &[f64], width: usize, out: &mut [f64]) {
        Arch::new().dispatch(Accumulate { block: self, right, width, out, lower_only: false });
    }

    pub fn accumulate_squares(self, weights: &[f64], count: usize, spare: &mut Aligned, out: &mut [f64]) {
        let weighted = spare.cells(self.cells.len());
        for (square, out) in out.chunks_exact_mut(self.stride * self.stride).enumerate() {
            self.weigh_rows(weights[square..].iter().step_by(padded(count)), weighted);
            Arch::new().dispatch(Accumulate {
                block: self,
                right: weighted,
                width: self.stride,
                out,
                lower_only: true,
            });
        }
    }

    /// Where cell `[i, j]`, with `j <= i`, of a square is added up. The squares follow one another.
    pub fn place_in_squares(stride: usize, square: usize, [i, j]: [usize; 2]) -> usize {
        (square * stride + i) * stride + j
    }

    fn weigh_rows<'w>(self, weights: impl Iterator<Item = &'w f64>, out: &mut [f64]) {
        vectorised(
            #[inline(always)]
            || {
                let rows = out.chunks_exact_mut(self.stride).zip(self.cells.chunks_exact(self.stride));
                for ((out, row), &weight) in rows.zip(weights) {
                    for (out, values) in out.as_chunks_mut::<TILE>().0.iter_mut().zip(row.as_chunks::<TILE>().0) {
                        *out = values.map(|value| value * weight);
                    }
                }
            },
        );
    }
}

/// Numbers that start on a cache line, so that no vector straddles two.
#[derive(Default)]
pub(super) struct Aligned(Vec<f64>);

impl Aligned {
    /// `len` numbers, which are zeros at the first call.
    pub fn cells(&mut self, len: usize) -> &mut [f64] {
        self.0.resize(self.0.len().max(len + TILE), 0.0);
        let start = self.0.as_ptr().align_offset(TILE * size_of::<f64>());
        &mut self.0[start..][..len]
    }
}

struct Multiply<'a> {
    block: DenseBlock<'a>,
    right: &'a [f64],
    width: usize,
    out: &'a mut [f64],
}

impl WithSimd for Multiply<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { block: DenseBlock { cells, stride, used }, right, width, out } = self;
        let (right, zero) = (S::as_simd_f64s(right).0, simd.splat_f64s(0.0));
        if width == 1 {
            for (row, out) in cells.chunks_exact(stride).zip(out) {
                let mut sum = zero;
                for (&value, &factor) in S::as_simd_f64s(row).0.iter().zip(right) {
                    sum = simd.mul_add_e_f64s(value, factor, sum);
                }
                *out = simd.reduce_sum_f64s(sum);
            }
            return;
        }
        let (out, vectors) = (S::as_mut_simd_f64s(out).0, width / S::F64_LANES);
        for (rows, out) in cells.chunks_exact(TILE * stride).zip(out.chunks_exact_mut(TILE * vectors)) {
            let mut tile = [&rows[..used]; TILE];
            for (row, slice) in tile.iter_mut().enumerate() {
                *slice = &rows[row * stride..][..used];
            }
            for vector in 0..vectors {
                let mut sums = [zero; TILE];
                for column in 0..used {
                    let factors = right[column * vectors + vector];
                    for (sum, row) in sums.iter_mut().zip(tile) {
                        *sum = simd.mul_add_e_f64s(simd.splat_f64s(row[column]), factors, *sum);
                    }
                }
                for (row, sum) in sums.into_iter().enumerate() {
                    out[row * vectors + vector] = sum;
                }
            }
        }
    }
}

struct Accumulate<'a> {
    block: DenseBlock<'a>,
    right: &'a [f64],
    width: usize,
    out: &'a mut [f64],
    lower_only: bool,
}

impl WithSimd for Accumulate<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { block: DenseBlock { cells, stride, .. }, right, width, out, lower_only } = self;
        let out = S::as_mut_simd_f64s(out).0;
        if width == 1 {
            let (cells, vectors) = (S::as_simd_f64s(cells).0, out.len());
            for (rows, factors) in cells.chunks_exact(TILE * vectors).zip(right.as_chunks::<TILE>().0) {
                for (vector, sum) in out.iter_mut().enumerate() {
                    for (row, &factor) in factors.iter().enumerate() {
                        *sum = simd.mul_add_e_f64s(rows[row * vectors + vector], simd.splat_f64s(factor), *sum);
                    }
                }
            }
            return;
        }
        let (right, vectors) = (S::as_simd_f64s(right).0, width / S::F64_LANES);
        let (cells, tiles) = (cells.as_chunks::<TILE>().0, stride / TILE);
        let rows = cells.chunks_exact(tiles).zip(right.chunks_exact(vectors));
        for (tile, out) in (0..tiles).zip(out.chunks_exact_mut(TILE * vectors)) {
            let wanted = if lower_only { (tile + 1) * TILE / S::F64_LANES } else { vectors };
            for vector in 0..wanted.min(vectors) {
                let mut sums = [simd.splat_f64s(0.0); TILE];
                for (row, factors) in rows.clone() {
                    for (sum, &value) in sums.iter_mut().zip(&row[tile]) {
                        *sum = simd.mul_add_e_f64s(simd.splat_f64s(value), factors[vector], *sum);
                    }
                }
                for (column, sum) in sums.into_iter().enumerate() {
                    out[column * vectors + vector] = simd.add_f64s(out[column * vectors + vector], sum);
                }
            }
        }
    }
}

/// `count` columns of a matrix, from column `first` on.
pub(super) fn some_columns(cells: &[f64], width: usize, first: usize, count: usize) -> Vec<f64> {
    let rows = cells.chunks_exact(width);
    if count == 1 {
        rows.map(|row| row[first]).collect()
    } else {
        rows.map(|row| &row[first..][..count]).collect::<Vec<_>>().concat()
    }
}
