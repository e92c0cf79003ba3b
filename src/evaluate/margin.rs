//! The margin with which a bound must hold on validation rows, for new rows to meet it too.

use super::checked_score;
use crate::data::{RowSet, Rows, Task};
use crate::error::{Result, SelectError};
use crate::metric::{Metric, Outcomes, Predictions};
use crate::stats::Scoring;

/// One candidate errs on the wrong side of this interval once in 20. Taking the best of many that pass makes that likelier.
const LEVEL: f64 = 0.9;

/// The score of `predictions` of `all` these validated rows, if each bound of `metric` must hold with a margin.
pub(crate) fn score_with_margins<T: Task>(
    all: &Rows<T>,
    metric: &dyn Metric<T>,
    predictions: &Predictions<T>,
) -> Result<f64> {
    match metric.bound() {
        Some(bound) => bound.score(
            || score_with_margins(all, bound.objective, predictions),
            cautious_score(all, bound.constraint, predictions),
        ),
        None => checked_score(metric, &Outcomes::of_rows(all, predictions)),
    }
}

/// The worse end of the interval for `constraint`, from `predictions` of `all` these validated rows.
pub(crate) fn cautious_score<T: Task>(
    all: &Rows<T>,
    constraint: &(dyn Metric<T> + Sync),
    predictions: &Predictions<T>,
) -> Result<f64> {
    let direction = constraint.direction();
    let overall = checked_score(constraint, &Outcomes::of_rows(all, predictions))?;
    // A row that is validated again is no more evidence.
    let mut is_new = vec![true; all.table().len()];
    let first: RowSet = all
        .positions()
        .to_vec()
        .into_iter()
        .enumerate()
        .filter_map(|(at, row)| std::mem::take(&mut is_new[row]).then_some(at))
        .collect();
    let (rows, predictions) = (&all.subset(&first), &predictions.pick(&first));
    let score = checked_score(constraint, &Outcomes::of_rows(rows, predictions))?;
    if !score.is_finite() {
        return Ok(score);
    }
    let interval = Scoring { metric: constraint, rows, predictions, seed: all.seed() }.interval(score, LEVEL);
    let interval =
        interval.map_err(|cause| SelectError::NoMargin { constraint: constraint.name(), cause: cause.into() })?;
    Ok(direction.worst_of(direction.widened(interval, overall, 0.0, 0.0)))
}
