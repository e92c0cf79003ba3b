//! Confidence intervals for a fixed model's score, by the method that suits each kind of metric.

mod bounded;
mod delong;
mod resampled;
mod sample;
mod studentised;
mod wilson;

use std::ops::RangeInclusive;

use super::estimate::across_ways;
use super::rare_class::{rarer_side, with_unseen_kind};
use super::{Doubt, Variance, skewness};
use crate::data::{Rows, Task, Units};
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
        let each = self.in_each_way(|sample| self.uncut_interval(sample, score, level))?;
        // Margins combine as standard errors do.
        let margin = |reach: &dyn Fn(&RangeInclusive<f64>) -> f64| {
            across_ways(&Vec::from_iter(each.iter().map(|ends| reach(ends).max(0.0).powi(2)))).sqrt()
        };
        let (low, high) = match &each[..] {
            [only] => only.clone().into_inner(),
            _ => (score - margin(&|ends| score - ends.start()), score + margin(&|ends| ends.end() - score)),
        };
        let (least, most) = self.metric.range().into_inner();
        Ok(with_unseen_kind(
            self.metric,
            self.rows,
            low.max(least).min(score)..=high.min(most).max(score),
            score,
            level,
        ))
    }

    /// The variance of the score less that of `other` predictions of the same rows.
    pub fn paired_variance(&self, other: &Predictions<T>) -> Result<Variance> {
        Ok(Variance::across(&self.in_each_way(|sample| self.resampled_variance(sample, Some(other)))?))
    }

    /// The degrees of freedom of the score, in the way of cutting the rows that leaves the fewest.
    pub fn freedom(&self) -> Result<f64> {
        let blocks = self.in_each_way(|sample| Ok(sample.effective_blocks()))?;
        Ok((blocks.into_iter().fold(f64::INFINITY, f64::min) - 1.0).max(1.0))
    }

    /// Whether the metric can have a heavy tail, and is no proportion in disguise on these rows.
    pub fn can_have_tail(&self) -> bool {
        let losses = || catch_panic(|| Ok(self.metric.row_losses(&Outcomes::of_rows(self.rows, self.predictions))));
        Doubt::can_have_tail(self.metric) && losses().ok().flatten().is_none_or(|losses| only_amount(&losses).is_none())
    }

    /// The skewness of the score towards the worse, in the way of cutting the rows that shows the most.
    pub fn skewness(&self) -> Result<f64> {
        let each =
            self.in_each_way(|sample| Ok(skewness(&self.jackknife(sample, None)?.1, self.metric.direction())))?;
        Ok(each.into_iter().fold(0.0, f64::max))
    }

    fn in_each_way<R>(&self, measure: impl Fn(&Sample<'_>) -> Result<R>) -> Result<Vec<R>> {
        let structure = self.rows.structure();
        let ways = Units::ways(&structure).into_iter();
        catch_panic(|| ways.map(|units| measure(&Sample::new(self.rows, units, self.seed)?)).collect())
    }

    fn uncut_interval(&self, sample: &Sample<'_>, score: f64, level: f64) -> Result<RangeInclusive<f64>> {
        let outcomes = Outcomes::of_rows(self.rows, self.predictions);
        match self.metric.sampling_form(&outcomes) {
            // With no trials, the score is a substitute that the user chose.
            SamplingForm::Proportion(trials) => wilson::share_interval(sample, &trials, level).ok_or(self.fragile()),
            SamplingForm::F1(trials) => {
                let jaccard = wilson::share_interval(sample, &trials, level).ok_or(self.fragile())?;
                Ok(map(jaccard, |jaccard| 2.0 * jaccard / (1.0 + jaccard)))
            }
            SamplingForm::RocAuc { class } => {
                let scores = self.predictions.scores.as_ref().ok_or(self.fragile())?.column(class as usize).to_vec();
                let is_positive = Vec::from_iter(self.rows.y().iter().map(|&code| code.into() == f64::from(class)));
                Ok(delong::auc_interval(sample, &scores, &is_positive, level))
            }
            SamplingForm::MeanLoss(scale) => {
                let losses = self.metric.row_losses(&outcomes).ok_or(self.fragile())?;
                Ok(map(loss_interval(sample, &losses, level)?, scale))
            }
            SamplingForm::OverClass { .. } | SamplingForm::Other => match self.metric.row_losses(&outcomes) {
                Some(losses) if losses.len() == sample.len && self.is_mean_of(sample, &losses, score) => {
                    loss_interval(sample, &losses, level)
                }
                _ => {
                    let rarer = rarer_side(self.metric, self.rows).unwrap_or(f64::INFINITY);
                    let variance = self.resampled_variance(sample, None)?.on_at_most(rarer);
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
    let trials = || {
        let structure = rows.structure();
        Sample::new(rows, Units::of(&structure), rows.seed()).map_or(1.0, |sample| sample.fewest_trials(rows))
    };
    let interval = bounded::interval(score, variance, metric.range(), level, trials);
    with_unseen_kind(metric, rows, interval, score, level)
}

/// The interval for the mean loss.
fn loss_interval(sample: &Sample<'_>, losses: &[f64], level: f64) -> Result<RangeInclusive<f64>> {
    if let Some(amount) = only_amount(losses) {
        let trials: Vec<Option<bool>> = losses.iter().map(|&loss| Some(loss != 0.0)).collect();
        if let Some(share) = wilson::share_interval(sample, &trials, level) {
            return Ok(map(share, |share| share * amount));
        }
    }
    let (low, high) = studentised::mean_interval(sample, losses, level)?.into_inner();
    Ok(if losses.iter().all(|&loss| loss >= 0.0) { low.max(0.0) } else { low }..=high)
}

/// The one value that some losses have, if the others are zero. Such a mean is a proportion in disguise, on which a
/// bootstrap does poorly.
fn only_amount(losses: &[f64]) -> Option<f64> {
    let amount = losses.iter().copied().find(|&loss| loss != 0.0)?;
    (losses.iter().all(|&loss| loss == 0.0 || loss == amount) && losses.contains(&0.0)).then_some(amount)
}

/// The image of an interval under a function that rises or falls.
fn map(interval: RangeInclusive<f64>, scale: impl Fn(f64) -> f64) -> RangeInclusive<f64> {
    let (a, b) = (scale(*interval.start()), scale(*interval.end()));
    a.min(b)..=a.max(b)
}
