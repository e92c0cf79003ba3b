//! What a metric rewards, found by trying it on made-up predictions. That works for users' own metrics too.

use ndarray::Array1;

use crate::data::{Classification, Regression, Rows, count_codes};
use crate::error::Result;
use crate::evaluate::checked_score;
use crate::metric::{Metric, Outcomes, Predictions, Truth, reads_classes};
use crate::models::Objective;
use crate::stats::ROUNDING;

/// Quantiles are told apart in steps of one over this.
const STEPS: usize = 200;

/// The made-up targets lie around this, so far from 0 that a relative error is as good as an absolute one.
const LEVEL: f64 = 1000.0;

/// What boosting should minimise, unless that is the squared error.
pub(super) fn objective(metric: &dyn Metric<Regression>, rows: &Rows<Regression>) -> Option<Objective> {
    let loss_of = |truth: &[f64], predicted: Array1<f64>| -> Result<f64> {
        Ok(metric.direction().as_loss(checked_score(metric, &Truth::values(truth).predicted(&predicted)?)?))
    };
    let loss = |truth: &[f64], constant: f64| loss_of(truth, Array1::from_elem(truth.len(), constant));
    let exponential = |step: usize| -(1.0 - step as f64 / STEPS as f64).ln();
    let rising = Vec::from_iter((1..STEPS).map(|step| LEVEL + exponential(step)));
    let mirrored = Vec::from_iter((1..STEPS).rev().map(|step| LEVEL - exponential(step)));
    let best_step = |truth: &[f64]| {
        let losses = truth.iter().zip(1..).filter_map(|(&constant, step)| Some((loss(truth, constant).ok()?, step)));
        losses.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, step): (f64, usize)| step)
    };
    let [low, high] = [rising[0], LEVEL + 10.0].map(|constant| loss(&rising, constant));
    if let (Ok(low), Ok(high), Ok(perfect)) = (low, high, loss_of(&rising, rising.clone().into()))
        && (low - high).abs() <= ROUNDING * (low - perfect).abs()
    {
        // It ignores the level, as the explained variance does.
        return None;
    }
    // A mean follows the skew. Only a quantile stays at the same step either way.
    match best_step(&rising)? {
        step if Some(step) != best_step(&mirrored) => {
            let needs_positive = !loss(&rising, -LEVEL).is_ok_and(f64::is_finite);
            (needs_positive && rows.y().iter().all(|&y| y >= 0.0)).then_some(Objective::Poisson)
        }
        step if 2 * step == STEPS => Some(Objective::AbsoluteError),
        step => Some(Objective::Pinball(step as f64 / STEPS as f64)),
    }
}

/// The code of the rarest class, if the metric reads predicted classes and the likeliest may not be the best to predict.
///
/// It is the best where any one mistake costs the same.
pub(super) fn class_to_favour(metric: &dyn Metric<Classification>, rows: &Rows<Classification>) -> Option<usize> {
    let (rows, counts) = (rows.with_weights(None), count_codes(rows.y(), rows.schema().classes().len()));
    let mut present = Vec::from_iter((0..counts.len()).filter(|&class| counts[class] > 0));
    present.sort_by_key(|&class| counts[class]);
    let [rarest, .., commonest] = present[..] else { return None };
    let with_mistake = |truth: usize, predicted: usize| {
        let mut classes = rows.y().to_vec();
        *classes.iter_mut().find(|class| **class as usize == truth)? = predicted as u32;
        checked_score(metric, &Outcomes::of_rows(&rows, &Predictions::new(classes))).ok()
    };
    let costs_the_same = || match (with_mistake(rarest, commonest), with_mistake(commonest, rarest)) {
        (Some(miss), Some(false_alarm)) => (miss - false_alarm).abs() <= ROUNDING * miss.abs(),
        _ => false,
    };
    (reads_classes(metric) && (metric.bound().is_some() || !costs_the_same())).then_some(rarest)
}
