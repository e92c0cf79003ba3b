//! Ranks smartcore's random forest, linfa's SVM and logistic regression, and this crate's models on the same folds.
//!
//! ```sh
//! cargo run --release --features linfa,smartcore --example other_libraries
//! ```

use heldout::model::Adapter;
use heldout::prelude::*;
use linfa_logistic::LogisticRegression;
use linfa_svm::Svm;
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
    let svm = Adapter::linfa_binary_classifier("linfa SVM", Svm::<_, bool>::params().gaussian_kernel(30.0));

    let (selection, test) = ModelSelector::new(Accuracy)
        .candidates(Vec::from(forests))
        // linfa's models do not standardise their features, so each fold does it first.
        .candidate(Pipeline::new().step(Scale::standard()).then(svm))
        .candidate(Pipeline::new().step(Scale::standard()).then(logistic))
        .candidate(Logistic::new(0.01))
        .candidate(Knn::new(5))
        .run(data)?;
    println!("{selection}\n\n{}", test.evaluate(&selection)?);
    Ok(())
}
