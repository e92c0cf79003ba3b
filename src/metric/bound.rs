//! How an objective and a bound on another metric make one score.

use super::{Metric, Needs};
use crate::data::{Classification, Task};
use crate::error::{Error, MetricError, OutOfRange, Result};

/// The parts of a [`Constrained`](super::Constrained) metric.
pub struct Bound<'a, T: Task> {
    pub(crate) objective: &'a (dyn Metric<T> + Sync),
    pub(crate) constraint: &'a (dyn Metric<T> + Sync),
    pub(crate) limit: f64,
}

impl<'a, T: Task> Bound<'a, T> {
    /// The bound of `metric`, that of its objective, and so on.
    pub(crate) fn all_of(metric: &'a dyn Metric<T>) -> impl Iterator<Item = Self> {
        std::iter::successors(metric.bound(), |outer| outer.objective.bound())
    }

    /// How far a `value` of the constraint falls short of the limit. It is not positive if the bound holds.
    pub(crate) fn shortfall(&self, value: f64) -> f64 {
        let direction = self.constraint.direction();
        direction.as_loss(value) - direction.as_loss(self.limit)
    }

    pub(super) fn check(&self) -> Result<()> {
        let is_valid = self.limit.is_finite() && self.constraint.range().contains(&self.limit);
        OutOfRange::check("the bound", self.limit, is_valid, "a value that the constraint can take")
    }

    /// The score, given the value of the constraint.
    pub(crate) fn score(&self, objective: impl FnOnce() -> Result<f64>, constraint: Result<f64>) -> Result<f64> {
        self.check()?;
        match constraint {
            Ok(value) if self.shortfall(value) <= 0.0 => objective(),
            Ok(value) => Ok(self.missed(value)),
            Err(Error::Metric(MetricError::Undefined { .. })) => Ok(self.farthest()),
            Err(other) => Err(other),
        }
    }

    /// The score when the constraint is at its worst.
    pub(super) fn farthest(&self) -> f64 {
        self.missed(self.constraint.direction().worst_of(self.constraint.range()))
    }

    /// The score when the constraint has a `value` beyond the limit.
    fn missed(&self, value: f64) -> f64 {
        let direction = self.objective.direction();
        direction.worst_of(self.objective.range()) + direction.as_loss(self.shortfall(value))
    }
}

/// Whether `metric`, or any part of it, reads the predicted classes.
pub(crate) fn reads_classes(metric: &dyn Metric<Classification>) -> bool {
    match metric.bound() {
        Some(bound) => reads_classes(bound.objective) || reads_classes(bound.constraint),
        None => metric.needs() == Needs::Predictions,
    }
}

/// `metric` without any of its bounds.
pub(crate) fn objective_of<T: Task>(metric: &(dyn Metric<T> + Sync)) -> &(dyn Metric<T> + Sync) {
    Bound::all_of(metric).last().map_or(metric, |bound| bound.objective)
}
