//! Rows as lists of their values that are not zero, and the products of [`Block`](super::block::Block) on them.

use std::ops::Range;

use super::dense::{TILE, padded};
use crate::numeric::simd::vectorised;

/// Compressed sparse rows.
pub(super) struct SparseRows {
    /// Where each row's entries start, and where the last row's end.
    starts: Vec<usize>,
    /// They rise within a row.
    terms: Vec<u32>,
    values: Vec<f64>,
}

impl SparseRows {
    pub fn with_capacity(rows: usize, entries: usize) -> Self {
        let mut starts = Vec::with_capacity(rows + 1);
        starts.push(0);
        Self { starts, terms: Vec::with_capacity(entries), values: Vec::with_capacity(entries) }
    }

    /// Adds a row whose length is a multiple of [`TILE`].
    pub fn push(&mut self, row: &[f64]) {
        for (values, first) in row.as_chunks::<TILE>().0.iter().zip((0..).step_by(TILE)) {
            let mut lanes = (0..TILE).fold(0_u32, |lanes, lane| lanes | u32::from(values[lane] != 0.0) << lane);
            while lanes != 0 {
                self.terms.push(first + lanes.trailing_zeros());
                self.values.push(values[lanes.trailing_zeros() as usize]);
                lanes &= lanes - 1;
            }
        }
        self.starts.push(self.values.len());
    }

    pub fn entries_per_row(&self) -> f64 {
        self.values.len() as f64 / (self.starts.len() - 1) as f64
    }

    pub fn block(&self, rows: Range<usize>) -> SparseBlock<'_> {
        let entries = self.starts[rows.start]..self.starts[rows.end];
        let starts = &self.starts[rows.start..=rows.end];
        SparseBlock { starts, terms: &self.terms[entries.clone()], values: &self.values[entries] }
    }
}

#[derive(Clone, Copy)]
pub(super) struct SparseBlock<'a> {
    /// The entries are numbered from the first of these.
    pub starts: &'a [usize],
    pub terms: &'a [u32],
    pub values: &'a [f64],
}

impl<'a> SparseBlock<'a> {
    pub fn multiply(self, right: &[f64], width: usize, out: &mut [f64]) {
        if width == 1 {
            self.multiply_by::<1>(right, 1, out)
        } else {
            self.multiply_by::<TILE>(right, width / TILE, out)
        }
    }

    pub fn accumulate(self, right: &[f64], width: usize, out: &mut [f64]) {
        match width {
            1 => self.accumulate_by::<1>(right, 1, out),
            _ => self.accumulate_by::<TILE>(right, width / TILE, out),
        }
    }

    pub fn accumulate_squares(self, weights: &[f64], count: usize, out: &mut [f64]) {
        match padded(count) {
            1 => self.accumulate_squares_by::<1>(weights, 1, out),
            width => self.accumulate_squares_by::<TILE>(weights, width / TILE, out),
        }
    }

    /// Where cell `[i, j]`, with `j <= i`, of one of `count` squares is added up. The squares are interleaved.
    pub fn place_in_squares(count: usize, square: usize, [i, j]: [usize; 2]) -> usize {
        (i * (i + 1) / 2 + j) * padded(count) + square
    }

    #[inline(always)]
    fn rows(self) -> impl Iterator<Item = (&'a [u32], &'a [f64])> {
        let entries = self.starts.windows(2).map(move |ends| ends[0] - self.starts[0]..ends[1] - self.starts[0]);
        entries.map(move |entries| (&self.terms[entries.clone()], &self.values[entries]))
    }

    /// The matrices of these loops are `tiles` × `N` wide.
    fn multiply_by<const N: usize>(self, right: &[f64], tiles: usize, out: &mut [f64]) {
        let (right, out) = (right.as_chunks::<N>().0, out.as_chunks_mut::<N>().0);
        vectorised(
            #[inline(always)]
            move || {
                for ((terms, values), out) in self.rows().zip(out.chunks_exact_mut(tiles)) {
                    for (tile, out) in out.iter_mut().enumerate() {
                        let mut sums = [0.0; N];
                        for (&term, &value) in terms.iter().zip(values) {
                            add_tile(&mut sums, value, right[term as usize * tiles + tile]);
                        }
                        *out = sums;
                    }
                }
            },
        );
    }

    fn accumulate_by<const N: usize>(self, right: &[f64], tiles: usize, out: &mut [f64]) {
        let (right, out) = (right.as_chunks::<N>().0, out.as_chunks_mut::<N>().0);
        vectorised(
            #[inline(always)]
            move || {
                for ((terms, values), factors) in self.rows().zip(right.chunks_exact(tiles)) {
                    scatter(terms, values, 1.0, factors, out);
                }
            },
        );
    }

    fn accumulate_squares_by<const N: usize>(self, weights: &[f64], tiles: usize, out: &mut [f64]) {
        let (weights, out) = (weights.as_chunks::<N>().0, out.as_chunks_mut::<N>().0);
        vectorised(
            #[inline(always)]
            move || {
                for ((terms, values), weights) in self.rows().zip(weights.chunks_exact(tiles)) {
                    for (entry, (&term, &value)) in terms.iter().zip(values).enumerate() {
                        let line = Self::place_in_squares(1, 0, [term as usize, 0]) * tiles;
                        scatter(&terms[..=entry], values, value, weights, &mut out[line..]);
                    }
                }
            },
        );
    }
}

/// Adds `scale × value × factors` to the row of `out` of each term.
#[inline(always)]
fn scatter<const N: usize>(terms: &[u32], values: &[f64], scale: f64, factors: &[[f64; N]], out: &mut [[f64; N]]) {
    for (tile, own) in factors.iter().enumerate() {
        let mut scaled = *own;
        for factor in &mut scaled {
            *factor *= scale;
        }
        for (&term, &value) in terms.iter().zip(values) {
            add_tile(&mut out[term as usize * factors.len() + tile], value, scaled);
        }
    }
}

#[inline(always)]
fn add_tile<const N: usize>(sums: &mut [f64; N], value: f64, factors: [f64; N]) {
    for lane in 0..N {
        sums[lane] += value * factors[lane];
    }
}
