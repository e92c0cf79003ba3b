//! The features as the solver sees them: centred, scaled, and followed by a 1 for the intercept.
//!
//! Rows are transformed a block at a time as they are read, so a fit never copies its data.

use std::ops::Range;

use ndarray::ArrayView2;
use rayon::prelude::*;

use super::products::{Block, TILE, padded};
use crate::numeric::simd::vectorised;

/// Few enough rows to stay in cache between the two products of a pass.
pub(super) const BLOCK_ROWS: usize = 64;
const LEAST_ROWS_PER_JOB: usize = 16 * BLOCK_ROWS;
const MOST_JOBS: usize = 16;

/// The jobs of one sum hold at most this many numbers between them, or else there is only one.
const MOST_PARTIAL_SUMS: usize = 1 << 23;

/// A centre is the median of at most this many rows.
const CENTRE_SAMPLE: usize = 63;

/// Maps a feature to `(value - centre) × scale`.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Basis {
    pub centres: Vec<f64>,
    pub scales: Vec<f64>,
}

impl Basis {
    /// Centres on the median of a spread of `rows`. One wild value would drag a mean so far
    /// that the rest of its column could not be told from the intercept.
    pub fn around_medians(x: ArrayView2<'_, f64>, rows: &[usize], scales: Vec<f64>) -> Self {
        let sample = rows.iter().step_by(rows.len().div_ceil(CENTRE_SAMPLE));
        let mut values = vec![0.0; sample.len()];
        let median = |column: usize| {
            values.iter_mut().zip(sample.clone()).for_each(|(value, &row)| *value = x[[row, column]]);
            *values.select_nth_unstable_by(sample.len() / 2, f64::total_cmp).1
        };
        Self { centres: (0..x.ncols()).map(median).collect(), scales }
    }
}

/// Some rows of a row-major matrix, in a basis.
#[derive(Clone, Copy)]
pub(super) struct Design<'a> {
    pub cells: &'a [f64],
    pub rows: &'a [usize],
    pub basis: &'a Basis,
}

impl Design<'_> {
    /// The features and the intercept.
    pub fn terms(&self) -> usize {
        self.basis.centres.len() + 1
    }

    pub fn stride(&self) -> usize {
        self.terms().next_multiple_of(TILE)
    }

    /// Shows `visit` each block of `range`, padded with rows of zeros to whole tiles.
    pub fn for_each_block(&self, range: Range<usize>, mut visit: impl FnMut(Range<usize>, Block<'_>)) {
        let (stride, used) = (self.stride(), self.terms());
        let mut buffer = Aligned::zeros(BLOCK_ROWS.min(range.len().next_multiple_of(TILE)) * stride);
        for start in range.clone().step_by(BLOCK_ROWS) {
            let rows = start..range.end.min(start + BLOCK_ROWS);
            let cells = &mut buffer.cells()[..rows.len().next_multiple_of(TILE) * stride];
            self.transform(&self.rows[rows.clone()], cells);
            cells[rows.len() * stride..].fill(0.0);
            visit(rows, Block { cells, stride, used });
        }
    }

    fn transform(&self, rows: &[usize], out: &mut [f64]) {
        let (Basis { centres, scales }, columns) = (self.basis, self.terms() - 1);
        let (centres, scales) = (centres.as_chunks::<TILE>(), scales.as_chunks::<TILE>());
        vectorised(
            #[inline(always)]
            || {
                for (&row, out) in rows.iter().zip(out.chunks_exact_mut(self.stride())) {
                    out[columns] = 1.0;
                    let values = self.cells[row * columns..][..columns].as_chunks::<TILE>();
                    let out = out[..columns].as_chunks_mut::<TILE>();
                    for (((out, values), centres), scales) in
                        out.0.iter_mut().zip(values.0).zip(centres.0).zip(scales.0)
                    {
                        *out = std::array::from_fn(|lane| (values[lane] - centres[lane]) * scales[lane]);
                    }
                    for (((out, value), centre), scale) in out.1.iter_mut().zip(values.1).zip(centres.1).zip(scales.1) {
                        *out = (value - centre) * scale;
                    }
                }
            },
        );
    }

    /// `len` sums over all the rows. The jobs and their order depend on the data alone, not on the threads.
    pub fn sum(&self, len: usize, add: impl Fn(Range<usize>, &mut [f64]) + Sync) -> Vec<f64> {
        let (rows, jobs) = (self.rows.len(), (MOST_PARTIAL_SUMS / len).clamp(1, MOST_JOBS));
        let size = rows.div_ceil(jobs).next_multiple_of(BLOCK_ROWS).max(LEAST_ROWS_PER_JOB);
        let job = |job: usize| {
            let mut sums = vec![0.0; len];
            add(job * size..rows.min((job + 1) * size), &mut sums);
            sums
        };
        let mut parts: Vec<Vec<f64>> = (0..rows.div_ceil(size)).into_par_iter().with_max_len(1).map(job).collect();
        let mut total = parts.pop().expect("there is a row");
        parts.iter().for_each(|part| total.iter_mut().zip(part).for_each(|(total, sum)| *total += sum));
        total
    }

    /// Lays out runs of [`terms`](Self::terms) coefficients as the columns of a product. Returns its width too.
    pub fn columns<'c>(&self, models: impl Iterator<Item = &'c [f64]> + Clone) -> (Vec<f64>, usize) {
        let runs = models.flat_map(|model| model.chunks_exact(self.terms()));
        let width = padded(runs.clone().count());
        let mut columns = vec![0.0; self.stride() * width];
        for (column, run) in runs.enumerate() {
            run.iter().enumerate().for_each(|(term, &value)| columns[term * width + column] = value);
        }
        (columns, width)
    }

    /// Rows × `width` margins.
    pub fn margins(&self, columns: &[f64], width: usize) -> Vec<f64> {
        let rows = self.rows.len();
        let mut margins = vec![0.0; rows.next_multiple_of(TILE) * width];
        margins.par_chunks_mut(LEAST_ROWS_PER_JOB * width).enumerate().for_each(|(job, margins)| {
            let start = job * LEAST_ROWS_PER_JOB;
            self.for_each_block(start..rows.min(start + LEAST_ROWS_PER_JOB), |rows, block| {
                block.multiply(columns, width, &mut margins[(rows.start - start) * width..]);
            });
        });
        margins.truncate(rows * width);
        margins
    }
}

/// Numbers that start on a cache line, so that no vector straddles two.
pub(super) struct Aligned(Vec<f64>);

impl Aligned {
    pub fn zeros(len: usize) -> Self {
        Self(vec![0.0; len + TILE])
    }

    pub fn cells(&mut self) -> &mut [f64] {
        let (start, len) = (self.0.as_ptr().align_offset(TILE * size_of::<f64>()), self.0.len() - TILE);
        &mut self.0[start..][..len]
    }
}
