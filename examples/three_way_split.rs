//! The simplest honest recipe: train on 60% of the houses, choose on 20%, and test once on the last 20%.
//!
//! `cargo run --release --example three_way_split`

use heldout::model::{FittedLinear, GradientDescent};
use heldout::prelude::*;

fn main() -> heldout::Result<()> {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/data/windsor_houses.csv");
    let (houses, _summary) = Csv::open(file)?.keep(["lotsize"]).regression("price")?;

    let (development, test) = houses.hold_out(Holdout::fraction(0.2))?;
    let selection = ModelSelector::new(RootMeanSquaredError)
        .cross_validator(Holdout::fraction(0.25)) // a quarter of the remaining 80%
        .candidates(Polynomial::degrees(1..=10).solver(GradientDescent::new()))
        .keep_fitted()
        .select(&development)?;

    let (best, tied) = (selection.best(), selection.tied_with_best()?);
    let mut by_degree: Vec<_> = selection.ranking().iter().collect();
    by_degree.sort_by_key(|row| row.position());
    println!("degree  training  validation");
    for (row, degree) in by_degree.iter().zip(1..) {
        let note = match tied.iter().any(|other| other.position() == row.position()) {
            _ if row.position() == best.position() => "  best",
            true => "  cannot be told from the best",
            false => "",
        };
        let training = row.training_score().expect("training scores are on by default");
        println!("{degree:6}  {training:8.0}  {:10.0}{note}", row.validation_score());
    }
    println!(
        "\nTraining error can only fall as the degree grows. Validation error is least at degree {}: past it, the two part.",
        best.position() + 1
    );
    println!(
        "Near-ties are normal. These errors come from {} houses, and another draw of them could reorder the top.",
        best.out_of_fold()?.ids.len()
    );

    if let Some([first, .., last]) = selection.model().downcast_ref::<FittedLinear>().map(FittedLinear::loss_history) {
        println!("Gradient descent took the winner's training RMSE from {:.0} to {:.0}.", first.sqrt(), last.sqrt());
    }
    println!("\n{}", test.evaluate(&selection)?);
    Ok(())
}
