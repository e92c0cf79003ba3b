//! The conformance checks catch planted faults, and everything built in passes them.

mod built_in;
mod degenerate;
mod faulty_metrics;
mod faulty_models;
mod faulty_schemes;

use heldout::error::Check;
use heldout::prelude::*;

/// Positive targets, which every regression metric accepts.
fn numbers() -> Dataset<Regression> {
    let mut draws = crate::common::Draws::new(1);
    let x = draws.normal_matrix(80, 3);
    Dataset::regression(&x, x.column(0).mapv(|x| 10.0 + x + 0.5 * draws.normal())).unwrap()
}

/// Three classes that overlap.
fn classes() -> Dataset<Classification, usize> {
    let mut x = crate::common::Draws::new(2).normal_matrix(90, 2);
    x.column_mut(0).iter_mut().enumerate().for_each(|(row, x)| *x += (row % 3) as f64);
    Dataset::classification(x, (0..90).map(|row| row % 3)).unwrap()
}

/// The check that failed, if any.
fn failed(result: heldout::Result<()>) -> Option<Check> {
    match result {
        Ok(()) => None,
        Err(heldout::Error::Conformance(failure)) => Some(failure.check),
        Err(other) => panic!("{other}"),
    }
}
