use heldout::Error;
use heldout::data::Task;
use heldout::error::StatsError;
use heldout::metric::{FScore, MedianAbsoluteError, RSquared, RocAuc};
use heldout::ndarray::Array2;
use heldout::prelude::*;

use crate::common::on_threads;
use crate::stats::scenes::*;

/// Over seeded runs, the correction must remove at least 60% of the winner's bias, and overshoot by no more.
fn assert_unbiased<T: Task, L>(
    case: &str,
    selector: ModelSelector<'static, T>,
    truth: f64,
    data: impl Fn(&mut Draws) -> heldout::Result<Dataset<T, L>>,
) where
    Column: Predictor<T>,
{
    let (selector, mut bias, mut left) = (selector.candidates(columns(30)).training_scores(false), 0.0, 0.0);
    for run in 0..20 {
        let selection = selector.select(&data(&mut Draws::new(case, run)).unwrap()).unwrap();
        bias += selection.best().validation_score() - truth;
        left += selection.corrected_score().unwrap() - truth;
    }
    assert!((left / bias).abs() < 0.4, "{case}: {left} of {bias} is left");
}

#[test]
fn the_correction_removes_the_winners_luck_for_every_kind_of_metric() {
    let coins = |draws: &mut Draws| guesses(draws, 200, &[0.5; 30]);
    let noisy = |draws: &mut Draws| estimates(draws, 200, &[1.0; 30]);
    assert_unbiased("F1", ModelSelector::new(FScore::of(true)), 0.5, coins);
    assert_unbiased("AUC", ModelSelector::new(RocAuc::of(true)), 0.5, coins);
    assert_unbiased(
        "AUC, one set",
        ModelSelector::new(RocAuc::of(true)).cross_validator(Holdout::fraction(0.5)),
        0.5,
        coins,
    );
    assert_unbiased("R²", ModelSelector::new(RSquared), 0.75, noisy);
    assert_unbiased("median", ModelSelector::new(MedianAbsoluteError), 0.6745, noisy);
}

#[test]
fn the_correction_removes_the_winners_luck_under_every_structure() {
    let (by_mse, noisy) =
        (|| ModelSelector::new(MeanSquaredError), |draws: &mut Draws| estimates(draws, 200, &[1.0; 30]));
    assert_unbiased("repeats", by_mse().cross_validator(KFold::new(5).repeats(4)), 1.0, noisy);
    assert_unbiased("bootstrap", by_mse().cross_validator(heldout::split::Bootstrap::new(20)), 1.0, noisy);
    assert_unbiased("times", by_mse(), 1.0, |draws| noisy(draws)?.with_times((0..200).collect::<Vec<i64>>()));
    assert_unbiased("weights", by_mse(), 1.0, |draws| {
        noisy(draws)?.with_weights((0..200).map(|row| f64::from(row % 3)).collect::<Vec<_>>())
    });
    assert_unbiased("copies in groups", by_mse().cross_validator(InOrder(5)), 1.0, |draws| {
        let errors = Array2::from_shape_simple_fn((40, 30), || draws.normal());
        let x = Array2::from_shape_fn((400, 30), |(row, column)| errors[[row / 10, column]]);
        Dataset::regression(x, vec![0.0; 400])?.with_groups((0..400).map(|row| row / 10).collect::<Vec<_>>())
    });
    assert_unbiased("stored blocks", ModelSelector::new(Accuracy), 0.5, |draws| guesses(draws, 20_002, &[0.5; 30]));
}

#[test]
fn a_clear_winner_keeps_its_score() {
    let data = estimates(&mut Draws::new("clear", 0), 300, &[9.0, 1.0, 9.0]).unwrap();
    let selection = ModelSelector::new(MeanSquaredError).candidates(columns(3)).select(&data).unwrap();
    assert_eq!(selection.corrected_score().unwrap(), selection.best().validation_score());
}

#[test]
fn one_validation_row_cannot_be_resampled() {
    let selector = ModelSelector::new(MeanSquaredError).cross_validator(Holdout::fraction(0.25)).candidates(columns(2));
    let corrected = selector.select(&with_losses(&[&[1.0; 4], &[2.0; 4]])).unwrap().corrected_score();
    assert!(matches!(corrected, Err(Error::Stats(StatsError::TooFew { what: "rows", found: 1, .. }))));
}

#[test]
fn figures_do_not_depend_on_the_number_of_threads() {
    let figures = || {
        let data = estimates(&mut Draws::new("threads", 0), 900, &[1.0; 8]).unwrap();
        let (selection, test) = ModelSelector::new(MeanSquaredError).candidates(columns(8)).run(data).unwrap();
        let report = test.evaluate(&selection).unwrap();
        (
            selection.corrected_score().unwrap(),
            report.interval().unwrap(),
            report.interval_by(MedianAbsoluteError).unwrap(),
        )
    };
    assert_eq!(on_threads(1, figures), on_threads(3, figures));
}

#[test]
fn the_correction_removes_the_winners_luck_after_racing_and_halving() {
    let (by_mse, noisy) =
        (|| ModelSelector::new(MeanSquaredError), |draws: &mut Draws| estimates(draws, 400, &[1.0; 30]));
    assert_unbiased("racing", by_mse().racing(Racing::new()), 1.0, noisy);
    assert_unbiased("halving", by_mse().halving(Halving::over_rows()), 1.0, noisy);
    assert_unbiased(
        "halving, one set",
        by_mse().cross_validator(Holdout::fraction(0.5)).halving(Halving::over_rows()),
        1.0,
        noisy,
    );
}

#[test]
fn the_correction_needs_no_predictions_of_one_large_validation_set() {
    let (half, coins) = (Holdout::fraction(0.5), |draws: &mut Draws| guesses(draws, 20_002, &[0.5; 30]));
    assert_unbiased("large AUC", ModelSelector::new(RocAuc::of(true)).cross_validator(half.clone()), 0.5, coins);
    assert_unbiased("large groups", ModelSelector::new(MeanSquaredError).cross_validator(half), 1.0, |draws| {
        let errors = Array2::from_shape_simple_fn((300, 30), || draws.normal());
        let x = Array2::from_shape_fn((21_000, 30), |(row, column)| errors[[row % 300, column]]);
        Dataset::regression(x, vec![0.0; 21_000])?.with_groups((0..21_000).map(|row| row % 300))
    });
}

#[test]
fn large_least_squares_is_as_certain_without_its_predictions() -> heldout::Result<()> {
    let data = estimates(&mut Draws::new("large", 0), 21_000, &[1.0])?;
    let base = ModelSelector::new(MeanSquaredError).candidate(Constant).candidate(Linear::new());
    for selector in
        [base.clone().cross_validator(Holdout::fraction(0.3)), base.cross_validator(heldout::split::Bootstrap::new(3))]
    {
        let (lean, kept) = (selector.select(&data)?, selector.keep_predictions().select(&data)?);
        let noise =
            |of: &Selection<Regression>| of.compare(&of.ranking()[1], of.best()).map(|test| test.standard_error);
        assert!((0.7..1.4).contains(&(noise(&lean)? / noise(&kept)?)));
        assert_eq!(lean.corrected_score()?, lean.best().validation_score());
        assert_eq!(lean.verdict()?, heldout::diagnose::FitVerdict::FitsWell);
    }
    Ok(())
}

#[test]
fn a_loser_that_is_wild_on_one_row_does_not_inflate_the_correction() -> heldout::Result<()> {
    let steady = Vec::from_iter((0..60).map(|row| 0.5 + f64::from(row % 2)));
    let mut wild = vec![0.9; 60];
    wild[7] = 1e6;
    let selection =
        ModelSelector::new(MeanSquaredError).candidates(columns(2)).select(&with_losses(&[&steady, &wild]))?;
    assert_eq!(selection.corrected_score()?, selection.best().validation_score());
    Ok(())
}
