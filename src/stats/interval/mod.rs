//! Confidence intervals for a fixed model's score, by the method that suits each kind of metric.

mod bounded;
mod delong;
mod resampled;
mod sample;
mod studentised;
mod wilson;

use std::ops::RangeInclusive;

use super::Variance;
use crate::data::{Rows, Task};
use crate::error::{OutOfRange, Result, StatsError, catch_panic};
use crate::metric::{Metric, Outcomes, Predictions, SamplingForm};
use sample::Sample;

/// The coverage of an interval that is given no other.
pub(crate) const LEVEL: f64 = 0.95;

/// A metric, and the predictions of some rows.
pub(crate) struct Scoring<'a, T: Task> {
    pub metric: &'a (dyn Metric<T> + Sync),
    pub rows: &'a Rows<T>,
    pub predictions: &'a Predictions<T>,
    pub seed: u64,
}

impl<T: Task> Scoring<'_, T> {
    /// The interval around `score`, which is the metric's value on these rows. It always holds `score`.
    pub fn interval(&self, score: f64, level: f64) -> Result<RangeInclusive<f64>> {
        OutOfRange::check("the level of an interval", level, (0.5..=0.999).contains(&level), "from 0.5 to 0.999")?;
        if !score.is_finite() {
            return Err(StatsError::Infinite { metric: self.metric.name() }.into());
        }
        let (low, high) = catch_panic(|| self.uncut_interval(score, level))?.into_inner();
        let (least, most) = self.metric.range().into_inner();
        Ok(low.max(least).min(score)..=high.min(most).max(score))
    }

    fn uncut_interval(&self, score: f64, level: f64) -> Result<RangeInclusive<f64>> {
        let (outcomes, sample) = (Outcomes::of_rows(self.rows, self.predictions), Sample::new(self.rows, self.seed)?);
        match self.metric.sampling_form(&outcomes) {
            // With no trials, the score is a substitute that the user chose.
            SamplingForm::Proportion(trials) => wilson::share_interval(&sample, &trials, level).ok_or(self.fragile()),
            SamplingForm::F1(trials) => {
                let jaccard = wilson::share_interval(&sample, &trials, level).ok_or(self.fragile())?;
                Ok(map(jaccard, |jaccard| 2.0 * jaccard / (1.0 + jaccard)))
            }
            SamplingForm::RocAuc { class } => {
                let scores = self.predictions.scores.as_ref().ok_or(self.fragile())?.column(class as usize).to_vec();
                let is_positive: Vec<bool> =
                    self.rows.y().iter().map(|&code| code.into() == f64::from(class)).collect();
                Ok(delong::auc_interval(&sample, &scores, &is_positive, level))
            }
            SamplingForm::MeanLoss(scale) => {
                let losses = self.metric.row_losses(&outcomes).ok_or(self.fragile())?;
                Ok(map(loss_interval(&sample, &losses, level)?, scale))
            }
            SamplingForm::Other => match self.metric.row_losses(&outcomes) {
                Some(losses) if losses.len() == sample.len && self.is_mean_of(&sample, &losses, score) => {
                    loss_interval(&sample, &losses, level)
                }
                _ => {
                    let variance = self.resampled_variance(&sample)?;
                    Ok(bounded::interval(score, variance, self.metric.range(), level, || {
                        sample.fewest_trials(self.rows)
                    }))
                }
            },
        }
    }

    /// Whether a user's metric is the plain mean of its losses, and not some other function of that mean.
    fn is_mean_of(&self, sample: &Sample<'_>, losses: &[f64], score: f64) -> bool {
        (sample.mean(losses) - score).abs() <= f64::EPSILON.sqrt() * score.abs()
    }

    fn fragile(&self) -> crate::Error {
        StatsError::Fragile { metric: self.metric.name() }.into()
    }
}

/// The interval around a `score` of `rows` whose variance is known.
pub(crate) fn interval_from_variance<T: Task>(
    metric: &dyn Metric<T>,
    rows: &Rows<T>,
    score: f64,
    variance: Variance,
    level: f64,
) -> RangeInclusive<f64> {
    let trials = || Sample::new(rows, rows.seed()).map_or(1.0, |sample| sample.fewest_trials(rows));
    bounded::interval(score, variance, metric.range(), level, trials)
}

/// The interval for the mean loss.
fn loss_interval(sample: &Sample<'_>, losses: &[f64], level: f64) -> Result<RangeInclusive<f64>> {
    let (least, most) =
        losses.iter().fold((f64::INFINITY, f64::NEG_INFINITY), |(a, b), &loss| (a.min(loss), b.max(loss)));
    // Losses that are zero or one other value are a proportion in disguise, on which a bootstrap does poorly.
    let amount = if least < 0.0 { least } else { most };
    if amount != 0.0 && losses.iter().all(|&loss| loss == 0.0 || loss == amount) && losses.contains(&0.0) {
        let trials: Vec<Option<bool>> = losses.iter().map(|&loss| Some(loss != 0.0)).collect();
        if let Some(share) = wilson::share_interval(sample, &trials, level) {
            return Ok(map(share, |share| share * amount));
        }
    }
    let (low, high) = studentised::mean_interval(sample, losses, level)?.into_inner();
    Ok(if least >= 0.0 { low.max(0.0) } else { low }..=high)
}

/// The image of an interval under a function that rises or falls.
fn map(interval: RangeInclusive<f64>, scale: impl Fn(f64) -> f64) -> RangeInclusive<f64> {
    let (a, b) = (scale(*interval.start()), scale(*interval.end()));
    a.min(b)..=a.max(b)
}
