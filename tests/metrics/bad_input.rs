use heldout::Result;
use heldout::metric::*;
use heldout::ndarray::array;
use heldout::prelude::Regression;

use crate::metrics::catalogue::message;

#[test]
fn arrays_that_do_not_match_are_refused() {
    let (values, labels) = (|| Truth::values(&[1.0, 2.0]), || Truth::labels([0, 1]));
    assert_eq!(message(values().predicted(&[1.0])), "got 1 predictions for 2 rows; give one for each");
    assert_eq!(message(labels().predicted([0])), "got 1 predictions for 2 rows; give one for each");
    assert_eq!(message(labels().scores_of(1, &[0.5])), "got 1 scores for 2 rows; give one for each");
    assert_eq!(
        message(labels().scores(&array![[0.5], [0.5]])),
        "got 1 columns of scores for 2 classes; give one for each"
    );
    assert_eq!(
        message(labels().flat_probabilities(&[0.5; 6])),
        "got 6 probabilities for 4 rows × classes; give one for each"
    );
    assert_eq!(message(Truth::labels([0; 0]).flat_probabilities(&[0.5])), "the data has no rows");
    assert_eq!(message(Truth::labels([0; 0]).predicted([])), "the data has no rows");
    assert!(message(Truth::labels([0, 1, 2]).probabilities_of(1, &[0.5; 3])).contains("2 classes, not 3"));
}

#[test]
fn invalid_numbers_name_their_row() {
    let (values, labels) = (|| Truth::values(&[1.0, 2.0]), || Truth::labels([0, 1]));
    assert!(message(Truth::values(&[1.0, f64::NAN]).predicted(&[1.0, 2.0])).starts_with("the target of row 1 is NaN"));
    assert!(message(values().predicted(&[1.0, f64::INFINITY])).ends_with("inf for row 1"));
    assert!(message(values().with_weights(&[1.0, -1.0])).starts_with("the weight of row 1 is -1"));
    assert!(message(labels().scores_of(1, &[0.5, f64::NAN])).ends_with("NaN for row 1"));
    assert!(
        message(labels().probabilities(&array![[0.5, 0.5], [0.9, 0.9]]))
            .starts_with("the probabilities of row 1 are [0.9, 0.9]")
    );
    assert!(message(labels().probabilities_of(1, &[0.5, 1.5])).starts_with("the probabilities of row 1"));
}

#[test]
fn labels_outside_the_listed_classes_are_refused() -> Result<()> {
    let truth = || Truth::labels(["a", "b"]);
    assert_eq!(message(truth().with_classes(["a"])), "there is no class \"b\"; the classes are \"a\"");
    assert!(message(truth().with_classes(["a", "b", "a"])).contains("given twice"));
    assert!(message(truth().with_classes(["a", "b"])?.predicted(["a", "c"])).starts_with("there is no class \"c\""));
    assert_eq!(truth().predicted(["A", "b"])?.classes(), ["A", "a", "b"]);
    Ok(())
}

#[test]
fn a_metric_says_what_the_outcomes_lack() -> Result<()> {
    let (predicted, scored) =
        (Truth::labels([0, 1]).predicted([0, 1])?, Truth::labels([0, 1]).scores_of(1, &[0.2, 0.7])?);
    assert!(message(RocAuc::of(1).score(&predicted)).contains("needs scores"));
    assert!(message(RocAuc::of(0).score(&scored)).contains("needs scores"));
    assert!(message(LogLoss.score(&scored)).contains("needs class probabilities"));
    for refusal in [
        message(Accuracy.score(&scored)),
        message(Recall::of(1).score(&scored)),
        message(ConfusionMatrix::new(&scored)),
    ] {
        assert!(refusal.contains("needs predicted classes"), "{refusal}");
    }
    let one_sided = Truth::labels([0, 1]).with_weights(&[0.0, 1.0])?.scores_of(1, &[0.2, 0.7])?;
    assert_eq!(message(RocAuc::of(1).score(&one_sided)), "ROC AUC of 1 is undefined: every row truly is \"1\"");
    Ok(())
}

#[test]
fn a_row_outside_a_metrics_domain_is_named() -> Result<()> {
    let outcomes = Truth::values(&[1.0, -2.0]).predicted(&[1.0, -3.0])?;
    let root = RowMetric::loss("root", |row: Outcome<Regression>| row.truth.sqrt());
    for metric in [&MeanSquaredLogError as &dyn Metric<Regression>, &PoissonDeviance, &GammaDeviance, &root] {
        assert!(message(metric.score(&outcomes)).contains("on row 1, whose truth is -2 and prediction -3"));
        assert_eq!(metric.row_losses(&outcomes), None);
    }
    assert_eq!(PoissonDeviance.score(&Truth::values(&[0.0]).predicted(&[1.5])?)?, 3.0);
    Ok(())
}

#[test]
fn parameters_out_of_range_are_refused() -> Result<()> {
    let (values, classes) =
        (Truth::values(&[1.0]).predicted(&[2.0])?, Truth::labels([0, 1]).probabilities_of(1, &[0.2, 0.7])?);
    assert_eq!(message(PinballLoss::new(1.5).score(&values)), "the quantile is 1.5; it must be from 0 to 1");
    assert_eq!(message(HuberLoss::new(f64::NAN).score(&values)), "delta is NaN; it must be positive");
    assert!(message(LogLoss::clipped(0.7).score(&classes)).starts_with("the clip is 0.7"));
    assert!(message(FScore::of(1).beta(0.0).score(&classes)).starts_with("beta is 0"));
    assert!(message(Recall::of(1).if_undefined(f64::NAN).score(&classes)).starts_with("the substitute is NaN"));
    assert!(message(CalibrationCurve::new(&classes, 1, Bins::Uniform(0))).starts_with("the number of bins is 0"));
    assert!(message(CostMatrix::new([0, 1], array![[0.0, 1.0]])).starts_with("got 1 rows of costs for 2 classes"));
    assert!(message(CostMatrix::new([0], array![[f64::NAN]])).starts_with("a cost is NaN"));
    assert!(message(CostMatrix::new([0], array![[0.0]])?.score(&classes)).ends_with("for class \"1\""));
    Ok(())
}

#[test]
fn only_the_confusion_matrix_limits_the_classes() -> Result<()> {
    let outcomes = Truth::labels(0..50_000).predicted(0..50_000)?;
    assert!(message(ConfusionMatrix::new(&outcomes)).contains("the limit is 10000"));
    assert_eq!((FScore::macro_average().score(&outcomes)?, CohensKappa::Quadratic.score(&outcomes)?), (1.0, 1.0));
    assert!(message(Recall::of(-1).score(&outcomes)).ends_with("\"19\" and 49980 more"));
    Ok(())
}

#[test]
fn endless_predictions_are_refused() {
    assert!(message(Truth::labels([0, 1]).predicted(std::iter::repeat(0))).starts_with("got far more predictions"));
}

#[test]
fn a_ratio_beyond_f64_does_not_make_a_deviance_small() -> Result<()> {
    assert_eq!(PoissonDeviance.score(&Truth::values(&[1e-200]).predicted(&[1e200])?)?, 2e200);
    assert_eq!(GammaDeviance.score(&Truth::values(&[1e200]).predicted(&[1e-200])?)?, f64::INFINITY);
    Ok(())
}
