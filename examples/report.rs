//! Draws the choice among ten polynomials for house prices, and writes the whole result as a web page.
//!
//! `cargo run --release --features plot --example report -- FOLDER`

use std::path::PathBuf;

use heldout::plot::{Page, Plot};
use heldout::prelude::*;

fn main() -> heldout::Result<()> {
    let folder = std::env::args_os().nth(1).map(PathBuf::from).unwrap_or_default();
    let (picture, page) = (folder.join("house_prices.svg"), folder.join("house_prices.html"));

    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/data/windsor_houses.csv");
    let (houses, summary) = Csv::open(file)?.keep(["lotsize"]).regression("price")?;
    let (selection, test) = ModelSelector::new(RootMeanSquaredError)
        .cross_validator(KFold::new(10))
        .candidates(Polynomial::degrees(1..=10))
        .run(houses)?;

    Plot::validation_curve(&selection.validation_curves()[0])
        .with_title("House prices from lot size: error against degree")
        .with_y_label("RMSE, in dollars")
        .save(&picture)?;

    Page::of_report(&test.evaluate(&selection)?)
        .with_title("House prices in Windsor")
        .with_source(&summary)
        .with_plot(Plot::learning_curve(&selection.learning_curve(8)?))
        .save(&page)?;

    println!("Wrote {} and {}.", picture.display(), page.display());
    Ok(())
}
