use heldout::metric::LogLoss;
use heldout::prelude::*;
use heldout::test_set::TestVerdict::*;

use crate::common::column;
use crate::scenes::*;

#[test]
fn a_classifier_validated_at_one_mistake_in_ten_gets_each_verdict() {
    let cases = [(55, 500, Agrees), (125, 500, ClearlyWorse), (5, 500, ClearlyBetter), (1, 10, TooSmallToSay)];
    for (wrong, rows, verdict) in cases.into_iter().chain([(8, 10, ClearlyWorse), (0, 1, TooSmallToSay)]) {
        assert_eq!(classifier_on(with_mistakes(wrong, rows)).verdict().unwrap(), verdict, "{wrong} of {rows}");
    }
}

#[test]
fn a_loss_gets_each_verdict() {
    let cases = [(1.0, 500, Agrees), (2.0, 500, ClearlyWorse), (0.3, 500, ClearlyBetter), (1.0, 6, TooSmallToSay)];
    for (mse, rows, verdict) in cases {
        let test = estimates(&mut Draws::new("verdict", 0), rows, &[mse]).unwrap();
        assert_eq!(estimate_on(test).verdict().unwrap(), verdict, "MSE {mse} on {rows}");
    }
}

#[test]
fn one_mistake_does_not_refute_a_flawless_validation() {
    let report =
        report_on(ModelSelector::new(Accuracy).candidate(Column(0)), with_mistakes(0, 120), with_mistakes(1, 30));
    assert_ne!(report.verdict().unwrap(), ClearlyWorse);
}

#[test]
fn errors_of_rounding_are_no_gap() {
    let y: Vec<f64> = (1..=100).map(f64::from).collect();
    let data = |x: Vec<f64>| Dataset::regression(column(&x), y.clone()).unwrap();
    let selector = ModelSelector::new(MeanSquaredError).candidate(Column(0));
    let report = report_on(selector, data(y.clone()), data(y.iter().map(|y| y.next_up()).collect()));
    assert_eq!(report.verdict().unwrap(), Agrees);
}

#[test]
fn an_infinite_test_loss_is_clearly_worse() {
    let report =
        report_on(ModelSelector::new(LogLoss).candidate(Column(0)), with_mistakes(0, 50), with_mistakes(1, 50));
    assert_eq!(report.verdict().unwrap(), ClearlyWorse);
}
