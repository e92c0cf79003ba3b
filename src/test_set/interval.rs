use std::ops::RangeInclusive;

use super::{Opened, Report};
use crate::data::{Task, compiled_here};
use crate::error::Result;
use crate::evaluate::checked_score;
use crate::metric::Metric;
use crate::stats::{LEVEL, Scoring};

impl<T: Task, L, K> Report<'_, T, L, K> {
    /// A 95% confidence interval for the winner's score on new rows like the test rows, by the ranking metric.
    ///
    /// The method suits the metric, and treats whole groups or stretches of time as the independent units where the
    /// data declares them. The [guide](crate::guide::uncertainty) has each method and its measured coverage.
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
}

impl<T: Task> Opened<'_, T> {
    pub fn interval_of(&self, metric: &(dyn Metric<T> + Sync), level: f64) -> Result<RangeInclusive<f64>> {
        let seed = self.results().rows().seed();
        let scoring = Scoring { metric, rows: self.rows(), predictions: self.predictions(), seed };
        scoring.interval(checked_score(metric, &self.outcomes())?, level)
    }
}
