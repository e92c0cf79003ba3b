use approx::assert_abs_diff_eq;
use heldout::Result;
use heldout::metric::{Constrained, CostMatrix, FScore, Precision, Recall};
use heldout::ndarray::array;
use heldout::prelude::*;

use super::{chances, message, teller};
use crate::common::{Draws, column};

fn threshold(selection: &Selection<Classification, bool>) -> f64 {
    selection.best().description().hyperparameter("threshold").unwrap().as_f64().unwrap()
}

/// The hits, false alarms and misses of a threshold on the development rows.
fn counts(selection: &Selection<Classification, bool>, threshold: f64) -> [f64; 3] {
    let rows = || selection.development().x().into_iter().zip(selection.development().y());
    [(true, true), (true, false), (false, true)].map(|wanted| {
        rows().filter(|(chance, truth)| (**chance >= threshold, truth.to_owned()) == wanted).count() as f64
    })
}

fn truthful(rows: usize) -> Result<(Selection<'static, Classification, bool>, TestSet<Classification>)> {
    ModelSelector::new(LogLoss).candidate(teller(|chance| chance)).run(chances(rows, 1))
}

/// If a miss costs 4 false alarms, the best threshold is 1 / 5, and it costs 4 × 0.2² / 2 + 0.8² / 2 = 0.4 a row.
#[test]
fn the_threshold_of_least_cost_is_chosen_and_the_test_reports_that_cost() -> Result<()> {
    let (selection, test) = truthful(40_000)?;
    let cost = CostMatrix::new([false, true], array![[0.0, 1.0], [4.0, 0.0]])?.named("cost");
    let decided = selection.with_threshold(true, cost.clone())?;
    let total_cost = |hundredths: &u32| {
        let [_, false_alarms, misses] = counts(&selection, f64::from(*hundredths) / 100.0);
        (false_alarms + 4.0 * misses) as u32
    };
    assert_eq!(threshold(&decided), f64::from((1..100).min_by_key(total_cost).unwrap()) / 100.0);
    assert_abs_diff_eq!(decided.best().validation_score_by(&cost)?, 0.4, epsilon = 0.01);
    assert_abs_diff_eq!(decided.corrected_score()?, selection.corrected_score()?, epsilon = 1e-12);
    assert_eq!(decided.model().predict(&column(&[0.1, 0.3]))?, array![false, true]);
    assert!(decided.to_string().contains("With its threshold, the validation cost is 0."), "{decided}");

    let report = test.evaluate(&decided)?;
    assert!(report.interval_by(&cost)?.contains(&0.4));
    assert!(report.to_string().lines().any(|line| line.starts_with("cost ")), "{report}");
    assert_eq!(report.refit_on_all_rows()?.predict(&column(&[0.1, 0.3]))?, array![false, true]);
    Ok(())
}

/// The lowest threshold wins at which a one-sided test at 5% finds the precision above its bound.
#[test]
fn a_bound_holds_with_a_margin_and_the_test_says_whether_it_was_met() -> Result<()> {
    let (selection, test) = truthful(5000)?;
    let bounded = |precision| Constrained::new(Recall::of(true), Precision::of(true), precision);
    let decided = selection.with_threshold(true, bounded(0.8))?;
    let is_clear = |threshold: &f64| {
        let [hits, false_alarms, _] = counts(&selection, *threshold);
        (hits / (hits + false_alarms) - 0.8) / (0.8 * 0.2 / (hits + false_alarms)).sqrt() >= 1.645
    };
    assert_eq!(Some(threshold(&decided)), (1..100).map(|hundredths| f64::from(hundredths) / 100.0).find(is_clear));
    assert!(message(selection.with_threshold(true, bounded(1.0))).contains("the nearest is a threshold of 0.9"));
    let report = test.evaluate(&decided)?.to_string();
    assert!(report.contains("It beats the baseline") && report.contains(" the bound: precision"), "{report}");
    Ok(())
}

/// Where the probabilities are noise, no threshold is better than any other on new rows.
#[test]
fn its_score_is_from_thresholds_that_were_chosen_on_other_rows() -> Result<()> {
    let mut total = 0.0;
    for seed in 0..100 {
        let mut draws = Draws::new(seed);
        let x = column(&Vec::from_iter((0..60).map(|_| draws.uniform())));
        let data = Dataset::classification(x, (0..60).map(|_| draws.uniform() < 0.5))?;
        let selection = ModelSelector::new(Accuracy).candidate(teller(|chance| chance)).select(&data)?;
        total += selection.with_threshold(true, Accuracy)?.corrected_score()?;
    }
    // Scored on its own rows, the best threshold gets about 0.6.
    assert_abs_diff_eq!(total / 100.0, 0.5, epsilon = 0.03);
    Ok(())
}

#[test]
fn a_wrong_class_or_metric_is_named() -> Result<()> {
    let (selection, _) = truthful(100)?;
    assert!(message(selection.with_threshold("yes", FScore::of(true))).contains("yes"));
    assert!(message(selection.with_threshold(true, FScore::of("yes"))).contains("yes"));
    assert!(message(selection.with_threshold(true, LogLoss)).contains("ignores the predicted classes"));
    Ok(())
}

#[test]
fn a_second_threshold_replaces_the_first_and_keeps_the_bound_that_ranked() -> Result<()> {
    let lenient = heldout::model::Threshold::new(teller(|chance| chance), true, 0.05);
    let ranked_by = Constrained::new(Precision::of(true), Recall::of(true), 0.95);
    let selection = ModelSelector::new(ranked_by).candidate(lenient).select(&chances(3000, 1))?;
    // Accuracy is best near 0.5, where a quarter of the positives are missed.
    assert!(message(selection.with_threshold(true, Accuracy)).contains("recall"));

    let again = selection.with_threshold(true, Constrained::new(Precision::of(true), Recall::of(true), 0.96))?;
    assert!(threshold(&again) > 0.1 && again.best().name().matches("threshold=").count() == 1, "{again}");
    assert!(again.interval()?.contains(&again.corrected_score()?));
    Ok(())
}

#[test]
fn steps_that_keep_the_order_of_the_rows_keep_the_auc() -> Result<()> {
    let selector = ModelSelector::new(heldout::metric::RocAuc::of(true)).candidate(teller(|chance| chance.powi(4)));
    let selection = selector.select(&chances(400, 1))?;
    let calibrated = selection.calibrated()?;
    assert!(calibrated.best().name().contains("calibrated"));
    assert_abs_diff_eq!(calibrated.best().validation_score(), selection.best().validation_score(), epsilon = 1e-12);
    Ok(())
}
