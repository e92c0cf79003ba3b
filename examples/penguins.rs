//! Which kind of model tells penguin species apart? The file has text columns and gaps.
//!
//! `cargo run --release --example penguins`

use heldout::metric::BrierScore;
use heldout::model::TopFeatures;
use heldout::prelude::*;

fn main() -> heldout::Result<()> {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/data/penguins.csv");
    let (penguins, summary) = Csv::open(file)?.drop(["year"]).classification("species")?;
    println!("{summary}\n");

    // Gaps are filled and text is encoded inside each fold, unasked. A pipeline is for doing something else.
    let three_features = Pipeline::new().step(Impute::mean()).step(OneHot::new()).step(TopFeatures::new(3));
    let (selection, test) = ModelSelector::new(BrierScore)
        .report(Accuracy)
        .candidates(Logistic::penalties([0.1, 0.01, 0.001]))
        .candidates(Knn::neighbors([1, 5, 15]))
        .candidates(Tree::depths([2, 4]))
        .candidates(three_features.then(Logistic::penalties([0.01, 0.001])))
        .run(penguins)?;
    println!("{selection}\n");

    let columns: Vec<&str> = selection.model().transformed_columns().iter().map(|column| column.name()).collect();
    println!("The winner reads {}.\n", columns.join(", "));

    println!("{}", test.evaluate(&selection)?);
    Ok(())
}
