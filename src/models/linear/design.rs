//! The table of (1, terms, target), made a block of rows at a time and never stored whole.

use std::ops::Range;

use faer::{Mat, MatRef};
use rayon::prelude::*;

use super::basis::{Basis, Terms};
use crate::data::{Partition, Regression, Rows};
use crate::error::Result;
use crate::numeric::matrix::{add_cross_products, mirror, multiply_into, triangle_of};
use crate::numeric::simd::vectorised;

/// Rows per block, so that a block stays in cache.
pub(super) const BLOCK: usize = 256;

/// The most rows in one thread's task. It is fixed, so sums do not depend on the number of threads.
const TASK: usize = 16 * BLOCK;

/// Up to this many columns, one model predicts faster row by row than through a table.
const FEW_COLUMNS: usize = 32;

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
        (0..self.len()).step_by(BLOCK).map(|start| self.part(start..self.len().min(start + BLOCK)))
    }

    #[inline(always)]
    fn row(&self, position: usize) -> usize {
        match self {
            Self::Run(rows) => rows.start + position,
            Self::List(rows) => rows[position],
        }
    }

    /// Halves the rows until they fit `leaf`, works on the pieces in parallel, and merges them in a fixed order.
    pub fn reduce<R: Send>(
        &self,
        leaf: usize,
        work: &(dyn Fn(&Self) -> R + Sync),
        merge: &(dyn Fn(R, R) -> R + Sync),
    ) -> R {
        if self.len() <= leaf {
            return work(self);
        }
        let (first, second) = (self.part(0..self.len() / 2), self.part(self.len() / 2..self.len()));
        let (first, second) = rayon::join(|| first.reduce(leaf, work, merge), || second.reduce(leaf, work, merge));
        merge(first, second)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Design<'a> {
    /// Row-major.
    pub x: &'a [f64],
    /// Empty when predicting, which leaves the table's last column zero.
    pub y: &'a [f64],
    pub weights: Option<&'a [f64]>,
    pub basis: &'a Basis,
    /// How many of the basis's terms are in use.
    pub terms: usize,
}

impl<'a> Design<'a> {
    pub fn new(rows: &'a Rows<Regression>, basis: &'a Basis) -> Result<Self> {
        let x = rows.x()?.to_slice().expect("features are row-major");
        Ok(Self { x, y: rows.y(), weights: rows.weights(), basis, terms: basis.len() })
    }

    pub fn all(&self) -> Picked<'static> {
        Picked::Run(0..self.y.len())
    }

    /// The number of columns in the table.
    pub fn width(&self) -> usize {
        self.terms + 2
    }

    pub fn weight(&self, row: usize) -> f64 {
        self.weights.map_or(1.0, |weights| weights[row])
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
        let root = |row: usize| self.weights.map_or(1.0, |weights| weights[row].sqrt());
        let target = |row: usize| self.y.get(row).map_or(0.0, |y| y - self.basis.target_origin);
        match &self.basis.terms {
            Terms::Columns(origins) => {
                cells.resize(count * width, 0.0);
                vectorised(
                    #[inline(always)]
                    || {
                        for (position, line) in cells.chunks_exact_mut(width).enumerate() {
                            let (row, root) = (rows.row(position), root(rows.row(position)));
                            (line[0], line[width - 1]) = (root, root * target(row));
                            let values = self.x[row * columns..][..self.terms].iter().zip(origins);
                            line[1..]
                                .iter_mut()
                                .zip(values)
                                .for_each(|(cell, (value, origin))| *cell = root * (value - origin));
                        }
                    },
                );
                MatRef::from_row_major_slice(cells, count, width)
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

    fn lower_sums(&self, rows: &Picked<'_>) -> Mat<f64> {
        let work = |rows: &Picked<'_>| {
            let (mut sums, mut cells) = (Mat::zeros(self.width(), self.width()), Vec::new());
            rows.blocks().for_each(|block| add_cross_products(sums.as_mut(), self.table(&block, &mut cells)));
            sums
        };
        rows.reduce(TASK, &work, &add)
    }

    /// The weighted cross-products of the table's columns.
    pub fn sums(&self, rows: &Picked<'_>) -> Mat<f64> {
        let mut sums = self.lower_sums(rows);
        mirror(&mut sums);
        sums
    }

    /// [`sums`](Self::sums) of each part, in one pass. Rows are sorted into parts a stretch at a time, in cache.
    pub fn sums_by_part(&self, partition: &Partition) -> Vec<Mat<f64>> {
        let work = |stretch: &Picked<'_>| {
            let Picked::Run(stretch) = stretch else { unreachable!("a run is cut into runs") };
            let (starts, rows) = partition.sort_stretch(stretch.clone());
            let sum = |part: &[usize]| self.lower_sums(&Picked::List(&rows[part[0]..part[1]]));
            if stretch.len() * self.width() > 4 * TASK {
                starts.par_windows(2).map(sum).collect()
            } else {
                starts.windows(2).map(sum).collect()
            }
        };
        let merge = |a: Vec<Mat<f64>>, b: Vec<Mat<f64>>| a.into_iter().zip(b).map(|(a, b)| add(a, b)).collect();
        let mut sums = self.all().reduce(BLOCK * self.width() * partition.parts(), &work, &merge);
        sums.iter_mut().for_each(mirror);
        sums
    }

    /// The R factor of the table, without its first column if there is no intercept.
    pub fn triangle(&self) -> Mat<f64> {
        let skipped = usize::from(!self.basis.intercept);
        let work = |rows: &Picked<'_>| triangle_of(self.table(rows, &mut Vec::new()).get(.., skipped..).to_owned());
        let merge = |a: Mat<f64>, b: Mat<f64>| triangle_of(faer::concat![[a], [b]]);
        self.all().reduce((4 * BLOCK).max(8 * self.width()), &work, &merge)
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
                for (position, prediction) in only.iter_mut().enumerate() {
                    let values = self.x[rows.row(position) * origins.len()..].iter().zip(origins).zip(&slopes);
                    let sum = values
                        .fold(coefficients[(0, 0)], |sum, ((value, origin), slope)| sum + (value - origin) * slope);
                    *prediction = self.basis.target_origin + sum;
                }
                return;
            }
            let (mut cells, mut product) = (Vec::new(), Mat::zeros(rows.len().min(BLOCK), pieces.len()));
            for (number, block) in rows.blocks().enumerate() {
                let table = self.unweighted().table(&block, &mut cells).get(.., ..self.terms + 1);
                multiply_into(product.get_mut(..block.len(), ..), table, coefficients);
                for (member, piece) in pieces.iter_mut().enumerate() {
                    let values = piece[number * BLOCK..].iter_mut().zip(&product.col_as_slice(member)[..block.len()]);
                    values.for_each(|(prediction, value)| *prediction = self.basis.target_origin + value);
                }
            }
        };
        if tasks.len() > 1 {
            tasks.into_par_iter().enumerate().for_each(work)
        } else {
            tasks.into_iter().enumerate().for_each(work)
        }
        predictions
    }
}

pub(super) fn add(mut a: Mat<f64>, b: Mat<f64>) -> Mat<f64> {
    a += b;
    a
}
