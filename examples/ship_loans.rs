//! Which loans will default? From a file to a saved, checked model that weighs the two mistakes by their cost.
//!
//! `cargo run --release --features plot,serde --example ship_loans -- FOLDER`

use heldout::{metric::CostMatrix, model::FittedModel, ndarray::array, plot::Page, prelude::*};

fn main() -> heldout::Result<()> {
    let folder = std::env::args_os().nth(1).map_or_else(std::env::temp_dir, Into::into);
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/data/loans.csv");
    let (loans, summary) = Csv::open(file)?.classification("outcome")?;

    // A default that was missed costs as much as five good loans that were refused.
    let cost = CostMatrix::new(["default", "repaid"], array![[0.0, 5.0], [1.0, 0.0]])?.named("cost per loan");
    let (selection, test) = ModelSelector::new(LogLoss).auto().run(loans)?;
    let selection = selection.calibrated()?.with_threshold("default", cost)?;

    // The test judges all that ships, with its calibration and threshold.
    let report = test.evaluate(&selection)?;
    println!("{report}\n");
    let page = Page::of_report(&report).with_title("Loan defaults").with_text("The loans are made up.");
    page.with_source(&summary).save(folder.join("loans.html"))?;
    selection.model().save(folder.join("loans.model"))?;

    // Later, in another program. The test rows stand in for next month's loans.
    let model = FittedModel::<Classification, String>::load(folder.join("loans.model"))?;
    println!("{}", model.check_dataset(report.rows())?);
    Ok(())
}
