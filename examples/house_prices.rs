//! How flexible should a model of house prices be? Ten polynomials compete, and the winner is tested once.
//!
//! `cargo run --example house_prices`

use heldout::ndarray::array;
use heldout::prelude::*;

fn main() -> heldout::Result<()> {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/data/windsor_houses.csv");
    let (houses, _summary) = Csv::open(file)?.keep(["lotsize"]).regression("price")?;

    // A higher degree always fits its training rows better. Only the validation rows can show when it has gone too far.
    let (selection, test) = ModelSelector::new(RootMeanSquaredError)
        .cross_validator(KFold::new(10))
        .candidates(Polynomial::degrees(1..=10))
        .run(houses)?;
    println!("{selection}\n");

    // The validation rows chose the winner, so their score flatters it. The test rows have had no say in anything.
    let report = test.evaluate(&selection)?;
    println!("{report}\n");

    let model = report.refit_on_all_rows()?;
    let plots = array![[3000.0], [6000.0], [9000.0]];
    for (plot, price) in plots.iter().zip(model.predict(&plots)?) {
        println!("A house on {plot} square feet should fetch about ${price:.0}.");
    }
    Ok(())
}
