//! The table of (1, terms, target), made a block of rows at a time and never stored whole.

use std::ops::Range;

use faer::{Mat, MatRef};

use super::basis::{Basis, Terms};
use crate::data::{Cancel, Partition, Regression, Rows};
use crate::error::ModelError;
use crate::numeric::matrix::{add_cross_products, mirror, multiply, multiply_into, triangle_of};
use crate::numeric::parallel;
use crate::numeric::simd::{add_multiple, vectorised};
use crate::preprocess::Encoder;

/// Rows per block, so that a block stays in cache.
pub(super) const BLOCK: usize = 256;

/// The most rows in one thread's task. It is fixed, so sums do not depend on the number of threads.
const TASK: usize = 16 * BLOCK;

/// Up to this many columns, one model predicts faster row by row than through a table.
const FEW_COLUMNS: usize = 32;

/// With more levels per category than this, it is quicker to visit the few cells that are not zero.
const MANY_LEVELS: usize = 16;

/// Some of a design's rows.
#[derive(Clone)]
pub(super) enum Picked<'a> {
    Run(Range<usize>),
    List(&'a [usize]),
}

impl Picked<'_> {
    pub fn len(&self) -> usize {
        match self {
            Self::Run(rows) => rows.len(),
            Self::List(rows) => rows.len(),
        }
    }

    pub fn part(&self, positions: Range<usize>) -> Self {
        match self {
            Self::Run(rows) => Self::Run(rows.start + positions.start..rows.start + positions.end),
            Self::List(rows) => Self::List(&rows[positions]),
        }
    }

    pub fn blocks(&self) -> impl Iterator<Item = Self> {
        parallel::runs(0..self.len(), BLOCK).map(|positions| self.part(positions))
    }

    #[inline(always)]
    fn row(&self, position: usize) -> usize {
        match self {
            Self::Run(rows) => rows.start + position,
            Self::List(rows) => rows[position],
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Design<'a> {
    /// Row-major, before the basis's encoder.
    pub x: &'a [f64],
    /// Empty when predicting, which leaves the table's last column zero.
    pub y: &'a [f64],
    pub weights: Option<&'a [f64]>,
    pub basis: &'a Basis,
    /// How many of the basis's terms are in use.
    pub terms: usize,
    pub cancel: Cancel<'a>,
}

impl<'a> Design<'a> {
    /// `basis` must have been made for these rows' table.
    pub fn new(rows: &'a Rows<Regression>, basis: &'a Basis) -> Self {
        let x = rows.raw_x().to_slice().expect("features are row-major");
        Self { x, y: rows.y(), weights: rows.weights(), basis, terms: basis.len(), cancel: rows.cancel() }
    }

    /// One row before the basis's encoder.
    #[inline(always)]
    pub fn given(&self, row: usize) -> &'a [f64] {
        let width = self.basis.encoder.as_ref().map_or(self.basis.columns, Encoder::given_width);
        &self.x[row * width..][..width]
    }

    /// One row's columns. `memory` needs room for them if there is an encoder.
    #[inline(always)]
    pub fn columns<'m>(&'m self, row: usize, memory: &'m mut [f64]) -> &'m [f64] {
        let Some(encoder) = &self.basis.encoder else { return self.given(row) };
        encoder.encode(self.given(row), memory);
        memory
    }

    pub fn all(&self) -> Picked<'static> {
        Picked::Run(0..self.y.len())
    }

    /// The number of columns in the table.
    pub fn width(&self) -> usize {
        self.terms + 2
    }

    /// In the basis's unit.
    pub fn weight(&self, row: usize) -> f64 {
        self.weights.map_or(1.0, |weights| weights[row] * self.basis.root_weight_unit * self.basis.root_weight_unit)
    }

    pub fn unweighted(&self) -> Self {
        Self { weights: None, ..*self }
    }

    /// The rows of positive weight.
    pub fn counted_rows(&self) -> Vec<usize> {
        (0..self.y.len()).filter(|&row| self.weight(row) > 0.0).collect()
    }

    /// The table's rows, each times the square root of its weight. `cells` is working memory.
    pub fn table<'c>(&self, rows: &Picked<'_>, cells: &'c mut Vec<f64>) -> MatRef<'c, f64> {
        let (count, width, columns) = (rows.len(), self.width(), self.basis.columns);
        let root = |row: usize| self.weights.map_or(1.0, |_| self.weight(row).sqrt());
        let target = |row: usize| self.y.get(row).map_or(0.0, |y| y - self.basis.target_origin);
        match &self.basis.terms {
            Terms::Columns(origins) => {
                // All rows are encoded first, since a wide read of cells that were just written one by one must wait.
                let encoded = if self.basis.encoder.is_some() { count * columns } else { 0 };
                cells.resize(count * width + encoded, 0.0);
                let (table, encoded) = cells.split_at_mut(count * width);
                if !encoded.is_empty() {
                    self.fetch(rows);
                }
                vectorised(
                    #[inline(always)]
                    || {
                        for (position, made) in encoded.chunks_exact_mut(columns.max(1)).enumerate() {
                            self.columns(rows.row(position), made);
                        }
                        for (position, line) in table.chunks_exact_mut(width).enumerate() {
                            let (row, root) = (rows.row(position), root(rows.row(position)));
                            (line[0], line[width - 1]) = (root, root * target(row));
                            let values = match self.basis.encoder {
                                Some(_) => &encoded[position * columns..],
                                None => &self.x[row * columns..],
                            };
                            for (cell, (value, origin)) in
                                line[1..].iter_mut().zip(values[..self.terms].iter().zip(origins))
                            {
                                *cell = root * (value - origin);
                            }
                        }
                    },
                );
                MatRef::from_row_major_slice(table, count, width)
            }
            Terms::Products(products) => {
                cells.resize(count * (columns + width), 0.0);
                let (gathered, table) = cells.split_at_mut(count * columns);
                vectorised(
                    #[inline(always)]
                    || {
                        for (column, values) in gathered.chunks_exact_mut(count).enumerate() {
                            values
                                .iter_mut()
                                .enumerate()
                                .for_each(|(position, value)| *value = self.x[rows.row(position) * columns + column]);
                        }
                        let (roots, rest) = table.split_at_mut(count);
                        roots.iter_mut().enumerate().for_each(|(position, cell)| *cell = root(rows.row(position)));
                        let targets = rest[self.terms * count..].iter_mut().zip(&*roots).enumerate();
                        targets.for_each(|(position, (cell, root))| *cell = root * target(rows.row(position)));
                        for (term, product) in products[..self.terms].iter().enumerate() {
                            let (earlier, own) = table.split_at_mut((term + 1) * count);
                            let parent = &earlier[product.parent.map_or(0, |parent| parent + 1) * count..][..count];
                            for ((cell, parent), value) in
                                own.iter_mut().zip(parent).zip(&gathered[product.column * count..])
                            {
                                *cell = parent * ((value - product.node) * product.scale);
                            }
                        }
                    },
                );
                MatRef::from_column_major_slice(table, count, width)
            }
        }
    }

    /// Brings scattered rows into cache. In so short a loop their misses overlap, which in the encoder they would not.
    fn fetch(&self, rows: &Picked<'_>) {
        const CELLS_PER_LINE: usize = 8;
        let Picked::List(rows) = rows else { return };
        let width = self.given(0).len();
        for column in (0..width).step_by(CELLS_PER_LINE).chain(width.checked_sub(1)) {
            std::hint::black_box(rows.iter().fold(0, |bits, row| bits ^ self.x[row * width + column].to_bits()));
        }
    }

    /// The lower triangle of [`sums`](Self::sums).
    fn lower_sums(&self, rows: &Picked<'_>) -> Mat<f64> {
        let sparse =
            self.basis.encoder.as_ref().filter(|encoder| encoder.levels.len() > MANY_LEVELS * encoder.categories());
        let work = |part: Range<usize>| {
            let (mut sums, mut cells) = (Mat::zeros(self.width(), self.width()), Vec::new());
            for block in rows.part(part).blocks().take_while(|_| !self.cancel.is_raised()) {
                match (sparse, self.table(&block, &mut cells)) {
                    (Some(Encoder { levels, .. }), table) => {
                        add_sparse_products(&mut sums, table, levels.start + 1..levels.end + 1)
                    }
                    (None, table) => add_cross_products(sums.as_mut(), table),
                }
            }
            // The lower triangle also needs the levels' products with the columns before them.
            if let Some(Encoder { levels, .. }) = sparse {
                for level in levels.start + 1..=levels.end {
                    (0..=levels.start).for_each(|column| sums[(level, column)] = sums[(column, level)]);
                }
            }
            sums
        };
        parallel::reduce(0..rows.len(), self.task(TASK), &work, &add)
    }

    /// At least `rows`, and enough that what a task makes is small beside what it reads.
    fn task(&self, rows: usize) -> usize {
        rows.max(8 * self.width())
    }

    /// The weighted cross-products of the table's columns.
    pub fn sums(&self, rows: &Picked<'_>) -> Mat<f64> {
        let mut sums = self.lower_sums(rows);
        mirror(&mut sums);
        sums
    }

    /// [`sums`](Self::sums) of each part, in one pass. Rows are sorted into parts a stretch at a time, in cache.
    pub fn sums_by_part(&self, partition: &Partition) -> Vec<Mat<f64>> {
        let work = |stretch: Range<usize>| {
            let (starts, rows) = partition.sort_stretch(stretch.clone());
            let sum = |part: &[usize]| self.lower_sums(&Picked::List(&rows[part[0]..part[1]]));
            if stretch.len() * self.width() > 4 * TASK {
                parallel::map(starts.windows(2), sum)
            } else {
                starts.windows(2).map(sum).collect()
            }
        };
        let merge = |a: Vec<Mat<f64>>, b: Vec<Mat<f64>>| a.into_iter().zip(b).map(|(a, b)| add(a, b)).collect();
        let mut sums = parallel::reduce(0..self.y.len(), BLOCK * self.width() * partition.parts(), &work, &merge);
        sums.iter_mut().for_each(mirror);
        sums
    }

    /// The R factor of the table, without its first column if there is no intercept.
    pub fn triangle(&self) -> Result<Mat<f64>, ModelError> {
        let skipped = usize::from(!self.basis.intercept);
        let factorise = |table: Mat<f64>| self.cancel.decompose(table.shape(), || triangle_of(table));
        let work = |rows: Range<usize>| {
            self.cancel.check()?;
            factorise(self.table(&Picked::Run(rows), &mut Vec::new()).get(.., skipped..).to_owned())
        };
        let merge = |a: Result<Mat<f64>, ModelError>, b: Result<Mat<f64>, ModelError>| {
            let (a, b) = (a?, b?);
            factorise(faer::concat![[a], [b]])
        };
        parallel::reduce(0..self.y.len(), self.task(4 * BLOCK), &work, &merge)
    }

    /// For each column of `coefficients`, which has a row for 1 and for each term, the prediction of each row.
    pub fn predict(&self, rows: &Picked<'_>, coefficients: MatRef<'_, f64>) -> Vec<Vec<f64>> {
        let mut predictions: Vec<Vec<f64>> = (0..coefficients.ncols()).map(|_| vec![0.0; rows.len()]).collect();
        let mut tasks: Vec<Vec<&mut [f64]>> = (0..rows.len().div_ceil(TASK)).map(|_| Vec::new()).collect();
        for member in &mut predictions {
            tasks.iter_mut().zip(member.chunks_mut(TASK)).for_each(|(task, piece)| task.push(piece));
        }
        let work = |(task, mut pieces): (usize, Vec<&mut [f64]>)| {
            let rows = rows.part(task * TASK..rows.len().min((task + 1) * TASK));
            if let (Terms::Columns(origins), [only], ..=FEW_COLUMNS) = (&self.basis.terms, &mut pieces[..], self.terms)
            {
                let slopes: Vec<f64> = coefficients.col(0).iter().skip(1).copied().collect();
                let mut memory = [0.0; FEW_COLUMNS];
                for (position, prediction) in only.iter_mut().enumerate() {
                    let values = self.columns(rows.row(position), &mut memory).iter().zip(origins).zip(&slopes);
                    let sum = values
                        .fold(coefficients[(0, 0)], |sum, ((value, origin), slope)| sum + (value - origin) * slope);
                    *prediction = self.basis.target_origin + sum;
                }
                return;
            }
            let (mut cells, mut product) = (Vec::new(), Mat::zeros(rows.len().min(BLOCK), pieces.len()));
            for (number, block) in rows.blocks().take_while(|_| !self.cancel.is_raised()).enumerate() {
                let table = self.unweighted().table(&block, &mut cells).get(.., ..self.terms + 1);
                multiply_into(product.get_mut(..block.len(), ..), table, coefficients);
                for (member, piece) in pieces.iter_mut().enumerate() {
                    let values = piece[number * BLOCK..].iter_mut().zip(&product.col_as_slice(member)[..block.len()]);
                    values.for_each(|(prediction, value)| *prediction = self.basis.target_origin + value);
                }
            }
        };
        parallel::map(tasks.into_iter().enumerate(), work);
        predictions
    }
}

/// Adds the cross-products of row-major `table` to the lower triangle of `sums`, and to the whole of its `sparse` columns.
///
/// The cells of the lower triangle that lie left of those columns, in their rows, are not touched.
fn add_sparse_products(sums: &mut Mat<f64>, table: MatRef<'_, f64>, sparse: Range<usize>) {
    let (before, after) = (table.get(.., ..sparse.start), table.get(.., sparse.end..));
    add_cross_products(sums.get_mut(..sparse.start, ..sparse.start), before);
    add_cross_products(sums.get_mut(sparse.end.., sparse.end..), after);
    let mut across = sums.get_mut(sparse.end.., ..sparse.start);
    across += multiply(after.transpose(), before);
    for row in table.row_iter() {
        let row = row.try_as_row_major().expect("the table is row-major").as_slice();
        for (first, cells) in sparse.clone().step_by(8).zip(row[sparse.clone()].chunks(8)) {
            if cells.iter().fold(0, |bits, cell| bits | cell.to_bits()) != 0 {
                let used = (first..).zip(cells).filter(|(_, cell)| **cell != 0.0);
                used.for_each(|(column, &cell)| add_multiple(sums.col_as_slice_mut(column), cell, row));
            }
        }
    }
}

fn add(mut a: Mat<f64>, b: Mat<f64>) -> Mat<f64> {
    a += b;
    a
}
