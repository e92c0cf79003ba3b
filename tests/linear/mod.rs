//! Linear, polynomial, ridge, lasso and elastic net models.

mod cancelling;
mod descent;
mod hard_data;
mod numerics;
mod optimality;
mod published;
mod real_tables;
mod scikit_learn;
mod shortcuts;

use heldout::model::FittedLinear;
use heldout::ndarray::Array2;
use heldout::prelude::*;

fn fit(
    model: impl Model<Regression, Fitted = FittedLinear>,
    x: Array2<f64>,
    y: Vec<f64>,
) -> heldout::Result<FittedLinear> {
    model.fit(&Dataset::regression(x, y)?.rows())
}

fn predict(model: &FittedLinear, x: Array2<f64>) -> Vec<f64> {
    let unknown = vec![0.0; x.nrows()];
    model.predict(&Dataset::regression(x, unknown).unwrap().rows().inputs()).unwrap().values().to_vec()
}

/// Asserts that each value is within `tolerance` of the expected one, relative to that one.
#[track_caller]
fn assert_close(found: &[f64], expected: &[f64], tolerance: f64) {
    let close =
        found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() <= tolerance * expected.abs());
    assert!(close && found.len() == expected.len(), "{found:?} is not {expected:?}");
}
