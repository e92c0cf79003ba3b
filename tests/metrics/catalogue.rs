//! Every built-in metric, and the checks that the other files share.

use std::fmt::Debug;

use heldout::metric::*;
use heldout::ndarray::Array2;
use heldout::prelude::{Classification, Regression};

pub fn regression_metrics() -> Vec<Box<dyn Metric<Regression> + Sync>> {
    vec![
        Box::new(MeanSquaredError),
        Box::new(RootMeanSquaredError),
        Box::new(MeanAbsoluteError),
        Box::new(RSquared),
        Box::new(ExplainedVariance),
        Box::new(MedianAbsoluteError),
        Box::new(MaxAbsoluteError),
        Box::new(MeanAbsolutePercentageError),
        Box::new(SymmetricMeanAbsolutePercentageError),
        Box::new(MeanSquaredLogError),
        Box::new(PinballLoss::new(0.9)),
        Box::new(HuberLoss::new(0.5)),
        Box::new(PoissonDeviance),
        Box::new(GammaDeviance),
    ]
}

/// For the classes `0..classes`, with 1 as the positive one.
pub fn classification_metrics(classes: usize) -> Vec<Box<dyn Metric<Classification> + Sync>> {
    let costs =
        Array2::from_shape_fn((classes, classes), |(truth, predicted)| (truth.abs_diff(predicted) + truth) as f64);
    let mut metrics: Vec<Box<dyn Metric<Classification> + Sync>> = vec![
        Box::new(Accuracy),
        Box::new(MisclassificationRate),
        Box::new(BalancedAccuracy),
        Box::new(MatthewsCorrelation),
        Box::new(CohensKappa::Plain),
        Box::new(CohensKappa::Linear),
        Box::new(CohensKappa::Quadratic),
        Box::new(CostMatrix::new(0..classes, costs).unwrap()),
        Box::new(LogLoss),
        Box::new(LogLoss::clipped(0.1)),
        Box::new(BrierScore),
        Box::new(TopKAccuracy::new(2)),
    ];
    macro_rules! add {
        ($metric:ident) => {
            for metric in [$metric::of(1), $metric::macro_average(), $metric::weighted_average()] {
                metrics.push(Box::new(metric));
            }
        };
    }
    macro_rules! add_rates {
        ($($rate:ident),+) => {$(
            add!($rate);
            metrics.push(Box::new($rate::micro_average()));
        )+};
    }
    add!(RocAuc);
    add!(AveragePrecision);
    add_rates!(
        Precision,
        Recall,
        Specificity,
        NegativePredictiveValue,
        FalsePositiveRate,
        FalseNegativeRate,
        Jaccard,
        FScore
    );
    for score in [FScore::of(1), FScore::macro_average(), FScore::micro_average(), FScore::weighted_average()] {
        metrics.push(Box::new(score.beta(2.0)));
    }
    metrics
}

/// Asserts a relative difference of at most 1e-12. Scores that are differences from 1 are held to 1e-15 near zero.
#[track_caller]
pub fn assert_close(found: f64, expected: f64, what: &str) {
    let is_close = approx::relative_eq!(found, expected, max_relative = 1e-12, epsilon = 1e-15);
    assert!(is_close, "{what}: found {found}, expected {expected}");
}

#[track_caller]
pub fn assert_all_close(found: &[f64], expected: &[f64], what: &str) {
    assert_eq!(found.len(), expected.len(), "{what}");
    found.iter().zip(expected).for_each(|(&found, &expected)| assert_close(found, expected, what));
}

#[track_caller]
pub fn message(result: heldout::Result<impl Debug>) -> String {
    result.unwrap_err().to_string()
}
