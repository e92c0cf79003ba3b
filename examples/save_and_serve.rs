//! Chooses a model and saves it. A second process then loads it, and scores named records on several threads.
//!
//! `cargo run --release --features serde --example save_and_serve`

use std::error::Error;
use std::path::Path;
use std::process::Command;
use std::{env, thread};

use heldout::model::FittedModel;
use heldout::prelude::*;

/// Fields come in any order. The third record has a gap, and the last names an island that the data does not have.
const RECORDS: [[(&str, &str); 3]; 4] = [
    [("island", "Biscoe"), ("bill_length_mm", "47.5"), ("flipper_length_mm", "218")],
    [("flipper_length_mm", "196"), ("bill_length_mm", "50.2"), ("island", "Dream")],
    [("island", "Torgersen"), ("bill_length_mm", "38.1"), ("flipper_length_mm", "NA")],
    [("island", "Atlantis"), ("bill_length_mm", "40.0"), ("flipper_length_mm", "190")],
];

fn main() -> Result<(), Box<dyn Error>> {
    if let Some(path) = env::args_os().nth(1) {
        return Ok(serve(path.as_ref())?);
    }
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("penguins.model");
    train(&path)?;
    let server = Command::new(env::current_exe()?).arg(&path).status()?;
    if server.success() { Ok(()) } else { Err(format!("the second process ended with {server}").into()) }
}

fn train(path: &Path) -> heldout::Result<()> {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/data/penguins.csv");
    let (penguins, _) = Csv::open(file)?.keep(RECORDS[0].map(|(name, _)| name)).classification("species")?;
    let (selection, test) = ModelSelector::new(Accuracy)
        .candidates(Logistic::penalties([0.1, 0.01]))
        .candidates(Tree::depths([2, 4]))
        .run(penguins)?;
    let report = test.evaluate(&selection)?;
    println!("{}\n{}", selection.to_csv(), report.to_csv());
    report.refit_on_all_rows()?.save(path)
}

fn serve(path: &Path) -> heldout::Result<()> {
    let model = &FittedModel::<Classification, String>::load(path)?;
    println!("Loaded {}", model.description());
    thread::scope(|scope| {
        let workers = RECORDS.map(|record| scope.spawn(move || model.predict_record(record)));
        for (number, worker) in (1..).zip(workers) {
            match worker.join().expect("prediction does not panic") {
                Ok(species) => println!("record {number}: {species}"),
                Err(cause) => println!("record {number} is refused: {cause}"),
            }
        }
    });
    Ok(())
}
