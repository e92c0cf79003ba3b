use std::ops::RangeInclusive;

use super::{Opened, Report};
use crate::data::{Task, compiled_here};
use crate::error::{MetricError, Result, StatsError};
use crate::evaluate::{Uncertainty, checked_score};
use crate::metric::{Direction, Metric};
use crate::stats::{Doubt, LEVEL, ROUNDING, Scoring};

impl<T: Task, L, K> Report<'_, T, L, K> {
    /// A 95% confidence interval for the winner's score on new rows like the test rows, by the ranking metric.
    ///
    /// It is for this fitted model, and does not cover what refitting on other rows would change. Whole groups or
    /// stretches of time are the [independent units](crate::stats#what-counts-as-independent) where they are declared.
    ///
    /// | Metric | Method |
    /// |---|---|
    /// | Proportions such as accuracy, and losses that are zero or one other value | Wilson. Weights and dependence lower the effective number of rows (Kish; Korn and Graubard) |
    /// | F1 of one class | Wilson for the Jaccard index J, mapped by 2J / (1 + J) |
    /// | ROC AUC of one class | DeLong on the logit scale, with Satterthwaite's degrees of freedom, and fewer than the rarer class has rows. At an AUC of 0 or 1, Wilson on the rarer class |
    /// | MSE, RMSE, log loss and other mean losses | Studentised bootstrap, with 1,999 resamples. Where one loss dominates, the ends are held to gamma limits, which treat it as a count of one |
    /// | Any other | A t interval from the jackknife, or from 200 resamples if the metric has no sums (20 blocks' scores past 5,000 rows). It is Wilson-shaped if the metric has two bounds, and logarithmic if it has one |
    ///
    /// For a loss with no bound, the worse end is at least as far as the validation rows imply, since they are likelier
    /// to hold the rare large losses. Their losses are known for the selector's metrics, and for any other if
    /// predictions are kept. If losses can be negative, an end is infinite where too few differ to place it. An
    /// interval for the maximum error says little.
    ///
    /// ```
    /// use heldout::{ndarray::Array2, prelude::*};
    ///
    /// let data = Dataset::classification(Array2::<f64>::zeros((500, 1)), (0..500).map(|row| row % 5 == 0))?;
    /// let (selection, test) = ModelSelector::new(Accuracy).candidate(Constant).run(data)?;
    /// let report = test.evaluate(&selection)?;
    /// let likely = report.interval()?;
    /// assert_eq!(format!("{} in {likely:.3?}", report.score()), "0.8 in 0.711..=0.867");
    /// # Ok::<(), heldout::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the score is infinite, or there are too few rows, groups or times: a mean loss takes 4, other metrics 2.
    #[doc(alias = "confidence_interval")]
    pub fn interval(&self) -> Result<RangeInclusive<f64>> {
        self.interval_by(self.opened().results().metric())
    }

    /// A 95% confidence interval by any metric.
    ///
    /// # Errors
    /// As [`interval`](Self::interval), or if the metric is undefined on the test rows or on most resamples of them.
    pub fn interval_by(&self, metric: impl Metric<T> + Sync) -> Result<RangeInclusive<f64>> {
        self.interval_at(LEVEL, metric)
    }

    /// A confidence interval by any metric, at a `level` such as 0.9.
    ///
    /// # Errors
    /// As [`interval_by`](Self::interval_by), or if the level is not from 0.5 to 0.999.
    pub fn interval_at(&self, level: f64, metric: impl Metric<T> + Sync) -> Result<RangeInclusive<f64>> {
        let interval = compiled_here!(
            (|opened, metric, level| opened.interval_of(metric, level))
                as fn(&Opened<'_, T>, &(dyn Metric<T> + Sync), f64) -> Result<RangeInclusive<f64>>
        );
        interval(self.opened(), &metric, level)
    }

    /// Why the [`interval`](Self::interval) is unreliable, if it is.
    pub fn interval_doubt(&self) -> Option<Doubt> {
        compiled_here!((|opened| opened.doubt_of(opened.results().metric())) as fn(&Opened<'_, T>) -> Option<Doubt>)(
            self.opened(),
        )
    }

    /// A 95% interval for how much better the winner scores than the baseline, paired on the test rows.
    ///
    /// It is above zero if the winner is clearly better, whichever way the ranking metric runs. It is a t interval for
    /// the difference, whose variance is found as in the last row of the table at [`interval`](Self::interval).
    ///
    /// # Errors
    /// If either score is infinite or undefined, the metric has a bound, or there are too few rows, groups or times.
    pub fn lead_over_baseline(&self) -> Result<RangeInclusive<f64>> {
        let lead =
            compiled_here!((|opened| opened.lead_over_baseline()) as fn(&Opened<'_, T>) -> Result<RangeInclusive<f64>>);
        lead(self.opened())
    }
}

impl<T: Task> Opened<'_, T> {
    fn scoring<'a>(&'a self, metric: &'a (dyn Metric<T> + Sync)) -> Scoring<'a, T> {
        Scoring { metric, rows: self.rows(), predictions: self.predictions(), seed: self.results().rows().seed() }
    }

    pub fn interval_of(&self, metric: &(dyn Metric<T> + Sync), level: f64) -> Result<RangeInclusive<f64>> {
        let score = checked_score(metric, &self.outcomes())?;
        if let Some(bound) = metric.bound() {
            // The score jumps at the bound, so each end comes from the same ends of its two parts.
            let [objective, constraint] = [bound.objective, bound.constraint].map(|part| self.interval_of(part, level));
            let end = |pick: fn(Direction, RangeInclusive<f64>) -> f64| {
                let constraint = pick(bound.constraint.direction(), constraint.clone()?);
                bound.score(|| Ok(pick(metric.direction(), objective.clone()?)), Ok(constraint))
            };
            let (worse, better) = (end(Direction::worst_of)?, end(Direction::best_of)?);
            return Ok(worse.min(better)..=worse.max(better));
        }
        let interval = self.scoring(metric).interval(score, level)?;
        let validation =
            self.scoring(metric).can_have_tail().then(|| Uncertainty::by(metric, vec![self.results().best()]));
        let worse = validation.and_then(|validation| validation.reach_on(0, self.rows(), level).ok());
        Ok(metric.direction().widened(interval, score, 0.0, worse.unwrap_or(0.0)))
    }

    pub fn doubt_of(&self, metric: &(dyn Metric<T> + Sync)) -> Option<Doubt> {
        Doubt::of(metric, self.rows(), 1.0, || {
            if !self.scoring(metric).can_have_tail() {
                return 0.0;
            }
            let validation = Uncertainty::by(metric, vec![self.results().best()]);
            let expected = validation.skewness(0) * validation.growth_on(self.rows());
            self.scoring(metric).skewness().map_or(expected, |own| own.max(expected))
        })
    }

    pub fn lead_over_baseline(&self) -> Result<RangeInclusive<f64>> {
        let metric = self.results().metric();
        if metric.bound().is_some() {
            let reason = "a lead across a bound has no size".to_owned();
            return Err(MetricError::Undefined { metric: metric.name(), reason }.into());
        }
        let lead = metric.direction().as_loss(self.baseline_score()? - self.score());
        if !lead.is_finite() {
            return Err(StatsError::Infinite { metric: metric.name() }.into());
        }
        let mut variance = self.scoring(metric).paired_variance(self.baseline_predictions()?)?;
        // Equal differences are no proof of a steady lead: the next unit may show none.
        if variance.value <= (ROUNDING * lead).powi(2) {
            variance.value = (lead / (variance.freedom + 1.0)).powi(2);
        }
        let margin = variance.margin(LEVEL);
        Ok(lead - margin..=lead + margin)
    }
}
