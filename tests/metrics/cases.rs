//! Small inputs whose answers were worked out by hand.

use heldout::Result;
use heldout::metric::*;
use heldout::ndarray::array;
use heldout::prelude::*;

use crate::common::column;
use crate::metrics::catalogue::{assert_close, message};

#[test]
fn each_rate_follows_its_formula_for_the_named_class() -> Result<()> {
    let outcomes = Truth::labels([4, 4, 4, 4, 2, 2, 2, 2, 2, 2]).predicted([4, 4, 4, 2, 4, 4, 2, 2, 2, 2])?;
    let expected: [(&dyn Metric<Classification>, f64); 10] = [
        (&Precision::of(4), 3.0 / 5.0),
        (&Recall::of(4), 3.0 / 4.0),
        (&Specificity::of(4), 2.0 / 3.0),
        (&FScore::of(4), 2.0 / 3.0),
        (&FScore::of(4).beta(2.0), 5.0 / 7.0),
        (&NegativePredictiveValue::of(4), 4.0 / 5.0),
        (&FalsePositiveRate::of(4), 1.0 / 3.0),
        (&FalseNegativeRate::of(4), 1.0 / 4.0),
        (&Jaccard::of(4), 1.0 / 2.0),
        (&Precision::of(2), 4.0 / 5.0),
    ];
    for (metric, value) in expected {
        assert_close(metric.score(&outcomes)?, value, &metric.name());
    }
    let matrix = ConfusionMatrix::new(&outcomes)?;
    assert_eq!((matrix.true_positives(4)?, matrix.false_negatives(4)?), (3.0, 1.0));
    assert_eq!((matrix.false_positives(4)?, matrix.true_negatives(4)?), (2.0, 4.0));
    Ok(())
}

#[test]
fn macro_f1_is_the_mean_of_each_classs_f1() -> Result<()> {
    let outcomes = Truth::labels([0, 0, 0, 0, 1, 1, 2]).predicted([0, 1, 1, 1, 1, 1, 2])?;
    assert_close(Precision::macro_average().score(&outcomes)?, 4.0 / 5.0, "precision");
    assert_close(Recall::macro_average().score(&outcomes)?, 3.0 / 4.0, "recall");
    assert_close(FScore::macro_average().score(&outcomes)?, 23.0 / 35.0, "F1");
    Ok(())
}

#[test]
fn a_class_that_never_occurs_is_left_out_of_averages() -> Result<()> {
    let outcomes = Truth::labels([0, 0, 2]).with_classes([0, 1, 2])?.predicted([0, 2, 2])?;
    assert_eq!((Recall::macro_average().score(&outcomes)?, BalancedAccuracy.score(&outcomes)?), (0.75, 0.75));
    Ok(())
}

#[test]
fn r_squared_punishes_bias_and_loses_no_digits_far_from_zero() -> Result<()> {
    assert_eq!(RSquared.score(&Truth::values(&[1.0, 2.0, 3.0]).predicted(&[13.0, 12.0, 11.0])?)?, -153.0);
    let shifted = |values: [f64; 3]| values.map(|value| 1.7e9 + value).repeat(1001);
    let (truth, predicted) = (shifted([1.0, 2.0, 3.0]), shifted([13.0, 12.0, 11.0]));
    assert_close(RSquared.score(&Truth::values(&truth).predicted(&predicted)?)?, -153.0, "R²");
    Ok(())
}

#[test]
fn auc_counts_ties_as_half_on_any_scale() -> Result<()> {
    for scale in [1.0, 1e-300, 1e300] {
        let scores = [0.2, 0.5, 0.5, 0.5, 0.9].map(|score| score * scale);
        assert_eq!(RocAuc::of(1).score(&Truth::labels([0, 1, 0, 1, 1]).scores_of(1, &scores)?)?, 5.0 / 6.0);
    }
    Ok(())
}

#[test]
fn precision_without_a_positive_prediction_is_undefined_unless_substituted() -> Result<()> {
    let outcomes = Truth::labels([1, 0, 0]).predicted([0, 0, 0])?;
    assert_eq!(
        message(Precision::of(1).score(&outcomes)),
        "precision of 1 is undefined: no row is predicted as \"1\"; `if_undefined` sets a substitute"
    );
    assert!(Precision::macro_average().score(&outcomes).is_err());
    assert_eq!((Recall::of(1).score(&outcomes)?, FScore::of(1).score(&outcomes)?), (0.0, 0.0));
    assert_eq!(Precision::of(1).if_undefined(0.25).score(&outcomes)?, 0.25);
    assert!(message(MatthewsCorrelation.score(&outcomes)).ends_with("every row has the same predicted class"));
    Ok(())
}

#[test]
fn rounded_weights_do_not_hide_an_empty_denominator() -> Result<()> {
    let outcomes = Truth::labels([0, 1, 2, 0]).with_weights(&[0.1, 0.2, 0.3, 0.7])?.predicted([1, 1, 1, 1])?;
    assert!(message(NegativePredictiveValue::of(1).score(&outcomes)).contains("every row is predicted as \"1\""));
    assert_eq!(Specificity::of(1).score(&outcomes)?, 0.0);
    Ok(())
}

#[test]
fn r_squared_of_a_constant_truth_is_undefined() -> Result<()> {
    for rows in [3, 100_000] {
        let (truth, predicted) = (vec![0.1; rows], vec![0.2; rows]);
        let outcomes = Truth::values(&truth).predicted(&predicted)?;
        assert_eq!(message(RSquared.score(&outcomes)), "R² is undefined: the truth is the same in every row");
        assert!(ExplainedVariance.score(&outcomes).is_err());
    }
    let outcomes = Truth::values(&[5.0, 0.1, 0.1]).with_weights(&[0.0, 0.3, 0.7])?.predicted(&[0.0; 3])?;
    assert!(RSquared.score(&outcomes).is_err());
    Ok(())
}

#[test]
fn mape_names_a_zero_target_unless_it_has_no_weight() -> Result<()> {
    let truth = Truth::values(&[2.0, 0.0]);
    assert_eq!(
        message(MeanAbsolutePercentageError.score(&truth.clone().predicted(&[1.0, 1.0])?)),
        "MAPE is undefined on row 1, whose truth is 0 and prediction 1; it divides by the truth, which must not be zero"
    );
    assert_eq!(MeanAbsolutePercentageError.score(&truth.with_weights(&[1.0, 0.0])?.predicted(&[1.0, 1.0])?)?, 0.5);
    Ok(())
}

#[test]
fn symmetric_mape_counts_two_zeros_as_no_error() -> Result<()> {
    let outcomes = Truth::values(&[0.0, 0.0, 3.0]).predicted(&[0.0, 5.0, 1.0])?;
    assert_eq!(SymmetricMeanAbsolutePercentageError.score(&outcomes)?, (0.0 + 2.0 + 1.0) / 3.0);
    Ok(())
}

#[test]
fn log_loss_clips_only_on_request() -> Result<()> {
    let tiny = Truth::labels([1, 0]).probabilities_of(1, &[1e-30, 0.0])?;
    assert!((LogLoss.score(&tiny)? - 34.538776395).abs() < 1e-9);
    let certain = Truth::labels([1, 0]).probabilities_of(1, &[0.0, 0.0])?;
    assert_eq!(LogLoss.score(&certain)?, f64::INFINITY);
    assert_close(LogLoss::clipped(0.1).score(&certain)?, -(0.09_f64.ln()) / 2.0, "clipped");
    Ok(())
}

#[test]
fn probability_columns_never_shift_when_training_lacks_a_class() -> Result<()> {
    let data = Dataset::classification(column(&[0.0; 5]), [0, 0, 2, 2, 1])?;
    let out_of_fold = cross_validate(Constant, &data, LeaveOneOut, BrierScore)?.out_of_fold()?;
    assert_eq!(out_of_fold.probabilities.unwrap().row(4), array![0.5, 0.0, 0.5]);
    Ok(())
}

#[test]
fn weights_reach_the_score_from_every_entry_point() -> Result<()> {
    assert_eq!(
        MeanSquaredError.score(&Truth::values(&[0.0, 10.0]).with_weights(&[9.0, 1.0])?.predicted(&[1.0; 2])?)?,
        9.0
    );
    let copies = |x: f64, count: usize| {
        let features = (0..2 * count).map(|row| x + row as f64).collect::<Vec<_>>();
        Dataset::regression(column(&features), [0.0, 10.0].repeat(count))?.with_weights([9.0, 1.0].repeat(count))
    };
    let (data, folds) = (copies(0.0, 2)?, || Predefined::new(vec![0, 0, 1, 1]));
    assert_close(cross_validate(Constant, &data, folds(), MeanSquaredError)?.validation_score(), 9.0, "cross_validate");
    let selection = ModelSelector::new(MeanSquaredError).cross_validator(folds()).candidate(Constant).select(&data)?;
    assert_close(selection.best().validation_score(), 9.0, "validation");
    assert_close(selection.best().training_score().unwrap(), 9.0, "training");
    assert_close(TestSet::seal(copies(10.0, 1)?).evaluate(&selection)?.score(), 9.0, "test");
    Ok(())
}

#[test]
fn costs_follow_the_listed_order_of_the_classes() -> Result<()> {
    let cost = CostMatrix::new(["z", "a"], array![[-1.0, 50.0], [2.0, 0.0]])?;
    let outcomes =
        Truth::labels(["z", "z", "a", "a"]).with_weights(&[1.0, 2.0, 3.0, 4.0])?.predicted(["z", "a", "z", "a"])?;
    assert_eq!(cost.score(&outcomes)?, (-1.0 + 100.0 + 6.0) / 10.0);
    assert_ne!(cost.name(), CostMatrix::new(["a", "z"], array![[-1.0, 50.0], [2.0, 0.0]])?.name());
    Ok(())
}

#[test]
fn listed_classes_order_the_columns_and_the_distances() -> Result<()> {
    let truth = || Truth::labels(["low", "mid", "high"]).with_classes(["low", "mid", "high"]);
    assert_eq!(Accuracy.score(&truth()?.scores(&heldout::ndarray::Array2::<f32>::eye(3))?)?, 1.0);
    // The mean distance is 1/3. By chance it is 1, the mean distance of the classes from either end.
    assert_close(CohensKappa::Linear.score(&truth()?.predicted(["low", "high", "high"])?)?, 2.0 / 3.0, "kappa");
    Ok(())
}

#[test]
fn equal_weights_leave_the_median_between_the_middle_errors() -> Result<()> {
    for rows in [10, 1000, 100_000] {
        let (truth, zeros, weights): (Vec<f64>, _, _) =
            ((1..=rows).map(f64::from).collect(), vec![0.0; rows as usize], vec![0.1; rows as usize]);
        let middle = f64::from(rows + 1) / 2.0;
        assert_eq!(MedianAbsoluteError.score(&Truth::values(&truth).predicted(&zeros)?)?, middle);
        assert_eq!(
            MedianAbsoluteError.score(&Truth::values(&truth).with_weights(&weights)?.predicted(&zeros)?)?,
            middle
        );
    }
    Ok(())
}
