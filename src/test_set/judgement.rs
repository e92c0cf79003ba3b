//! The figures that every form of a test report shows, computed once.

use std::ops::RangeInclusive;

use super::{Coverage, Opened, TestVerdict};
use crate::data::Task;
use crate::error::Result;
use crate::stats::{Doubt, LEVEL};

pub(crate) struct Judgement {
    /// The 95% interval of each of the selector's metrics.
    pub intervals: Vec<Result<RangeInclusive<f64>>>,
    /// Why each is unreliable, if it is.
    pub doubts: Vec<Option<Doubt>>,
    pub verdict: Result<TestVerdict>,
    pub lead_over_baseline: Result<RangeInclusive<f64>>,
    /// If the winner has ranges or sets.
    pub coverage: Option<Coverage>,
}

impl Judgement {
    pub fn of<T: Task>(report: &Opened<'_, T>) -> Self {
        let metrics = report.results().metrics();
        let intervals = Vec::from_iter(metrics.iter().map(|metric| report.interval_of(&**metric, LEVEL)));
        let doubts = metrics
            .iter()
            .zip(&intervals)
            .map(|(metric, interval)| interval.as_ref().ok().and_then(|_| report.doubt_of(&**metric)));
        let verdict = match metrics[0].bound() {
            Some(_) => report.verdict(),
            None => report.verdict_given(intervals[0].clone()),
        };
        let (lead_over_baseline, coverage) = (report.lead_over_baseline(), report.coverage().ok());
        Self { doubts: doubts.collect(), intervals, verdict, lead_over_baseline, coverage }
    }
}
