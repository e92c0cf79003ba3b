use heldout::metric::LogLoss;
use heldout::prelude::*;
use heldout::test_set::TestVerdict::*;

use crate::common::column;
use crate::stats::scenes::*;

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

#[test]
fn what_the_refit_gains_from_more_rows_is_not_clearly_better() -> heldout::Result<()> {
    // Least squares on 20 features has an MSE of about 1.5 after 60 rows, and of 1.01 after 2,000.
    let mut draws = Draws::new("refit", 0);
    let mut sample = |rows: usize| {
        let x = heldout::ndarray::Array2::from_shape_simple_fn((rows, 20), || draws.normal());
        let y = x.column(0).mapv(|x| 3.0 * x + draws.normal());
        Dataset::regression(x, y)
    };
    let few_train = heldout::split::Fold { training: (0..60).collect(), validation: (60..2000).collect() };
    let folds = heldout::split::Folds::from_iter([few_train]);
    let selector = ModelSelector::new(MeanSquaredError).cross_validator(folds).candidate(Linear::new());
    let report = report_on(selector, sample(2000)?, sample(2000)?);
    assert_eq!(report.verdict()?, Agrees);
    assert!(report.to_string().contains("it is better, by no more than noise and the refit explain"), "{report}");
    Ok(())
}
