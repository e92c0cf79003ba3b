//! Boosting and forests.

mod categories;
mod controls;
mod definition;
mod few_rows;
mod heavy_rows;
mod objectives;
mod out_of_bag;
mod refusals;
mod selections;
mod sharing;
mod stopping;

use heldout::data::{AllowMissing, Task};
use heldout::ndarray::{Array1, Array2};
use heldout::prelude::*;

use crate::common::Draws;

/// Columns of plain numbers, numbers with gaps, tied numbers, 4 levels with gaps, and 20 levels.
#[derive(Clone)]
struct Messy {
    x: Array2<f64>,
    signal: Array1<f64>,
    weights: Option<Vec<f64>>,
}

impl Messy {
    fn new(seed: u64, rows: usize, weighted: bool) -> Self {
        let mut draws = Draws::new(seed);
        let (mut x, mut signal) = (draws.normal_matrix(rows, 5), Array1::zeros(rows));
        for (mut row, signal) in x.rows_mut().into_iter().zip(&mut signal) {
            (row[2], row[3], row[4]) = (row[2].round(), draws.below(4) as f64, draws.below(20) as f64);
            *signal = row[0] + row[1] * row[2] + f64::from(row[3] == 2.0) + row[4] % 2.0 + 0.5 * draws.normal() - 0.7;
            for column in [1, 3] {
                row[column] = if draws.below(6) == 0 { f64::NAN } else { row[column] };
            }
        }
        let weight = |row: usize| if row % 11 == 5 { 0.0 } else { 0.1 + 3.0 * draws.uniform() };
        Self { x, signal, weights: weighted.then(|| (0..rows).map(weight).collect()) }
    }

    fn regression(&self) -> Dataset<Regression> {
        self.declare(Dataset::regression(AllowMissing(&self.x), self.signal.clone()).unwrap())
    }

    fn classification(&self, classes: usize) -> Dataset<Classification, usize> {
        let label = |signal: &f64| ((signal / 4.0 + 0.5) * classes as f64).clamp(0.0, classes as f64 - 1.0) as usize;
        self.declare(Dataset::classification(AllowMissing(&self.x), self.signal.iter().map(label)).unwrap())
    }

    fn declare<T: Task, L>(&self, data: Dataset<T, L>) -> Dataset<T, L> {
        let data = with_levels(with_levels(data, "x3", 4), "x4", 20);
        self.weights.iter().fold(data, |data, weights| data.with_weights(weights.clone()).unwrap())
    }
}

fn with_levels<T: Task, L>(data: Dataset<T, L>, column: &str, levels: usize) -> Dataset<T, L> {
    data.with_categories(column, (0..levels).map(|level| format!("level {level}"))).unwrap()
}

/// Boosting with nothing random and nothing held back.
fn plain_boosting() -> Boosting {
    Boosting::new().rate(1.0).min_leaf_size(1).penalty(0.0).row_share(1.0).column_share(1.0)
}

/// What `model` says about the rows of `new`, once fitted on `data`.
fn predictions<T: Task, L>(model: impl Model<T>, data: &Dataset<T, L>, new: &Dataset<T, L>) -> Predictions<T> {
    model.fit(&data.rows()).unwrap().predict(&new.rows().inputs()).unwrap()
}
