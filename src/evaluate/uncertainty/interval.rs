//! What the validation rows say of a score on other rows, allowing for the rare large losses that they lack.

use std::ops::RangeInclusive;

use super::Uncertainty;
use crate::data::{Rows, Task};
use crate::error::Result;
use crate::stats::{
    Doubt, LEVEL, allowance_for_skew, effective_groups, interval_from_variance, normal_critical, skewness,
};

/// The skewness of a squared Gaussian error.
const USUAL_SKEWNESS: f64 = 2.83;

/// Rows from a heavy tail seldom show all of it, so their skewness beyond the usual counts this many times more. That
/// gives intervals on wages and house prices a coverage of over 90%.
const HIDDEN_SKEWNESS: f64 = 2.5;

/// Fewer groups than this vary so much that the test's own interval is wide enough.
const MANY_GROUPS: f64 = 200.0;

/// The variance of a score grows by at most this share because the folds share training rows.
const MOST_WIDENING: f64 = 0.25;

impl<T: Task> Uncertainty<'_, '_, T> {
    /// A 95% interval around `score` for what a row's fits score on new rows.
    ///
    /// That needs less widening than the mean over all training sets that [`variance`](Self::variance) is for.
    pub fn interval(&self, row: usize, score: f64) -> Result<RangeInclusive<f64>> {
        self.finite_score(row)?;
        let widening = 1.0 + self.overlap.validation_per_training_row.min(MOST_WIDENING);
        let (plan, variance) = (self.rows[row].plan(), self.estimate(row, None, 0.0)?.times(widening));
        let metric = plan.objective();
        let interval = interval_from_variance(metric, plan.rows(), score, variance, LEVEL);
        let worse = || (variance.critical(LEVEL) + self.tail(row, LEVEL)) * variance.standard_error();
        Ok(if Doubt::can_have_tail(metric) {
            metric.direction().widened(interval, score, 0.0, worse())
        } else {
            interval
        })
    }

    /// How much worse than a row's score on `other` rows its true score may be at this `level`, if that can be told.
    pub fn reach_on(&self, row: usize, other: &Rows<T>, level: f64) -> Option<f64> {
        let noise = self.plain_standard_error(row).ok().filter(|_| self.groups >= MANY_GROUPS)?;
        Some((normal_critical(level) * self.growth_on(other) + self.tail(row, level)) * noise)
    }

    /// The skewness towards the worse of a row's score, or 0 if it is within its own noise, which is √6 / units.
    pub fn skewness(&self, row: usize) -> f64 {
        let is_clear = |&(skewness, units): &(f64, usize)| skewness > 3.0 * 6_f64.sqrt() / units as f64;
        self.skewness_by_way(row).filter(is_clear).fold(0.0, |most, (skewness, _)| skewness.max(most))
    }

    /// How much larger a standard error or a skewness is on `other` rows than on the validation rows.
    pub fn growth_on(&self, other: &Rows<T>) -> f64 {
        let by_rows = self.overlap.validated as f64 / other.len() as f64;
        by_rows.min(self.groups / effective_groups(other).unwrap_or(1.0)).sqrt()
    }

    /// The standard errors that a row's tail adds on the worse side.
    fn tail(&self, row: usize, level: f64) -> f64 {
        let seen = self.skewness_by_way(row).fold(0.0, |most, (skewness, _)| skewness.max(most));
        let usual = USUAL_SKEWNESS / self.groups.min(self.overlap.validated as f64).sqrt();
        allowance_for_skew(seen + HIDDEN_SKEWNESS * (self.skewness(row) - usual).max(0.0), level)
    }

    /// Each with the number of units that it rests on.
    fn skewness_by_way(&self, row: usize) -> impl Iterator<Item = (f64, usize)> {
        let layers = self.ways.iter().flatten().map(|layers| &layers[0]);
        layers.map(move |layer| (skewness(&layer.jackknife[row], layer.panel.metric.direction()), layer.panel.units()))
    }
}
