//! Wilson's score interval for a share, with an effective number of trials for weights and groups.

use std::ops::RangeInclusive;

use super::Sample;
use crate::stats::estimate::{effective_count, normal_critical};

/// The shares that lie within `critical` of their own standard errors from `share`.
pub(super) fn wilson(share: f64, trials: f64, critical: f64) -> RangeInclusive<f64> {
    let pull = critical * critical / trials;
    // This form of the smaller root of (p − share)² = pull × p(1 − p) is exactly 0 at a share of 0.
    let lower =
        |share: f64| share * share / (share + pull / 2.0 + (pull * share * (1.0 - share) + pull * pull / 4.0).sqrt());
    lower(share)..=1.0 - lower(1.0 - share)
}

/// The interval for the weighted share of hits. A row that is `None` is no trial. `None` if no trial has weight.
///
/// Dependent rows count as the number of independent ones that would give the same variance (Korn and Graubard).
pub(super) fn share_interval(sample: &Sample<'_>, trials: &[Option<bool>], level: f64) -> Option<RangeInclusive<f64>> {
    let weights: Vec<f64> = (0..sample.len).map(|row| trials[row].map_or(0.0, |_| sample.weight(row))).collect();
    let hit = |row: usize| f64::from(trials[row] == Some(true));
    let total: f64 = weights.iter().sum();
    if total == 0.0 {
        return None;
    }
    let share = weights.iter().enumerate().map(|(row, weight)| weight * hit(row)).sum::<f64>() / total;
    let independent = effective_count(&weights);
    if !sample.is_dependent() {
        return Some(wilson(share, independent, normal_critical(level)));
    }
    let variance = sample.variance_of_sum(|row| weights[row] / total * (hit(row) - share));
    let effective = if share > 0.0 && share < 1.0 {
        independent.min(share * (1.0 - share) / variance.value)
    } else {
        // Nothing shows how alike the rows of a block are, so each block counts once.
        effective_count(&sample.sums(|row| weights[row]))
    };
    Some(wilson(share, effective, variance.critical(level)))
}
