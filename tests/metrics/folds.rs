//! How folds combine, and which folds are refused.

use heldout::Result;
use heldout::metric::*;
use heldout::model::FnModel;
use heldout::ndarray::{Array2, Axis};
use heldout::prelude::*;

use crate::common::column;
use crate::metrics::catalogue::{assert_close, message};

/// Takes the only feature as the probability of the second class.
fn echo() -> impl Model<Classification, Fitted: Send + Sync> + Send + Sync {
    FnModel::classification(
        "Echo",
        |_| Ok(()),
        |(), inputs| {
            let x = inputs.x()?.index_axis_move(Axis(1), 0);
            Ok(Predictions::from_probabilities(Array2::from(x.iter().map(|&p| [1.0 - p, p]).collect::<Vec<_>>())))
        },
    )
}

fn never_fitted() -> impl Model<Classification, Fitted: Send + Sync> + Send + Sync {
    FnModel::classification("Unfit", |_| -> Result<()> { panic!("fitted") }, |(), _| unreachable!())
}

fn echoed(
    truth: &[u8],
    chances: &[f64],
    folds: &[usize],
    metric: impl Metric<Classification> + Send + Sync,
) -> Result<f64> {
    let data = Dataset::classification(column(chances), truth.iter().copied())?;
    Ok(cross_validate(echo(), &data, Predefined::new(folds.to_vec()), metric)?.validation_score())
}

#[test]
fn leave_one_out_pools_before_the_root_and_the_ratio() -> Result<()> {
    let data = Dataset::regression(column(&[1.0, 2.0, 3.0, 4.0, 5.0]), vec![2.0, 4.0, 5.0, 8.0, 11.0])?;
    let selector = ModelSelector::new(RootMeanSquaredError).report(RSquared).cross_validator(LeaveOneOut);
    let selection = selector.candidate(Linear::new()).select(&data)?;
    assert!((selection.best().validation_score() - 0.997573587).abs() < 1e-9);
    assert_close(selection.best().validation_score_by(RSquared)?, 35299.0 / 39200.0, "R²");
    Ok(())
}

#[test]
fn a_small_fold_counts_for_its_rows() -> Result<()> {
    let (truth, folds) = ([1, 0, 0, 0, 0, 0, 0, 0, 0, 0], [0, 1, 1, 1, 1, 1, 1, 1, 1, 1]);
    assert_eq!(echoed(&truth, &[0.0; 10], &folds, MisclassificationRate)?, 0.1);
    Ok(())
}

#[test]
fn f1_pools_the_counts() -> Result<()> {
    let (truth, chances) = ([1, 0, 1, 1, 1, 1], [1.0, 0.0, 1.0, 0.0, 0.0, 0.0]);
    assert_close(echoed(&truth, &chances, &[0, 0, 1, 1, 1, 1], FScore::of(1))?, 4.0 / 7.0, "F1");
    Ok(())
}

#[test]
fn auc_never_compares_scores_from_different_folds() -> Result<()> {
    assert_eq!(echoed(&[0, 1, 0, 1], &[0.1, 0.2, 0.8, 0.9], &[0, 0, 1, 1], RocAuc::of(1))?, 1.0);
    Ok(())
}

#[test]
fn auc_is_refused_before_any_fit_where_a_fold_lacks_a_class() -> Result<()> {
    let data = Dataset::classification(column(&[0.0; 20]), (0..20).map(|row| if row < 2 { "ill" } else { "well" }))?;
    assert_eq!(cross_validate(Constant, &data, KFold::new(5), Accuracy)?.validation_score(), 0.9);
    for (metric, lacking) in [
        (RocAuc::of("ill"), "of class \"ill\""),
        (RocAuc::of("well"), "outside class \"well\""),
        (RocAuc::macro_average(), "of class \"ill\""),
    ] {
        let refusal = message(cross_validate(never_fitted(), &data, KFold::new(5), &metric));
        assert!(refusal.ends_with(&format!("{lacking}; the data has 2, so at most 2 folds would work")), "{refusal}");
        assert_eq!(cross_validate(Constant, &data, KFold::new(2), metric)?.validation_score(), 0.5);
    }
    assert!(message(cross_validate(never_fitted(), &data, LeaveOneOut, RocAuc::of("ill"))).contains("leave-one-out"));
    Ok(())
}

#[test]
fn an_unknown_class_or_bad_parameter_is_refused_before_any_fit() -> Result<()> {
    let data = Dataset::classification(column(&[0.0; 4]), [2, 4, 2, 4])?;
    let unknown = "there is no class \"1\"; the classes are \"2\", \"4\"";
    assert_eq!(message(cross_validate(never_fitted(), &data, KFold::new(2), Recall::of(1))), unknown);
    assert_eq!(message(cross_validate(never_fitted(), &data, KFold::new(2), AveragePrecision::of(1))), unknown);
    assert_eq!(
        message(cross_validate(never_fitted(), &data, KFold::new(2), TopKAccuracy::new(0))),
        "k is 0; it must be at least 1"
    );
    Ok(())
}

#[test]
fn a_row_metric_sees_each_rows_original_position() -> Result<()> {
    let amounts = [1.0, 10.0, 100.0, 1000.0];
    let saved = RowMetric::gain("saved", |row: Outcome<Classification>| {
        if row.predicted_class() == "1" && row.truth == row.predicted { amounts[row.id] } else { 0.0 }
    });
    assert_eq!(saved.direction(), Direction::Maximise);
    assert_eq!(echoed(&[1, 1, 0, 1], &[0.0, 1.0, 1.0, 1.0], &[1, 0, 1, 0], saved)?, 1010.0 / 4.0);
    Ok(())
}

#[test]
fn r_squared_is_undefined_for_a_constant_truth_where_least_squares_skips_its_predictions() -> Result<()> {
    let rows = 300_000;
    let x: Vec<f64> = (0..rows).map(|row| row as f64).collect();
    let data = Dataset::regression(column(&x), vec![0.1; rows])?;
    let selection =
        ModelSelector::new(MeanSquaredError).report(RSquared).candidates(Polynomial::degrees(1..=2)).select(&data)?;
    assert!(message(selection.best().validation_score_by(RSquared)).ends_with("the truth is the same in every row"));
    Ok(())
}
