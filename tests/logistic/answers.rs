//! Agreement with scikit-learn, as stored by `tests/fixtures/logistic.py`, and with a published fit.

use approx::{assert_abs_diff_eq, assert_relative_eq};
use heldout::ndarray::{Axis, concatenate};
use heldout::prelude::*;
use serde_json::Value;

use crate::common::{Sheet, column, data_file, reference_file};

#[test]
fn coefficients_and_probabilities_match_scikit_learn() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("../fixtures/logistic.json")).unwrap();
    for case in &cases {
        let sheet = Sheet::read(data_file(case["file"].as_str().unwrap()));
        let is_cut = case["file"] == "diabetes_raw.csv";
        let labels = sheet.numbers("target").mapv(|y| if is_cut { (y / 100.0).min(2.0) as u8 } else { y as u8 });
        let mut data = Dataset::classification(sheet.matrix_without(&["target"]), labels).unwrap();
        if case["weighted"] == true {
            let weights: Vec<f64> = (0..data.len()).map(|row| 0.5 + (row % 7) as f64 / 3.0).collect();
            data = data.with_weights(weights).unwrap();
        }
        let model = Logistic::new(case["penalty"].as_f64().unwrap());
        let fitted = if case["scaled"] == true { model } else { model.unscaled() }.fit(&data.rows()).unwrap();
        let predictions = fitted.predict(&data.rows().inputs()).unwrap();
        let probabilities = predictions.probabilities().unwrap().outer_iter().step_by(25).flatten().copied().collect();
        let found: [(&str, Vec<f64>); 3] = [
            ("coefficients", fitted.coefficients().into_iter().collect()),
            ("intercepts", fitted.intercepts().to_vec()),
            ("every_25th_row", probabilities),
        ];
        for (name, found) in found {
            let expected: Vec<f64> = serde_json::from_value(case[name].clone()).unwrap();
            let largest = expected.iter().fold(0.0, |largest, value| value.abs().max(largest));
            assert_relative_eq!(found[..], expected[..], epsilon = 1e-8 * largest, max_relative = 1e-7);
        }
    }
}

/// Hastie, Tibshirani and Friedman, *The Elements of Statistical Learning*, table 4.2.
#[test]
#[ignore = "needs the reference data"]
fn heart_disease_coefficients_match_the_published_ones() {
    let sheet = Sheet::read(reference_file("SAheart.csv"));
    let history: Vec<f64> = sheet.text("famhist").iter().map(|cell| f64::from(cell == "Present")).collect();
    let x =
        concatenate![Axis(1), sheet.matrix(&["sbp", "tobacco", "ldl", "obesity", "alcohol", "age"]), column(&history)];
    let fitted = Logistic::new(0.0).fit(&Dataset::classification(x, sheet.text("chd")).unwrap().rows()).unwrap();
    let published = [0.0057607, 0.0795256, 0.1847793, -0.0345434, 0.0006065, 0.0425412, 0.9391855];
    assert_abs_diff_eq!(fitted.coefficients().row(0).to_vec()[..], published[..], epsilon = 1e-7);
    assert_abs_diff_eq!(fitted.intercepts()[0], -4.1295997, epsilon = 1e-7);
}
