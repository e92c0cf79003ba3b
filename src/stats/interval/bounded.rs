//! A t interval on a scale that keeps it inside the metric's range.

use std::ops::RangeInclusive;

use super::wilson::wilson;
use crate::stats::Variance;

/// Between two bounds this is Wilson's interval, with the number of trials that gives `variance`, or `fewest_trials`
/// if there is no spread. With one bound it is symmetric in the logarithm of the distance from that bound.
pub(super) fn interval(
    score: f64,
    variance: Variance,
    range: RangeInclusive<f64>,
    level: f64,
    fewest_trials: impl FnOnce() -> f64,
) -> RangeInclusive<f64> {
    let ((least, most), margin) = (range.into_inner(), variance.margin(level));
    let distances = |distance: f64| {
        let stretch = if distance > 0.0 { (margin / distance).exp() } else { 1.0 };
        (distance / stretch, distance * stretch)
    };
    match (least.is_finite(), most.is_finite()) {
        (true, true) => {
            let (width, share) = (most - least, ((score - least) / (most - least)).clamp(0.0, 1.0));
            let trials = share * (1.0 - share) * width * width / variance.value;
            let trials = if trials.is_normal() { trials } else { fewest_trials() };
            super::map(wilson(share, trials, variance.critical(level)), |share| least + share * width)
        }
        (true, false) => {
            let (near, far) = distances(score - least);
            least + near..=least + far
        }
        (false, true) => {
            let (near, far) = distances(most - score);
            most - far..=most - near
        }
        (false, false) => score - margin..=score + margin,
    }
}
