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
const HIDDEN_SKEWNESS: f64 = 3.5;

/// The variance of a score grows by this share where every validation row is also trained on.
const WIDENING: f64 = 0.15;

impl<T: Task> Uncertainty<'_, '_, T> {
    /// A 95% interval around `score` for what a row's fits score on new rows.
    ///
    /// That needs less widening than the mean over all training sets that [`variance`](Self::variance) is for.
    pub fn interval(&self, row: usize, score: f64) -> Result<RangeInclusive<f64>> {
        self.finite_score(row)?;
        let (plan, plain) = (self.rows[row].plan(), self.estimate(row, None, 0.0)?);
        let widening = if self.overlap.validated == plan.rows().len() { WIDENING } else { 0.0 };
        // On few units a score that flatters has too small a variance as well, which Student's t does not allow for.
        let variance = plain.times(1.0 + widening + 2.0 / plain.freedom);
        let metric = plan.objective();
        let interval = interval_from_variance(metric, plan.rows(), score, variance, LEVEL);
        let worse = || (variance.critical(LEVEL) + self.tail(row, LEVEL)) * variance.standard_error();
        Ok(if Doubt::can_have_tail(metric) {
            metric.direction().widened(interval, score, 0.0, worse())
        } else {
            interval
        })
    }

    /// How much worse than a row's score on `other` rows its true score may be, at this one-sided `level`.
    ///
    /// The other rows' own interval follows the usual skew, so only the allowance for a hidden tail is added.
    pub fn reach_on(&self, row: usize, other: &Rows<T>, level: f64) -> Result<f64> {
        let hidden = (self.tail(row, level) - allowance_for_skew(self.usual_skewness(), level)).max(0.0);
        Ok((normal_critical(2.0 * level - 1.0) * self.growth_on(other) + hidden) * self.plain_standard_error(row)?)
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
        allowance_for_skew(seen + HIDDEN_SKEWNESS * (self.skewness(row) - self.usual_skewness()).max(0.0), level)
    }

    fn usual_skewness(&self) -> f64 {
        USUAL_SKEWNESS / self.groups.min(self.overlap.validated as f64).sqrt()
    }

    /// Each with the number of units that it rests on.
    fn skewness_by_way(&self, row: usize) -> impl Iterator<Item = (f64, usize)> {
        let layers = self.ways.iter().flatten().map(|layers| &layers[0]);
        layers.map(move |layer| (skewness(&layer.jackknife[row], layer.panel.metric.direction()), layer.panel.units()))
    }
}
