//! Forecasting tomorrow's sales. A model is worth having only if it beats "the same day last week".
//!
//! `cargo run --release --example seasonal_forecast`

use std::f64::consts::TAU;

use heldout::model::FnModel;
use heldout::ndarray::Array2;
use heldout::prelude::*;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

const WEEKDAYS: [&str; 7] = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

/// Three years of made-up daily sales: a trend, a yearly wave, a weekly pattern and noise.
fn sales() -> Vec<f64> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let on_day = |day: usize| {
        let level = 200.0 + 0.03 * day as f64 + 40.0 * (TAU * day as f64 / 365.0).sin();
        level + [-20.0, -25.0, -15.0, 0.0, 25.0, 55.0, -20.0][day % 7] + random.random_range(-25.0..25.0)
    };
    (0..3 * 365).map(on_day).collect()
}

fn main() -> heldout::Result<()> {
    // Every feature of a day is known on the evening before it.
    let sales = sales();
    let features = |day: usize| [(day % 7) as f64, sales[day - 7], sales[day - 7..day].iter().sum::<f64>() / 7.0];
    let x = Array2::from(Vec::from_iter((7..sales.len()).map(features)));
    let days = Dataset::regression(x, sales[7..].to_vec())?
        .with_names(["weekday", "a week ago", "weekly mean"])?
        .with_categories("weekday", WEEKDAYS)?
        .with_times(7..sales.len() as i64)?;

    let last_week = FnModel::regression(
        "Same day last week",
        |rows| Ok(rows.schema().position("a week ago")?),
        |&column, inputs| Ok(Predictions::new(inputs.raw_x().column(column).to_vec())),
    );

    // The data has times, so every fold trains on the past, and the test rows are the latest.
    let encoded = Pipeline::new().step(OneHot::new());
    let (selection, test) = ModelSelector::new(MeanAbsoluteError)
        .candidates(encoded.then(Ridge::penalties([0.1, 0.001])))
        .candidates(encoded.then(Tree::depths([3, 6])))
        .candidates(encoded.then(Knn::neighbors([5, 15])))
        .candidate(last_week.clone())
        .baseline(last_week)
        .run(days)?;
    println!("{selection}\n\n{}", test.evaluate(&selection)?);
    Ok(())
}
