use std::fmt;
use std::marker::PhantomData;
use std::ops::{Range, RangeInclusive};

use super::mean_loss::{MeanLoss, mean_loss_metric};
use super::{Direction, Outcomes};
use crate::data::{Classification, Task};
use crate::error::Result;
use crate::numeric::sum::Fill;

/// One row, as a [`RowMetric`] sees it.
#[derive(Debug, Clone, Copy)]
pub struct Outcome<'a, T: Task> {
    /// The true value, or class code.
    pub truth: T::Target,
    /// The predicted value, or class code.
    pub predicted: T::Target,
    /// The row's position in the dataset as it was first built, to look up anything else about it.
    pub id: usize,
    classes: &'a [String],
}

impl<'a> Outcome<'a, Classification> {
    /// The true label, as text.
    pub fn true_class(&self) -> &'a str {
        &self.classes[self.truth as usize]
    }

    /// The predicted label, as text.
    pub fn predicted_class(&self) -> &'a str {
        &self.classes[self.predicted as usize]
    }
}

/// The weighted mean of your own function of each row. For any other score, implement [`Metric`](super::Metric).
///
/// ```
/// use heldout::metric::{Metric, Outcome, RowMetric, Truth};
/// use heldout::prelude::Classification;
///
/// let amounts = [120.0, 80.0, 15.0];
/// let missed = RowMetric::loss("missed fraud", |row: Outcome<Classification>| {
///     if row.true_class() == "fraud" && row.predicted != row.truth { amounts[row.id] } else { 0.0 }
/// });
/// let outcomes = Truth::labels(["fraud", "fraud", "honest"]).predicted(["honest", "fraud", "honest"])?;
/// assert_eq!(missed.score(&outcomes)?, 40.0);
/// # Ok::<(), heldout::Error>(())
/// ```
#[derive(Clone)]
#[doc(alias = "make_scorer")]
pub struct RowMetric<T, F> {
    name: String,
    direction: Direction,
    value: F,
    task: PhantomData<T>,
}

impl<T: Task, F: Fn(Outcome<'_, T>) -> f64 + Sync> RowMetric<T, F> {
    /// A metric for which lower is better. A row whose value is NaN is an error that names it.
    pub fn loss(name: impl Into<String>, value: F) -> Self {
        Self { name: name.into(), direction: Direction::Minimise, value, task: PhantomData }
    }

    /// A metric for which higher is better.
    pub fn gain(name: impl Into<String>, value: F) -> Self {
        Self { direction: Direction::Maximise, ..Self::loss(name, value) }
    }
}

impl<T: Task, F: Fn(Outcome<'_, T>) -> f64 + Sync> MeanLoss<T> for RowMetric<T, F> {
    const RANGE: RangeInclusive<f64> = f64::NEG_INFINITY..=f64::INFINITY;
    const RULE: &'static str = "the function returned NaN";

    fn title(&self) -> String {
        self.name.clone()
    }

    fn losses(&self, outcomes: &Outcomes<'_, T>) -> Result<impl Fill> {
        let (truth, predicted) = (outcomes.truth(), outcomes.predicted_for(|| self.title())?);
        let classes = outcomes.classes();
        Ok(move |rows: Range<usize>, losses: &mut [f64]| {
            for (loss, row) in losses.iter_mut().zip(rows) {
                let outcome = Outcome { truth: truth[row], predicted: predicted[row], id: outcomes.id(row), classes };
                *loss = self.direction.as_loss((self.value)(outcome));
            }
        })
    }

    fn scale(&self) -> (Direction, fn(f64) -> f64) {
        match self.direction {
            Direction::Minimise => (self.direction, |loss| loss),
            Direction::Maximise => (self.direction, |loss| 0.0 - loss),
        }
    }
}

mean_loss_metric!(@for [T: Task, F: Fn(Outcome<'_, T>) -> f64 + Sync] T: RowMetric<T, F>);

impl<T, F> fmt::Debug for RowMetric<T, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RowMetric")
            .field("name", &self.name)
            .field("direction", &self.direction)
            .finish_non_exhaustive()
    }
}
