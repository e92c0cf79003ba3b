use std::ops::RangeInclusive;

use approx::assert_relative_eq;
use heldout::Error;
use heldout::error::StatsError;
use heldout::metric::*;
use heldout::prelude::*;
use serde_json::Value;

use crate::common::column;
use crate::stats::scenes::*;

fn stored(path: &str) -> Vec<f64> {
    let answers: Value = serde_json::from_str(include_str!("../fixtures/uncertainty.json")).unwrap();
    serde_json::from_value(path.split(' ').fold(&answers, |value, key| &value[key]).clone()).unwrap()
}

#[track_caller]
fn assert_ends(found: heldout::Result<RangeInclusive<f64>>, expected: &[f64], tolerance: f64) {
    let (low, high) = found.unwrap().into_inner();
    assert_relative_eq!([low, high][..], expected, max_relative = tolerance, epsilon = 1e-15);
}

#[test]
fn accuracy_gets_wilsons_interval() {
    for (hits, rows) in [(80, 100), (97, 100), (20, 20), (0, 7)] {
        let report = classifier_on(with_mistakes(rows - hits, rows));
        assert_ends(report.interval(), &stored(&format!("wilson {hits}/{rows}@0.95")), 1e-9);
    }
    assert_ends(classifier_on(with_mistakes(20, 100)).interval_at(0.9, Accuracy), &stored("wilson 80/100@0.9"), 1e-9);
}

#[test]
fn rates_count_only_their_own_trials_and_f1_goes_through_jaccard() {
    let guesses = column(&[1.0, 1.0, 1.0, 0.0, 1.0, 1.0, 0.0, 0.0, 0.0, 0.0]);
    let report = classifier_on(Dataset::classification(guesses, (0..10).map(|row| row < 4)).unwrap());
    assert_ends(report.interval_by(Precision::of(true)), &stored("wilson 3/5@0.95"), 1e-9);
    assert_ends(report.interval_by(Recall::of(true)), &stored("wilson 3/4@0.95"), 1e-9);
    let f1: Vec<f64> = stored("wilson 3/6@0.95").iter().map(|jaccard| 2.0 * jaccard / (1.0 + jaccard)).collect();
    assert_ends(report.interval_by(FScore::of(true)), &f1, 1e-9);
}

#[test]
fn a_users_hit_rate_gets_wilsons_interval() {
    let hits = RowMetric::gain("hits", |row: Outcome<Classification>| f64::from(row.truth == row.predicted));
    assert_ends(classifier_on(with_mistakes(3, 100)).interval_by(hits), &stored("wilson 97/100@0.95"), 1e-9);
}

#[test]
fn auc_gets_delongs_interval_with_ties() {
    let (positives, negatives) = (stored("auc positives"), stored("auc negatives"));
    let labels = (0..positives.len() + negatives.len()).map(|row| row < positives.len());
    let test = Dataset::classification(column(&[&positives[..], &negatives].concat()), labels).unwrap();
    assert_ends(classifier_on(test).interval_by(RocAuc::of(true)), &stored("auc interval"), 1e-8);
}

#[test]
fn a_perfect_classifier_is_not_certain() {
    let report = classifier_on(with_mistakes(0, 20));
    let intervals = [
        report.interval_by(RocAuc::of(true)),
        report.interval_by(BalancedAccuracy),
        report.interval_by(MatthewsCorrelation),
        report.interval_by(AveragePrecision::of(true)),
    ];
    for interval in intervals.map(Result::unwrap) {
        assert!((0.2..0.85).contains(interval.start()) && *interval.end() == 1.0, "{interval:?}");
    }
}

#[test]
fn mse_gets_the_studentised_bootstrap_and_rmse_its_root() {
    let report = estimate_on(with_errors(&stored("mse errors")));
    // 1,999 resamples place each end to about 1.5%.
    assert_ends(report.interval(), &stored("mse interval"), 0.04);
    let (low, high) = report.interval().unwrap().into_inner();
    assert_ends(report.interval_by(RootMeanSquaredError), &[low.sqrt(), high.sqrt()], 1e-12);
}

#[test]
fn units_and_the_scale_of_weights_do_not_matter() {
    let errors = stored("mse errors");
    let interval_in = |unit: f64, in_validation: f64| {
        let scaled = |by: f64| with_errors(&Vec::from_iter(errors.iter().map(|error| error * by * unit)));
        let selector = ModelSelector::new(MeanSquaredError).candidate(Column(0));
        let (low, high) = report_on(selector, scaled(in_validation), scaled(1.0)).interval().unwrap().into_inner();
        [low, high].map(|end| end / unit / unit)
    };
    // Larger errors in validation widen the interval, by a variance that takes their fourth powers.
    for (unit, in_validation) in [(1e-100, 0.1), (1e100, 0.1), (1e-60, 2.0), (1e60, 2.0)] {
        assert_relative_eq!(interval_in(unit, in_validation)[..], interval_in(1.0, in_validation), max_relative = 1e-9);
    }
    // Rows without weight do not count: these are the last 100, with 20 mistakes.
    let weighted = |wrong, weights: Vec<f64>| with_mistakes(wrong, weights.len()).with_weights(weights).unwrap();
    let test = weighted(50, [vec![0.0; 30], vec![1000.0; 100]].concat());
    let report = report_on(ModelSelector::new(Accuracy).candidate(Column(0)), weighted(5, vec![1.0; 50]), test);
    assert_ends(report.interval(), &stored("wilson 80/100@0.95"), 1e-9);
}

#[test]
fn copies_within_a_group_do_not_narrow_an_interval() {
    let errors = stored("mse errors");
    let copies: Vec<f64> = errors.iter().flat_map(|&error| [error; 10]).collect();
    let grouped = with_errors(&copies).with_groups((0..600).map(|row| row / 10).collect::<Vec<_>>()).unwrap();
    let (single, grouped) = (estimate_on(with_errors(&errors)), estimate_on(grouped));
    assert_ends(grouped.interval(), &<[f64; 2]>::from(single.interval().unwrap().into_inner()), 1e-9);
    let median = single.interval_by(MedianAbsoluteError).unwrap().into_inner();
    assert_ends(grouped.interval_by(MedianAbsoluteError), &<[f64; 2]>::from(median), 1e-9);
}

/// The median of |Gaussian| is 0.6745, with a standard error of 0.787 / √rows.
#[test]
fn a_metric_without_sums_gets_an_interval_on_many_rows() {
    let report = estimate_on(estimates(&mut Draws::new("many", 0), 40_000, &[1.0]).unwrap());
    let (low, high) = report.interval_by(MedianAbsoluteError).unwrap().into_inner();
    assert_relative_eq!(high - low, 4.0 * 0.787 / 200.0, max_relative = 0.4);
}

#[test]
fn an_interval_that_cannot_be_had_says_why() {
    let few_groups = with_errors(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]).with_groups(vec![0, 0, 1, 1, 2, 2]).unwrap();
    assert_eq!(
        estimate_on(few_groups).interval().unwrap_err().to_string(),
        "cannot estimate uncertainty from so few groups: it takes at least 4, not 3"
    );
    let report = classifier_on(with_mistakes(2, 20));
    assert!(matches!(report.interval_by(LogLoss), Err(Error::Stats(StatsError::Infinite { .. }))));
    for level in [95.0, 1.0, 0.0, f64::NAN] {
        assert!(matches!(report.interval_at(level, Accuracy), Err(Error::OutOfRange(_))));
    }
}

proptest::proptest! {
    #![proptest_config(crate::common::seeded(60))]

    #[test]
    fn intervals_hold_the_score_and_stay_in_range(rows in proptest::collection::vec((0..5u8, proptest::bool::ANY), 1..12)) {
        let x: Vec<f64> = rows.iter().map(|row| f64::from(row.0) / 4.0).collect();
        let report = classifier_on(Dataset::classification(column(&x), rows.iter().map(|row| row.1)).unwrap());
        macro_rules! check {
            ($($metric:expr),*) => {$(
                match (report.score_by($metric), report.interval_by($metric)) {
                    (Ok(score), Ok(interval)) => {
                        let range = Metric::<Classification>::range(&$metric);
                        assert!(interval.contains(&score) && range.contains(interval.start()) && range.contains(interval.end()));
                    }
                    (Ok(_), Err(Error::Stats(_))) | (Err(_), Err(_)) => {}
                    other => panic!("{other:?}"),
                }
            )*};
        }
        check!(Accuracy, FScore::of(true), RocAuc::of(true), AveragePrecision::of(true), BrierScore, LogLoss, MatthewsCorrelation);
        proptest::prop_assert!(report.verdict().is_ok());
    }
}

#[test]
fn one_dominant_loss_is_as_uncertain_as_a_count_of_one() {
    let mut errors = Vec::from_iter((1..=69).map(|row| f64::from(row) * 1e-6));
    errors[3] = 69f64.sqrt();
    let likely = estimate_on(with_errors(&errors)).interval().unwrap();
    // The exact limits for the mean of a Poisson count of 1 are 0.0253 and 5.572.
    assert!((0.01..0.03).contains(likely.start()) && (5.5..5.65).contains(likely.end()), "{likely:?}");
}
