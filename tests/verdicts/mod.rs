//! Verdicts, grid edges and the printout of a selection.

#[path = "../../examples/three_students.rs"]
#[allow(dead_code, reason = "the example's `main` is not run")]
mod three_students;

mod grid_edges;
mod printout;
mod rules;

use heldout::prelude::*;

/// `shape` of x in [0, 1), plus Gaussian noise.
fn curve(rows: usize, noise: f64, shape: fn(f64) -> f64) -> Dataset<Regression> {
    let mut draws = crate::common::Draws::new(1);
    let x: Vec<f64> = (0..rows).map(|_| draws.uniform()).collect();
    let y: Vec<f64> = x.iter().map(|&x| shape(x) + noise * draws.normal()).collect();
    Dataset::regression(crate::common::column(&x), y).unwrap()
}

fn by_mse() -> ModelSelector<'static, Regression> {
    ModelSelector::new(MeanSquaredError)
}
