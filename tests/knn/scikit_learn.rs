//! The answers that `tests/fixtures/knn.py` stored.

use approx::assert_relative_eq;
use heldout::data::Structure;
use heldout::ndarray::Axis;
use heldout::prelude::*;
use heldout::split::{Fold, Folds};
use serde_json::Value;

use crate::common::{Sheet, data_file};

struct EveryEighth;

impl CrossValidator for EveryEighth {
    fn folds(&self, rows: &Structure) -> heldout::Result<Folds> {
        let (validation, training): (Vec<_>, Vec<_>) = (0..rows.len()).partition(|row| row % 8 == 0);
        let fold = Fold { training: training.into(), validation: validation.into() };
        Ok(Folds::from_fn(1, move |_| fold.clone()))
    }
}

#[test]
fn predictions_and_probabilities_match_where_no_distance_ties() -> heldout::Result<()> {
    let cases: Vec<Value> = serde_json::from_str(include_str!("../fixtures/knn.json")).unwrap();
    assert_eq!(cases.len(), 12);
    for case in cases {
        let file = case["file"].as_str().unwrap();
        let sheet = Sheet::read(data_file(file));
        let (x, model) = (sheet.matrix_without(&["target"]), Knn::new(case["k"].as_u64().unwrap() as usize));
        let model = if case["scaled"] == true { model } else { model.unscaled() };
        let model = if case["weights"] == "distance" { model.distance_weighted() } else { model };
        let found = if file == "diabetes_raw.csv" {
            let data = Dataset::regression(x, sheet.numbers("target"))?;
            cross_validate(model, &data, EveryEighth, MeanSquaredError)?.out_of_fold()?.predicted.insert_axis(Axis(1))
        } else {
            let data = Dataset::classification(x, sheet.text("target"))?;
            cross_validate(model, &data, EveryEighth, Accuracy)?.out_of_fold()?.probabilities.unwrap()
        };
        let answers: Vec<Option<Vec<f64>>> = serde_json::from_value(case["answers"].clone()).unwrap();
        assert!(answers.len() == found.nrows() && answers.iter().flatten().count() > answers.len() / 2);
        for (found, expected) in found.rows().into_iter().zip(&answers) {
            if let Some(expected) = expected {
                assert_relative_eq!(found.as_slice().unwrap(), &expected[..], epsilon = 1e-11, max_relative = 1e-12);
            }
        }
    }
    Ok(())
}
