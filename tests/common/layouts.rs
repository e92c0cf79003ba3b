//! Random tables whose columns and noise depend on each other as their declared structure says.

use heldout::data::Task;
use heldout::ndarray::{Array1, Array2, s};
use heldout::prelude::*;

use super::Draws;

const ROWS_PER_GROUP: usize = 10;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Layout {
    Rows,
    /// Lognormal weights.
    Weights,
    /// Half of the variance is shared within each group.
    Groups,
    /// Neighbours have a correlation of 0.7.
    Times,
    /// A square panel. A third of the variance is the group's, and a third the time's.
    Both,
}

impl Layout {
    pub const ALL: [Self; 5] = [Self::Rows, Self::Weights, Self::Groups, Self::Times, Self::Both];
}

/// The columns and the noise are standard normal, and independent of each other.
pub struct Simulated {
    pub x: Array2<f64>,
    pub noise: Array1<f64>,
    layout: Layout,
    weights: Array1<f64>,
}

impl Simulated {
    pub fn new(layout: Layout, rows: usize, columns: usize, seed: u64) -> Self {
        let mut draws = Draws::new(seed);
        let mut all = draws.normal_matrix(rows, columns + 1);
        let (shared, side) = (draws.normal_matrix(rows / 2, columns + 1), rows.isqrt());
        for (row, column) in (0..rows).flat_map(|row| (0..=columns).map(move |column| (row, column))) {
            let (own, shared) = (all[[row, column]], shared.column(column));
            all[[row, column]] = match layout {
                Layout::Groups => (own + shared[row / ROWS_PER_GROUP]) / 2_f64.sqrt(),
                Layout::Times if row > 0 => 0.7 * all[[row - 1, column]] + 0.51_f64.sqrt() * own,
                Layout::Both => (own + shared[row % side] + shared[side + row / side]) / 3_f64.sqrt(),
                _ => own,
            };
        }
        let weights = Array1::from_shape_simple_fn(rows, || (0.5 * draws.normal()).exp());
        Self { x: all.slice(s![.., 1..]).to_owned(), noise: all.column(0).to_owned(), layout, weights }
    }

    pub fn regression(&self, target: impl Fn(usize) -> f64) -> Dataset<Regression> {
        self.declare(Dataset::regression(self.x.clone(), Vec::from_iter((0..self.x.nrows()).map(target))).unwrap())
    }

    pub fn classification(&self, label: impl Fn(usize) -> bool) -> Dataset<Classification, bool> {
        self.declare(Dataset::classification(self.x.clone(), (0..self.x.nrows()).map(label)).unwrap())
    }

    fn declare<T: Task, L>(&self, data: Dataset<T, L>) -> Dataset<T, L> {
        let (rows, side) = (0..data.len() as i64, data.len().isqrt() as i64);
        match self.layout {
            Layout::Rows => Ok(data),
            Layout::Weights => data.with_weights(self.weights.clone()),
            Layout::Groups => data.with_groups(rows.map(|row| row / ROWS_PER_GROUP as i64)),
            Layout::Times => data.with_times(rows),
            Layout::Both => {
                data.with_groups(rows.clone().map(|row| row % side)).unwrap().with_times(rows.map(|row| row / side))
            }
        }
        .unwrap()
    }
}
