//! Rows as bins.

use std::ops::Range;

use crate::numeric::parallel;

/// Bins are transposed in runs that stay in the cache.
const ROWS_PER_RUN: usize = 256;

/// This many bins can be read from any row on, though those past the last row mean nothing.
pub const PADDING: usize = 128;

/// The bins of some rows, one feature after another.
pub struct Binned {
    rows: usize,
    bins: Vec<u8>,
}

impl Binned {
    pub fn zeros(rows: usize, features: usize) -> Self {
        Self { rows, bins: vec![0; rows * features + PADDING] }
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    #[inline(always)]
    pub fn feature(&self, feature: usize) -> &[u8] {
        &self.bins[feature * self.rows..][..self.rows]
    }

    /// The bins of `feature` from `row` on, and at least [`PADDING`] more.
    #[inline(always)]
    pub fn padded_from(&self, row: usize, feature: usize) -> &[u8] {
        &self.bins[feature * self.rows + row..]
    }

    /// By row, the bins of `features`, in rows of `width`.
    pub fn by_row(&self, features: &[usize], width: usize) -> Vec<u8> {
        let mut all = vec![0; self.rows * width];
        for (run, all) in parallel::runs(0..self.rows, ROWS_PER_RUN).zip(all.chunks_mut(ROWS_PER_RUN * width.max(1))) {
            for (place, &feature) in features.iter().enumerate() {
                all.chunks_exact_mut(width)
                    .zip(&self.feature(feature)[run.clone()])
                    .for_each(|(row, &bin)| row[place] = bin);
            }
        }
        all
    }

    #[inline(always)]
    pub fn get(&self, row: usize, feature: usize) -> u8 {
        self.bins[feature * self.rows + row]
    }

    pub fn features_mut(&mut self) -> impl Iterator<Item = &mut [u8]> {
        let len = self.bins.len() - PADDING;
        self.bins[..len].chunks_mut(self.rows.max(1))
    }

    /// Each run of `size` rows, with its part of every feature.
    pub fn runs_mut(&mut self, size: usize) -> Vec<(Range<usize>, Vec<&mut [u8]>)> {
        let mut runs = Vec::from_iter(parallel::runs(0..self.rows, size).map(|run| (run, Vec::new())));
        for feature in self.features_mut() {
            runs.iter_mut().zip(feature.chunks_mut(size)).for_each(|((_, parts), part)| parts.push(part));
        }
        runs
    }
}
