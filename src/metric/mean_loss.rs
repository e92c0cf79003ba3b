//! Metrics that are a function of the weighted mean of one loss per row.

use std::ops::RangeInclusive;

use super::{Direction, Needs, Outcomes, SamplingForm, Tally};
use crate::data::Task;
use crate::error::{MetricError, Result};
use crate::numeric::sum;
use crate::numeric::sum::Fill;

/// All that such a metric has to say. [`mean_loss_metric`] derives the rest.
pub(super) trait MeanLoss<T: Task> {
    const NEEDS: Needs = Needs::Predictions;
    const RANGE: RangeInclusive<f64> = 0.0..=f64::INFINITY;
    /// The reason that an error gives for a row whose loss is NaN.
    const RULE: &'static str = "its loss is not a number";
    /// Whether the loss is (truth − prediction)².
    const IS_SQUARED_ERROR: bool = false;
    /// Whether the score is the share of rows without loss. One division then gives it, correctly rounded.
    const COUNTS_HITS: bool = false;

    fn title(&self) -> String;

    /// See `Metric::identity`.
    fn stored_title(&self) -> String {
        self.title()
    }

    /// Each row's loss, or NaN where it has none.
    fn losses(&self, outcomes: &Outcomes<'_, T>) -> Result<impl Fill>;

    /// Checks the parameters.
    fn check(&self, _classes: &[String]) -> Result<()> {
        Ok(())
    }

    /// Which way the score is better, and the score as a function of the mean loss.
    fn scale(&self) -> (Direction, fn(f64) -> f64) {
        (Direction::Minimise, |loss| loss)
    }

    fn form(&self, _outcomes: &Outcomes<'_, T>) -> SamplingForm {
        SamplingForm::MeanLoss(self.scale().1)
    }
}

/// [Σ weight × loss, Σ weight]
pub(super) fn tally<T: Task, M: MeanLoss<T>>(metric: &M, outcomes: &Outcomes<'_, T>) -> Result<Tally> {
    metric.check(outcomes.classes())?;
    let losses = metric.losses(outcomes)?;
    let sums = sum::weighted_sums(outcomes.len(), outcomes.weights(), &losses);
    if !sums[0].is_nan() {
        return Ok(Tally(sums.into()));
    }
    let losses = sum::values(outcomes.len(), &losses);
    let invalid = outcomes.rows_with_weight().find(|&row| losses[row].is_nan());
    let row = invalid.ok_or_else(|| MetricError::undefined(metric.title(), "its rows hold both infinities"))?;
    let (truth, predicted) = (outcomes.truth()[row].into(), outcomes.predicted()[row].into());
    Err(MetricError::InvalidRow { metric: metric.title(), row: outcomes.id(row), truth, predicted, rule: M::RULE }
        .into())
}

pub(super) fn finish<T: Task, M: MeanLoss<T>>(metric: &M, tally: &Tally) -> Result<f64> {
    match tally.0[..] {
        [loss, weight] if weight > 0.0 && M::COUNTS_HITS => Ok((weight - loss) / weight),
        [loss, weight] if weight > 0.0 => Ok(metric.scale().1(loss / weight)),
        _ => Err(MetricError::no_weight(metric.title()).into()),
    }
}

pub(super) fn row_losses<T: Task>(metric: &impl MeanLoss<T>, outcomes: &Outcomes<'_, T>) -> Option<Vec<f64>> {
    metric.check(outcomes.classes()).ok()?;
    let mut losses = sum::values(outcomes.len(), &metric.losses(outcomes).ok()?);
    for (loss, &weight) in losses.iter_mut().zip(outcomes.weights().unwrap_or_default()) {
        if weight == 0.0 && !loss.is_finite() {
            *loss = 0.0;
        }
    }
    (!losses.iter().any(|loss| loss.is_nan())).then_some(losses)
}

/// Implements `Metric` and `Additive` for a [`MeanLoss`].
macro_rules! mean_loss_metric {
    ($task:ty: $($metric:ty),+) => {
        $($crate::metric::mean_loss::mean_loss_metric!(@for [] $task: $metric);)+
    };
    (@for [$($generics:tt)*] $task:ty: $metric:ty) => {
        const _: () = {
            use $crate::metric::mean_loss::{self, MeanLoss};
            use $crate::metric::{Additive, Direction, Metric, Needs, Outcomes, SamplingForm, SquaredError, Tally};
            use $crate::{Result, data::Structure, split::Folds};

            impl<$($generics)*> Metric<$task> for $metric {
                $crate::metric::tally::scored_by_tallies!($task);

                fn name(&self) -> String {
                    self.title()
                }

                fn identity(&self) -> String {
                    self.stored_title()
                }

                fn direction(&self) -> Direction {
                    self.scale().0
                }

                fn needs(&self) -> Needs {
                    Self::NEEDS
                }

                fn range(&self) -> std::ops::RangeInclusive<f64> {
                    Self::RANGE
                }

                fn check_folds(&self, rows: &Structure, _: &Folds) -> Result<()> {
                    self.check(rows.class_names())
                }

                fn row_losses(&self, outcomes: &Outcomes<'_, $task>) -> Option<Vec<f64>> {
                    mean_loss::row_losses(self, outcomes)
                }

                fn sampling_form(&self, outcomes: &Outcomes<'_, $task>) -> SamplingForm {
                    self.form(outcomes)
                }
            }

            impl<$($generics)*> Additive<$task> for $metric {
                fn tally(&self, outcomes: &Outcomes<'_, $task>) -> Result<Tally> {
                    mean_loss::tally(self, outcomes)
                }

                fn finish(&self, tally: &Tally, _: &[String]) -> Result<f64> {
                    mean_loss::finish(self, tally)
                }

                fn tally_squared_error(&self, sums: &SquaredError) -> Option<Tally> {
                    Self::IS_SQUARED_ERROR.then(|| Tally(vec![sums.squared_error, sums.weight]))
                }
            }
        };
    };
}

pub(super) use mean_loss_metric;
