use std::ops::RangeInclusive;

use super::{Opened, Report};
use crate::data::{Task, compiled_here};
use crate::error::{Error, Result, StatsError};
use crate::evaluate::{Uncertainty, checked_score};
use crate::stats::{LEVEL, ROUNDING, Reach, interval_from_variance};

/// Below the test's 95%, since the variance of a validation score is already widened for the overlap of the folds.
const VALIDATION_LEVEL: f64 = 0.9;

/// Whether the test score bears out the corrected validation score.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum TestVerdict {
    /// The gap is within the noise of the two scores, and the test set is large enough to have shown a serious one.
    Agrees,
    /// The test is worse by more than the noise of the two.
    ClearlyWorse,
    /// The test is better by more than the noise of the two and the refit on more rows explain.
    ClearlyBetter,
    /// No gap is clear, but the test's interval is wide enough to hide a serious one.
    TooSmallToSay,
}

impl<T: Task, L, K> Report<'_, T, L, K> {
    /// Compares the test score with [`corrected_score`](crate::select::Selection::corrected_score), by the ranking
    /// metric, counting the uncertainty of both.
    ///
    /// The margin for a gap is the root of the summed squares of the test's 95% margin and validation's 90% margin,
    /// whose variance is widened as for [paired comparisons](crate::stats#paired-comparisons). The first row that
    /// applies counts:
    ///
    /// | Verdict | When |
    /// |---|---|
    /// | `ClearlyWorse` | The test is worse by more than the margin |
    /// | `ClearlyBetter` | It beats the uncorrected score by more than the margin plus the [likely gain from the refit](crate::stats#the-corrected-score) |
    /// | `TooSmallToSay` | The test has no interval, or its own margin exceeds both half of the expected error and a quarter of the expected lead over the baseline |
    /// | `Agrees` | Otherwise |
    ///
    /// The expected error is the corrected score's distance from a perfect score, or from zero if the metric states no
    /// range. A leak that reaches the test rows too flatters both scores alike, and they then agree.
    ///
    /// # Errors
    /// If the validation score is infinite, or its correction or uncertainty cannot be estimated.
    pub fn verdict(&self) -> Result<TestVerdict> {
        compiled_here!((|opened| opened.verdict()) as fn(&Opened<'_, T>) -> Result<TestVerdict>)(self.opened())
    }
}

impl<T: Task> Opened<'_, T> {
    pub fn verdict(&self) -> Result<TestVerdict> {
        self.verdict_given(self.interval_of(self.results().plan().objective(), LEVEL))
    }

    /// `interval` is that of the plan's objective.
    pub(super) fn verdict_given(&self, interval: Result<RangeInclusive<f64>>) -> Result<TestVerdict> {
        let (plan, expected) = (self.results().plan(), self.results().expected_score()?);
        let (metric, variance) = (plan.objective(), Uncertainty::of([self.results().best()]).variance(0)?);
        let (score, direction) = (checked_score(metric, &self.outcomes())?, metric.direction());
        let validation = Reach::of(
            interval_from_variance(metric, plan.rows(), expected, variance, VALIDATION_LEVEL),
            expected,
            direction,
        );
        let test = match interval {
            Ok(interval) => Reach::of(interval, score, direction),
            Err(Error::Stats(StatsError::Infinite { .. })) => Reach::default(),
            Err(Error::Stats(StatsError::TooFew { .. } | StatsError::Fragile { .. })) => {
                return Ok(TestVerdict::TooSmallToSay);
            }
            Err(cause) => return Err(cause),
        };
        let worse_than_expected = |score: f64| direction.as_loss(score) - direction.as_loss(expected);
        let gap = worse_than_expected(score);
        let lead =
            self.baseline_score_by(metric).map(worse_than_expected).ok().filter(|lead| lead.is_finite()).unwrap_or(0.0);
        let error = direction.error(expected, metric.range());

        // An exact fit leaves errors of rounding only, and those are no gap.
        let rounding = ROUNDING * lead.abs().max(expected.abs());
        let hoped_for =
            worse_than_expected(self.results().best().validation_score()) - self.results().gain_from_refit();
        Ok(if gap > test.margin_behind(validation) + rounding {
            TestVerdict::ClearlyWorse
        } else if hoped_for - gap > validation.margin_behind(test) + rounding {
            TestVerdict::ClearlyBetter
        } else if test.worse > (error / 2.0).max(lead / 4.0) + rounding {
            TestVerdict::TooSmallToSay
        } else {
            TestVerdict::Agrees
        })
    }
}
