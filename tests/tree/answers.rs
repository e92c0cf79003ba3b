//! Agreement with scikit-learn's trees, as stored by `tests/fixtures/tree.py`.

use approx::assert_relative_eq;
use heldout::data::Task;
use heldout::prelude::*;
use serde_json::Value;

use crate::common::{Sheet, data_file};

fn fit<T: Task, L>(case: &Value, mut data: Dataset<T, L>) -> Predictions<T> {
    if case["weighted"] == true {
        let weights: Vec<f64> = (0..data.len()).map(|row| 0.5 + (row % 7) as f64 / 3.0).collect();
        data = data.with_weights(weights).unwrap();
    }
    let tree = Tree::new()
        .max_depth(case["max_depth"].as_u64().unwrap_or(1000) as usize)
        .min_leaf_size(case["min_samples_leaf"].as_u64().unwrap_or(1) as usize)
        .penalty(case["ccp_alpha"].as_f64().unwrap_or(0.0));
    let fitted = if case["criterion"] == "entropy" { tree.entropy() } else { tree }.fit(&data.rows()).unwrap();
    assert_eq!(case["leaves"], fitted.leaves());
    fitted.predict(&data.rows().inputs()).unwrap()
}

#[test]
fn predictions_match_scikit_learn() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("../fixtures/tree.json")).unwrap();
    for case in &cases {
        let sheet = Sheet::read(data_file(case["file"].as_str().unwrap()));
        let x = sheet.matrix_without(&["target"]);
        let found: Vec<f64> = if case["file"] == "diabetes_raw.csv" {
            let predictions = fit(case, Dataset::regression(x, sheet.numbers("target")).unwrap());
            predictions.values().iter().step_by(5).copied().collect()
        } else {
            let predictions = fit(case, Dataset::classification(x, sheet.text("target")).unwrap());
            predictions.probabilities().unwrap().outer_iter().step_by(5).flatten().copied().collect()
        };
        let expected: Vec<f64> = serde_json::from_value(case["every_fifth_row"].clone()).unwrap();
        assert_relative_eq!(found[..], expected[..], max_relative = 1e-12);
    }
}
