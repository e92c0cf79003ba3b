//! The check after shipping.

mod columns;
mod rates;
#[cfg(feature = "serde")]
mod saved;
mod scores;

use heldout::model::FittedModel;
use heldout::prelude::*;

use crate::common::layouts::{Layout, Simulated};

const COLUMNS: usize = 6;

/// Only the first two columns matter. `change` may alter the draws before the target is made from them.
fn rows(layout: Layout, rows: usize, seed: u64, change: impl Fn(&mut Simulated)) -> Dataset<Regression> {
    let mut draws = Simulated::new(layout, rows, COLUMNS, seed);
    change(&mut draws);
    draws.regression(|row| 2.0 * draws.x[[row, 0]] + draws.x[[row, 1]] + draws.noise[row])
}

fn shift(column: usize, by: f64) -> impl Fn(&mut Simulated) {
    move |draws| draws.x.column_mut(column).mapv_inplace(|value| value + by)
}

fn linear(data: &Dataset<Regression>) -> FittedModel<'static, Regression> {
    ModelSelector::new(RootMeanSquaredError).candidate(Linear::new()).select(data).unwrap().model().clone()
}

fn csv(header: &str, rows: usize, line: impl FnMut(usize) -> String) -> Csv {
    let lines = Vec::from_iter([header.to_owned()].into_iter().chain((0..rows).map(line)));
    Csv::from_reader(lines.join("\n").as_bytes()).unwrap()
}
