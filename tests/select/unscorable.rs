//! Test sets that cannot give a score, whatever the winner predicts.

use heldout::data::Task;
use heldout::metric::{MeanAbsolutePercentageError, MeanSquaredLogError, Metric, PoissonDeviance, RSquared, RocAuc};
use heldout::model::FnModel;
use heldout::ndarray::Array2;
use heldout::prelude::*;
use heldout::test_set::EvaluateError;

fn values(y: &[f64]) -> Dataset<Regression> {
    Dataset::regression(Array2::<f64>::zeros((y.len(), 1)), y).unwrap()
}

fn labels(y: &str) -> Dataset<Classification, char> {
    Dataset::classification(Array2::<f64>::zeros((y.len(), 1)), y.chars()).unwrap()
}

fn counts() -> Dataset<Regression> {
    values(&Vec::from_iter((1..=20).map(f64::from)))
}

/// The message, and the set that came back.
#[track_caller]
fn refusal<T: Task, L>(test: TestSet<T>, selection: &Selection<'_, T, L>) -> (String, TestSet<T>) {
    match test.evaluate(selection) {
        Err(EvaluateError::Refused { cause, test }) => (cause.to_string(), test),
        other => panic!("not refused: {other:?}"),
    }
}

fn of_counts(metric: impl Metric<Regression> + Send + Sync + 'static) -> Selection<'static, Regression> {
    ModelSelector::new(metric).candidate(Constant).select(&counts()).unwrap()
}

#[test]
fn targets_that_leave_the_metric_undefined_do_not_spend_the_set() -> heldout::Result<()> {
    let (message, test) = refusal(TestSet::seal(values(&[12.5, 12.5])), &of_counts(RSquared));
    assert!(message.contains("the truth is the same in every row"), "{message}");
    assert_eq!(test.evaluate(&of_counts(MeanSquaredError))?.score(), 4.0);

    let (message, _) = refusal(TestSet::seal(values(&[3.0, 0.0])), &of_counts(MeanAbsolutePercentageError));
    assert!(message.contains("row 21"), "{message}");
    let (message, _) = refusal(TestSet::seal(values(&[-77.0, 3.0])), &of_counts(MeanSquaredLogError));
    assert!(message.contains("row 20") && !message.contains("77"), "{message}");

    let selection = ModelSelector::new(RocAuc::of('b')).candidate(Constant).select(&labels(&"ab".repeat(10)))?;
    let _ = refusal(TestSet::seal(labels("aaa")), &selection);
    assert_eq!(TestSet::seal(labels("aab")).evaluate(&selection)?.score(), 0.5);
    Ok(())
}

#[test]
fn rows_of_no_weight_do_not_make_a_metric_defined() -> heldout::Result<()> {
    let selection = ModelSelector::new(RSquared).candidate(Constant).select(&counts().with_weights(vec![1.0; 20])?)?;
    let _ = refusal(TestSet::seal(values(&[1.0, 1.0, 2.0]).with_weights(vec![1.0, 2.0, 0.0])?), &selection);
    Ok(())
}

#[test]
fn a_metric_that_is_undefined_only_for_exact_predictions_opens() -> heldout::Result<()> {
    // The deviance of a count of zero is twice the predicted mean, which is 10.5.
    let score = TestSet::seal(values(&[0.0, 0.0])).evaluate(&of_counts(PoissonDeviance))?.score();
    approx::assert_relative_eq!(score, 21.0, max_relative = 1e-14);
    Ok(())
}

#[test]
fn a_class_that_first_appears_in_the_test_set_needs_a_model_that_gives_it_a_chance() -> heldout::Result<()> {
    let data = labels(&format!("{}abc", "ab".repeat(15))).with_times(0..33)?;
    let (development, test) = data.hold_out(Holdout::rows(3))?;
    let (message, test) = refusal(test, &ModelSelector::new(LogLoss).candidate(Constant).select(&development)?);
    assert!(message.contains("infinite, since no development row has the class \"c\""), "{message}");

    let even =
        |(): &(), inputs: &Inputs| Ok(Predictions::from_probabilities(Array2::from_elem((inputs.len(), 3), 1.0 / 3.0)));
    let selector = ModelSelector::new(LogLoss).candidate(FnModel::classification("Even", |_| Ok(()), even));
    let score = test.evaluate(&selector.select(&development)?)?.score();
    approx::assert_relative_eq!(score, 3_f64.ln(), max_relative = 1e-14);
    Ok(())
}
