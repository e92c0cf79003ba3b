//! How many bikes will be rented next week? From a file to a saved, checked model that reads its own history.
//!
//! `cargo run --release --features plot,serde --example ship_bikes -- FOLDER`

use heldout::{data::Lags, data::TimeUnit, model::FittedModel, plot::Page, prelude::*};

fn main() -> heldout::Result<()> {
    let folder = std::env::args_os().nth(1).map_or_else(std::env::temp_dir, Into::into);
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/data/bike_rentals.csv");
    let (history, summary) = Csv::open(file)?.time("day", TimeUnit::Days).regression("rentals")?;

    // No feature reads a count that is less than a week old.
    let days = history.clone().with_lags(Lags::horizon(7).at([7, 14]).means([28]))?;
    let autumn = days.time_of("2024-09-01")?;
    let (development, test) = days.hold_out(Holdout::since(autumn))?;
    let selection = ModelSelector::new(MeanAbsoluteError).auto().select(&development)?.with_coverage(0.9)?;

    let report = test.evaluate(&selection)?;
    println!("{report}\n");
    let page = Page::of_report(&report).with_title("Bike rentals").with_text("The counts are made up.");
    page.with_source(&summary).save(folder.join("bikes.html"))?;
    selection.model().save(folder.join("bikes.model"))?;

    // Later, in another program. The test rows stand in for the months after shipping.
    let model = FittedModel::<Regression>::load(folder.join("bikes.model"))?;
    let next = Csv::from_reader("day,temperature,weather\n2025-01-06,3.5,clear\n".as_bytes())?;
    println!("Expect {:.0} rentals on 6 January.\n", model.forecast_source(&history, &next)?[0]);
    println!("{}", model.check_dataset(report.rows())?);
    Ok(())
}
