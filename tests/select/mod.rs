//! Datasets, the selector and the test set.

mod bad_input;
mod datasets;
mod endless;
mod main_path;
mod opening;
mod ranking;
mod text;
mod unscorable;
mod unseen;

use heldout::model::FnModel;
use heldout::prelude::*;

/// A noisy parabola.
fn parabola(rows: usize) -> Dataset<Regression> {
    let mut draws = crate::common::Draws::new(5);
    let x = draws.normal_matrix(rows, 1);
    let y: Vec<f64> = x.iter().map(|x| 3.0 * x * x + draws.normal()).collect();
    Dataset::regression(x, y).unwrap()
}

/// A model that learns nothing, and predicts each row from its id.
fn by_id(
    name: &'static str,
    predict: impl Fn(usize) -> heldout::Result<f64> + Send + Sync + 'static,
) -> impl Model<Regression, Fitted: Send + Sync> + Send + Sync {
    FnModel::regression(name, |_| Ok(()), move |(), inputs| inputs.ids()?.iter().map(|&id| predict(id)).collect())
}

#[test]
fn misuse_does_not_compile() {
    trybuild::TestCases::new().compile_fail("tests/select/misuse/*.rs");
}
