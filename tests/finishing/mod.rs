//! Calibration, thresholds, ranges and sets for a winner.

mod calibration;
mod coverage;
mod threshold;
mod together;

use heldout::model::FnModel;
use heldout::ndarray::Array2;
use heldout::prelude::*;

use crate::common::Draws;

/// The first column is each row's true probability of `true`, evenly spread from 0 to 1.
fn chances(rows: usize, seed: u64) -> Dataset<Classification, bool> {
    let mut draws = Draws::new(seed);
    let x = Array2::from_shape_simple_fn((rows, 1), || draws.uniform());
    let y = Vec::from_iter(x.iter().map(|&chance| draws.uniform() < chance));
    Dataset::classification(x, y).unwrap()
}

/// Learns nothing, and reports what `distort` makes of the first column as the probability of the second class.
fn teller(distort: fn(f64) -> f64) -> impl Model<Classification, Fitted: Send + Sync> + Send + Sync {
    let predict = move |(): &(), rows: &Inputs| {
        let share = |(row, class): (usize, usize)| {
            [1.0 - distort(rows.raw_x()[[row, 0]]), distort(rows.raw_x()[[row, 0]])][class]
        };
        Ok(Predictions::from_probabilities(Array2::from_shape_fn((rows.len(), 2), share)))
    };
    FnModel::classification(Description::new("Teller").uses_weights(), |_| Ok(()), predict)
}

fn message(result: heldout::Result<impl std::fmt::Debug>) -> String {
    result.unwrap_err().to_string()
}
