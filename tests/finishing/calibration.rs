use approx::assert_abs_diff_eq;
use heldout::Result;
use heldout::metric::{BalancedAccuracy, RocAuc};
use heldout::model::FnModel;
use heldout::ndarray::{Array2, array};
use heldout::prelude::*;

use super::{chances, message, teller};
use crate::common::{Draws, column};

/// Three times the log odds, plus 2.
fn overconfident(chance: f64) -> f64 {
    1.0 / (1.0 + ((1.0 - chance) / chance).powi(3) * (-2.0_f64).exp())
}

fn assert_tells_the_truth(selection: &Selection<Classification, bool>) -> Result<()> {
    let found = selection.model().predict_probabilities(&column(&[0.1, 0.5, 0.8]))?;
    assert_abs_diff_eq!(found.column(1).to_vec()[..], [0.1, 0.5, 0.8][..], epsilon = 0.02);
    Ok(())
}

/// With true probabilities spread evenly, the least log loss is ½.
#[test]
fn a_distortion_of_the_log_odds_is_undone_whether_or_not_predictions_were_kept() -> Result<()> {
    for rows in [10_000, 30_000] {
        let plain = ModelSelector::new(LogLoss).candidate(teller(overconfident)).select(&chances(rows, 1))?;
        let selection = plain.calibrated()?;
        assert_tells_the_truth(&selection)?;
        assert_eq!((selection.best().name(), selection.ranking()[0].name()), ("Teller(calibrated=true)", "Teller"));
        assert_abs_diff_eq!(selection.corrected_score()?, 0.5, epsilon = 0.01);
        assert!(selection.interval()?.contains(&0.5) && plain.best().validation_score() > 0.7);
        assert!(selection.to_string().contains("As it was ranked, it scored 0."), "{selection}");
    }
    Ok(())
}

#[test]
fn a_calibrated_model_is_left_alone() -> Result<()> {
    for seed in 0..10 {
        let plain = ModelSelector::new(LogLoss).candidate(teller(|chance| chance)).select(&chances(2000, seed))?;
        let selection = plain.calibrated()?;
        assert_eq!((selection.best().name(), selection.corrected_score()?), ("Teller", plain.corrected_score()?));
        assert_eq!(selection.model().predict_probabilities(&column(&[0.25]))?, array![[0.75, 0.25]]);
    }
    Ok(())
}

#[test]
fn scores_on_any_scale_become_probabilities() -> Result<()> {
    for scale in [1e-6, 1.0, 1e9] {
        let predict = move |(): &(), rows: &Inputs| {
            let margin = |row: usize| scale * (1.0 / rows.raw_x()[[row, 0]] - 1.0).ln();
            Ok(Predictions::from_scores(Array2::from_shape_fn((rows.len(), 2), |(row, class)| {
                [margin(row), 0.0][class]
            })))
        };
        let selector =
            ModelSelector::new(RocAuc::of(true)).candidate(FnModel::classification("Margin", |_| Ok(()), predict));
        assert_tells_the_truth(&selector.select(&chances(10_000, 1))?.calibrated()?)?;
    }
    Ok(())
}

#[test]
fn the_classes_stay_where_the_ranking_metric_reads_them() -> Result<()> {
    let data = chances(5000, 2);
    let by_classes = ModelSelector::new(BalancedAccuracy).candidate(teller(overconfident)).select(&data)?;
    let by_loss = ModelSelector::new(LogLoss).candidate(teller(overconfident)).select(&data)?;
    let kept = by_classes.calibrated()?;
    assert_tells_the_truth(&kept)?;
    assert_eq!(kept.best().validation_score(), by_classes.best().validation_score());
    assert_eq!(kept.model().predict(&column(&[0.4]))?, array![true]);
    assert_eq!(by_loss.calibrated()?.model().predict(&column(&[0.4]))?, array![false]);
    Ok(())
}

#[test]
fn it_follows_the_weights() -> Result<()> {
    let data = chances(10_000, 3);
    let weights = Vec::from_iter(data.y().iter().map(|&is_true| if is_true { 3e-9 } else { 1e-9 }));
    let selection =
        ModelSelector::new(LogLoss).candidate(teller(|chance| chance)).select(&data.with_weights(weights)?)?;
    let found = selection.calibrated()?.model().predict_probabilities(&column(&[0.5]))?;
    assert_abs_diff_eq!(found[[0, 1]], 0.75, epsilon = 0.02);
    Ok(())
}

#[test]
fn zeros_and_many_classes_end_with_a_finite_and_lower_loss() -> Result<()> {
    let mut draws = Draws::new(4);
    let x =
        Array2::from_shape_fn((1500, 2), |(row, column)| draws.normal() + 2.0 * [row % 3, row / 3 % 4][column] as f64);
    let data = Dataset::classification(x, (0..1500).map(|row| row % 12))?;
    let plain = ModelSelector::new(Accuracy).report(LogLoss).candidate(Knn::new(20)).select(&data)?;
    assert_eq!(plain.best().validation_score_by(LogLoss)?, f64::INFINITY);
    assert!(plain.calibrated()?.best().validation_score_by(LogLoss)? < 1.3);
    Ok(())
}

#[test]
fn bare_classes_cannot_be_calibrated() -> Result<()> {
    let bare = FnModel::classification("Bare", |_| Ok(()), |(), rows| Ok(Predictions::new(vec![0; rows.len()])));
    let selection = ModelSelector::new(Accuracy).candidate(bare).select(&chances(50, 1))?;
    for refused in [selection.calibrated(), selection.with_threshold(true, Accuracy), selection.with_coverage(0.9)] {
        assert_eq!(message(refused), "Bare gives no class probabilities");
    }
    Ok(())
}
