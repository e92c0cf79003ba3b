//! Files of format 1, with what their models predicted before they were saved. They must never be regenerated.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use approx::assert_relative_eq;
use serde::Deserialize;

use crate::saving::zoo::*;

#[derive(Deserialize)]
struct Expected {
    /// Empty for regression.
    labels: Vec<String>,
    /// Predictions, or rows × classes of probabilities.
    numbers: Vec<f64>,
}

fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/model_v1").join(name)
}

#[test]
fn files_of_format_1_predict_what_they_did_when_saved() {
    let stored = std::fs::read(sample("predictions.json")).unwrap();
    let expected: BTreeMap<String, Expected> = serde_json::from_slice(&stored).unwrap();
    assert_eq!(expected.len(), 15);
    let csv = penguins(29);
    for (name, Expected { labels, numbers }) in expected {
        let path = sample(&format!("{name}.model"));
        let found = if labels.is_empty() {
            Regressor::load(path).unwrap().predict_csv(&csv).unwrap().to_vec()
        } else {
            let model = Classifier::load(path).unwrap();
            assert_eq!(model.predict_csv(&csv).unwrap().to_vec(), labels, "{name}");
            model.predict_probabilities(&model.schema().encode_csv(&csv).unwrap()).unwrap().into_iter().collect()
        };
        // Processors differ in the order and fusing of sums.
        assert_relative_eq!(found[..], numbers[..], epsilon = 0.0, max_relative = 1e-12);
    }
}
