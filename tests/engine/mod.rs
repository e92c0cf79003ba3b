//! The scheduler and the model contract.

mod architecture;
mod blocks;
mod complexity;
#[cfg(feature = "serde")]
mod identity;
mod pooling;
mod threads;
mod winner;

use heldout::ndarray::Array2;
use heldout::prelude::*;

use crate::common::Draws;

/// Three normal columns, and the first two's sum with noise.
fn signal(rows: usize) -> (Array2<f64>, Vec<f64>) {
    let mut draws = Draws::new(11);
    let x = draws.normal_matrix(rows, 3);
    let y = x.rows().into_iter().map(|row| row[0] + row[1] + 0.5 * draws.normal()).collect();
    (x, y)
}

fn numbers(rows: usize) -> Dataset<Regression> {
    let (x, y) = signal(rows);
    Dataset::regression(x, y).unwrap()
}

fn signs(rows: usize) -> Dataset<Classification, bool> {
    let (x, y) = signal(rows);
    Dataset::classification(x, y.iter().map(|&y| y > 0.0)).unwrap()
}

/// Each candidate's validation score, as listed.
fn as_listed<T: heldout::data::Task, L>(selection: &Selection<'_, T, L>) -> Vec<f64> {
    assert!(selection.failures().is_empty(), "{:?}", selection.failures());
    let mut rows = Vec::from_iter(selection.ranking());
    rows.sort_by_key(|row| row.position());
    rows.iter().map(|row| row.validation_score()).collect()
}
