//! The selector's own cost, and the default settings that could have a cliff.
//!
//! `cargo bench --bench limits`

#[path = "../tests/common/mod.rs"]
mod common;

use std::time::Instant;

use heldout::model::FnModel;
use heldout::prelude::*;

/// The median seconds of `runs` selections.
fn time(selector: &ModelSelector<Regression>, data: &Dataset<Regression>, runs: usize) -> heldout::Result<f64> {
    let run = |_| {
        let start = Instant::now();
        selector.select(data).map(|_| start.elapsed().as_secs_f64())
    };
    let mut seconds: Vec<f64> = (0..runs).map(run).collect::<Result<_, _>>()?;
    seconds.sort_by(f64::total_cmp);
    Ok(seconds[runs / 2])
}

fn linear_data(rows: usize, columns: usize) -> heldout::Result<Dataset<Regression>> {
    let mut draws = common::Draws::new(0);
    let x = draws.normal_matrix(rows, columns) + draws.normal_matrix(rows, 1);
    let y: Vec<f64> = x.rows().into_iter().map(|row| row[0] + draws.normal()).collect();
    Dataset::regression(x, y)
}

fn main() -> heldout::Result<()> {
    let idle = FnModel::regression("Idle", |_| Ok(()), |(), inputs| Ok(Predictions::new(vec![0.0; inputs.len()])));
    let selector = ModelSelector::new(MeanSquaredError).candidates(vec![idle; 100]);
    let each = time(&selector, &linear_data(100, 5)?, 501)? / 500.0;
    println!("100 idle models, 5 folds, 100 rows: {:.2} µs per candidate and fold", 1e6 * each);

    for columns in [10, 100] {
        let selector = ModelSelector::new(MeanSquaredError).cross_validator(LeaveOneOut).candidates(Ridge::path());
        let seconds = time(&selector, &linear_data(100_000, columns)?, 3)?;
        println!("Ridge::path, scaled, leave-one-out, 100,000 × {columns}: {seconds:.2} s");
    }

    for rows in [10_000, 1_000_000] {
        let selection =
            ModelSelector::new(MeanSquaredError).candidates(Lasso::path()).select(&linear_data(rows, 10)?)?;
        let start = Instant::now();
        let lines = selection.to_string().lines().count();
        println!("Printing {lines} lines on 100 candidates and {rows} rows: {:.3} s", start.elapsed().as_secs_f64());
    }
    Ok(())
}
