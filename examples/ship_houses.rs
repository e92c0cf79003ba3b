//! What is this house worth? From a file to a saved, checked model that gives a range with each price.
//!
//! `cargo run --release --features plot,serde --example ship_houses -- FOLDER`

use heldout::{model::FittedModel, model::LogTarget, plot::Page, prelude::*};

fn main() -> heldout::Result<()> {
    let folder = std::env::args_os().nth(1).map_or_else(std::env::temp_dir, Into::into);
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/data/windsor_houses.csv");
    let (houses, summary) = Csv::open(file)?.regression("price")?;

    let selector = ModelSelector::new(RootMeanSquaredError).candidate(LogTarget::new(Ridge::new(0.01))).auto();
    let (selection, test) = selector.run(houses)?;
    let selection = selection.with_coverage(0.9)?;

    // The test judges the ranges too.
    let report = test.evaluate(&selection)?;
    println!("{report}\n");
    let page = Page::of_report(&report).with_title("House prices").with_text("Sales in Windsor, in Canadian dollars.");
    page.with_source(&summary).save(folder.join("houses.html"))?;
    selection.model().save(folder.join("houses.model"))?;

    // Later, in another program. The test rows stand in for next month's sales.
    let model = FittedModel::<Regression>::load(folder.join("houses.model"))?;
    let range = &model.predict_ranges(report.rows().x())?[0];
    println!("The first should fetch ${:.0} to ${:.0}.\n", range.start(), range.end());
    println!("{}", model.check_dataset(report.rows())?);
    Ok(())
}
