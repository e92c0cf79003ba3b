//! One payment in a hundred is a fraud. Where should the alarm go off?
//!
//! `cargo run --release --example rare_positives`

use heldout::metric::{Constrained, CostMatrix, Precision, Recall};
use heldout::model::{Threshold, Thresholds};
use heldout::ndarray::{Array2, array};
use heldout::prelude::*;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

/// Made-up payments, in which frauds lie a little higher on each of four bell-shaped features.
fn payments() -> heldout::Result<Dataset<Classification, &'static str>> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let is_fraud = |row: usize| row.is_multiple_of(100);
    let x = Array2::from_shape_fn((50_000, 4), |(row, _)| {
        (0..12).map(|_| random.random::<f64>()).sum::<f64>() + if is_fraud(row) { 1.6 } else { 0.0 }
    });
    Dataset::classification(x, (0..50_000).map(|row| if is_fraud(row) { "fraud" } else { "honest" }))
}

fn main() -> heldout::Result<()> {
    let (development, test) = payments()?.hold_out(Holdout::fraction(0.2))?;
    let model = Logistic::new(1e-5);
    let (precision, recall) = (Precision::of("fraud"), Recall::of("fraud"));
    // All 135 thresholds are scored from one fit per fold.
    let thresholds = Thresholds::of_model(model, "fraud");

    let sure_alarms = Constrained::new(recall.clone(), precision.clone(), 0.9);
    let selection = ModelSelector::new(sure_alarms).candidates(thresholds.clone()).select(&development)?;
    let best = selection.best();
    println!("If 9 alarms in 10 must be right: {}", best.name());
    println!("It finds {:.0}% of the frauds in the validation rows.\n", 100.0 * best.validation_score());

    let cost = CostMatrix::new(["fraud", "honest"], array![[0.0, 50.0], [1.0, 0.0]])?;
    let selection = ModelSelector::new(cost)
        .report(recall)
        .report(precision)
        .candidates(thresholds)
        .baseline(Threshold::new(model, "fraud", 0.5))
        .select(&development)?;
    println!("If a missed fraud costs as much as 50 false alarms: {}\n", selection.best().name());
    println!("{}", test.evaluate(&selection)?);
    Ok(())
}
