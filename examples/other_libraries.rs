//! Ranks smartcore's random forest, linfa's tree and logistic regression, and this crate's models on the same folds.
//!
//! ```sh
//! cargo run --release --features linfa,smartcore --example other_libraries
//! ```

use heldout::model::Adapter;
use heldout::prelude::*;
use linfa_logistic::LogisticRegression;
use linfa_trees::DecisionTree;
use smartcore::ensemble::random_forest_classifier::{RandomForestClassifier, RandomForestClassifierParameters};

fn main() -> heldout::Result<()> {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/data/breast_cancer.csv");
    let (data, _) = Csv::open(file)?.classification("target")?;

    let forests = [10, 100].map(|trees| {
        let parameters = RandomForestClassifierParameters::default().with_n_trees(trees);
        let description = Description::new("smartcore forest").with("trees", trees);
        Adapter::smartcore_classifier(description, RandomForestClassifier::fit, parameters)
    });
    let logistic = Adapter::linfa_classifier("linfa logistic", LogisticRegression::default());

    let (selection, test) = ModelSelector::new(Accuracy)
        .candidates(Vec::from(forests))
        .candidate(Adapter::linfa_classifier("linfa tree", DecisionTree::params().max_depth(Some(3))))
        // linfa's logistic regression does not standardise its features, so each fold does it first.
        .candidate(Pipeline::new().step(Scale::standard()).then(logistic))
        .candidate(Logistic::new(0.01))
        .candidate(Knn::new(5))
        .run(data)?;
    println!("{selection}\n\n{}", test.evaluate(&selection)?);
    Ok(())
}
