//! The features as the solver sees them: centred, scaled, and followed by a 1 for the intercept.
//!
//! Rows are transformed a block at a time as they are read, so a fit never copies its data. But where most values
//! are at their column's centre, as indicators are, it lists the others once and reads only those.

use std::ops::Range;

use ndarray::ArrayView2;

use super::block::Block;
use super::dense::{Aligned, DenseBlock, TILE, padded};
use super::sparse::{SparseBlock, SparseRows};
use crate::data::Cancel;
use crate::numeric::parallel;
use crate::numeric::quantiles::{column_middles, sample_of};
use crate::numeric::simd::vectorised;

/// Few enough rows to stay in cache between the two products of a pass.
pub(super) const BLOCK_ROWS: usize = 64;
const LEAST_ROWS_PER_JOB: usize = 16 * BLOCK_ROWS;
const MOST_JOBS: usize = 16;

/// The jobs of one sum hold at most this many numbers between them, or else there is only one.
const MOST_PARTIAL_SUMS: usize = 1 << 23;

/// A listed value costs about as much as this many in a whole row.
const SPARSE_COST: f64 = 3.0;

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
        let sample: Vec<usize> = sample_of(rows.len()).map(|place| rows[place]).collect();
        Self { centres: column_middles(x, &sample), scales }
    }
}

/// Some rows of a row-major matrix, in a basis.
pub(super) struct Design<'a> {
    cells: &'a [f64],
    pub rows: &'a [usize],
    basis: &'a Basis,
    sparse: Option<SparseRows>,
    /// Once this is raised, passes skip their rows, and whatever comes of them must be thrown away.
    pub cancel: Cancel<'a>,
}

impl<'a> Design<'a> {
    pub fn new(x: ArrayView2<'a, f64>, rows: &'a [usize], basis: &'a Basis, cancel: Cancel<'a>) -> Self {
        Self { cells: x.to_slice().expect("features are row-major"), rows, basis, sparse: None, cancel }
    }

    /// Lists the values that are not zero, if a spread of the rows shows that to make passes quicker.
    pub fn compressed_if_sparse(self) -> Self {
        let sample: Vec<usize> = sample_of(self.rows.len()).map(|place| self.rows[place]).collect();
        let entries = Design { rows: &sample, sparse: None, ..self }.compress(0.0).entries_per_row();
        let sparse = (SPARSE_COST * entries < self.terms() as f64).then(|| self.compress(entries));
        Self { sparse, ..self }
    }

    fn compress(&self, entries_per_row: f64) -> SparseRows {
        let mut sparse = SparseRows::with_capacity(self.rows.len(), entries_per_row.ceil() as usize * self.rows.len());
        let mut values = vec![0.0; self.stride()];
        for &row in self.rows.iter().take_while(|_| !self.cancel.is_raised()) {
            self.transform(&[row], &mut values);
            sparse.push(&values);
        }
        sparse
    }

    /// The features and the intercept.
    pub fn terms(&self) -> usize {
        self.basis.centres.len() + 1
    }

    pub fn stride(&self) -> usize {
        self.terms().next_multiple_of(TILE)
    }

    /// Roughly the multiplications in the product of one row and one column.
    pub fn row_cost(&self) -> f64 {
        self.sparse.as_ref().map_or(self.stride() as f64, |sparse| SPARSE_COST * sparse.entries_per_row())
    }

    /// Roughly the multiplications in `count` squares of all the rows.
    pub fn squares_cost(&self, count: usize) -> f64 {
        let (width, length) = match &self.sparse {
            Some(sparse) => (padded(count).max(TILE / 2), sparse.entries_per_row()),
            None => (count, self.stride() as f64),
        };
        self.rows.len() as f64 * width as f64 * self.row_cost() * (length + TILE as f64) / 2.0
    }

    /// Where [`Block::accumulate_squares`] adds up cell `[i, j]`, with `j <= i`, of one of `count` squares.
    pub fn place_in_squares(&self, count: usize, square: usize, cell: [usize; 2]) -> usize {
        match self.sparse {
            Some(_) => SparseBlock::place_in_squares(count, square, cell),
            None => DenseBlock::place_in_squares(self.stride(), square, cell),
        }
    }

    /// The number of sums behind `count` squares.
    pub fn squares_len(&self, count: usize) -> usize {
        (self.place_in_squares(count, count - 1, [self.stride() - 1; 2]) + 1).next_multiple_of(TILE)
    }

    /// Shows `visit` each block of `range`. A dense one is padded with rows of zeros to whole tiles.
    pub fn for_each_block(&self, range: Range<usize>, mut visit: impl FnMut(Range<usize>, Block<'_>)) {
        let (stride, used, mut buffer) = (self.stride(), self.terms(), Aligned::default());
        for rows in parallel::runs(range, BLOCK_ROWS).take_while(|_| !self.cancel.is_raised()) {
            let block = match &self.sparse {
                Some(sparse) => Block::Sparse(sparse.block(rows.clone())),
                None => {
                    let cells = buffer.cells(rows.len().next_multiple_of(TILE) * stride);
                    self.transform(&self.rows[rows.clone()], cells);
                    cells[rows.len() * stride..].fill(0.0);
                    Block::Dense(DenseBlock { cells, stride, used })
                }
            };
            visit(rows, block);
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
        let rows = self.rows.len();
        // Clearing and merging the jobs' sums must not cost more than the rows do.
        let partial_sums = MOST_PARTIAL_SUMS.min(rows * (4.0 * self.row_cost()) as usize);
        let jobs = (partial_sums / len).clamp(1, MOST_JOBS);
        let size = rows.div_ceil(jobs).next_multiple_of(BLOCK_ROWS).max(LEAST_ROWS_PER_JOB);
        let job = |rows: Range<usize>| {
            let mut sums = vec![0.0; len];
            add(rows, &mut sums);
            sums
        };
        parallel::reduce(0..rows, size, &job, &parallel::added)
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
        parallel::for_each_run(&mut margins, LEAST_ROWS_PER_JOB * width, &|cells, margins| {
            let start = cells.start / width;
            self.for_each_block(start..rows.min(cells.end / width), |rows, block| {
                block.multiply(columns, width, &mut margins[(rows.start - start) * width..]);
            });
        });
        margins.truncate(rows * width);
        margins
    }
}
