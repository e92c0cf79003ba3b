//! The answers stored by `tests/fixtures/metrics.py`.

use heldout::Result;
use heldout::data::Task;
use heldout::metric::*;
use heldout::ndarray::Array2;
use heldout::prelude::Classification;
use serde_json::Value;

use crate::metrics::catalogue::{assert_all_close, assert_close, classification_metrics, regression_metrics};

fn cases(task: &str) -> Vec<Value> {
    let stored: Value = serde_json::from_str(include_str!("../fixtures/metrics.json")).unwrap();
    let cases = stored[task].as_array().unwrap().clone();
    assert!(cases.len() >= 5);
    cases
}

fn numbers(list: &Value) -> Vec<f64> {
    list.as_array().into_iter().flatten().map(|number| number.as_f64().unwrap()).collect()
}

fn weighted<'a, T: Task, L>(truth: Truth<'a, T, L>, weights: &'a [f64]) -> Result<Truth<'a, T, L>> {
    if weights.is_empty() { Ok(truth) } else { truth.with_weights(weights) }
}

fn check_answers<T: Task>(
    case: &Value,
    metrics: &[Box<dyn Metric<T> + Sync>],
    outcomes: &Outcomes<'_, T>,
) -> Result<()> {
    for (name, answer) in case["answers"].as_object().unwrap() {
        let metric = metrics.iter().find(|metric| metric.name() == *name).unwrap_or_else(|| panic!("no metric {name}"));
        assert_close(metric.score(outcomes)?, answer.as_f64().unwrap(), &format!("{name} on {}", case["kind"]));
    }
    Ok(())
}

fn on_classification_cases(check: impl Fn(&Value, &Outcomes<'_, Classification>) -> Result<()>) -> Result<()> {
    cases("classification").iter().try_for_each(|case| {
        let [truth, weights, cells] = ["truth", "weights", "probabilities"].map(|key| numbers(&case[key]));
        let probabilities = Array2::from_shape_vec((truth.len(), cells.len() / truth.len()), cells).unwrap();
        let labels = Truth::labels(truth.iter().map(|&label| label as u8));
        check(case, &weighted(labels, &weights)?.probabilities(&probabilities)?)
    })
}

#[test]
fn regression_metrics_match() -> Result<()> {
    cases("regression").iter().try_for_each(|case| {
        let [truth, predicted, weights] = ["truth", "predicted", "weights"].map(|key| numbers(&case[key]));
        check_answers(case, &regression_metrics(), &weighted(Truth::values(&truth), &weights)?.predicted(&predicted)?)
    })
}

#[test]
fn classification_metrics_match() -> Result<()> {
    on_classification_cases(|case, outcomes| {
        check_answers(case, &classification_metrics(outcomes.classes().len()), outcomes)
    })
}

#[test]
fn curves_match() -> Result<()> {
    on_classification_cases(|case, outcomes| {
        let check = |found: &[f64], key: &str| {
            assert_all_close(found, &numbers(&case["lists"][key]), &format!("{key} on {}", case["kind"]));
        };
        let (roc, precision_recall) = (RocCurve::new(outcomes, 1)?, PrecisionRecallCurve::new(outcomes, 1)?);
        check(&roc.thresholds()[1..], "thresholds");
        check(roc.false_positive_rates(), "false positive rates");
        check(roc.true_positive_rates(), "true positive rates");
        check(precision_recall.thresholds(), "thresholds");
        check(precision_recall.precisions(), "precisions");
        check(precision_recall.recalls(), "recalls");
        assert_close(roc.area(), case["answers"]["ROC AUC of 1"].as_f64().unwrap(), "area");
        assert_close(precision_recall.area(), case["answers"]["average precision of 1"].as_f64().unwrap(), "area");
        // scikit-learn's calibration curve takes no weights.
        if outcomes.weights().is_none() {
            for (bins, strategy) in [(Bins::Uniform(8), "uniform"), (Bins::Quantile(8), "quantile")] {
                let curve = CalibrationCurve::new(outcomes, 1, bins)?;
                check(curve.mean_probabilities(), &format!("{strategy} means"));
                check(curve.observed_shares(), &format!("{strategy} shares"));
            }
        }
        Ok(())
    })
}

#[test]
fn confusion_matrices_match() -> Result<()> {
    on_classification_cases(|case, outcomes| {
        let check = |matrix: &ConfusionMatrix, key: &str| {
            assert_all_close(matrix.cells().as_slice().unwrap(), &numbers(&case["lists"][key]), key);
        };
        let matrix = ConfusionMatrix::new(outcomes)?;
        check(&matrix, "confusion");
        check(&matrix.normalised(Share::OfTruth), "confusion true");
        check(&matrix.normalised(Share::OfPredicted), "confusion pred");
        check(&matrix.normalised(Share::OfAll), "confusion all");
        Ok(())
    })
}
