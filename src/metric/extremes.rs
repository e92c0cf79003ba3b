//! Order statistics of the absolute errors.

use std::ops::RangeInclusive;

use super::regression::{absolute_error, each_row};
use super::tally::additive_metric;
use super::{Additive, Direction, Metric, Outcomes, Tally};
use crate::data::Regression;
use crate::error::{MetricError, Result};
use crate::numeric::quantiles::quantiles;
use crate::numeric::{parallel, sum};

/// The largest |truth − prediction| among the rows whose weight is not zero.
#[derive(Debug, Clone, Copy)]
#[doc(alias = "max_error")]
pub struct MaxAbsoluteError;

additive_metric!(Regression: MaxAbsoluteError, |_| "max absolute error", Minimise, 0.0..=f64::INFINITY);

impl Additive<Regression> for MaxAbsoluteError {
    fn tally(&self, outcomes: &Outcomes<'_, Regression>) -> Result<Tally> {
        let errors = each_row(outcomes, absolute_error);
        let largest_of = |rows| {
            let mut largest = f64::NEG_INFINITY;
            sum::for_each_block(rows, outcomes.weights(), &errors, |errors, weights| {
                for (error, &weight) in errors.iter_mut().zip(weights.unwrap_or_default()) {
                    *error = if weight > 0.0 { *error } else { f64::NEG_INFINITY };
                }
                largest = errors.iter().copied().fold(largest, f64::max);
            });
            largest
        };
        Ok(Tally(vec![parallel::reduce(0..outcomes.len(), sum::CHUNK, &largest_of, &f64::max)]))
    }

    fn finish(&self, tally: &Tally, _: &[String]) -> Result<f64> {
        if tally.0[0] >= 0.0 { Ok(tally.0[0]) } else { Err(MetricError::no_weight(self.name()).into()) }
    }

    fn merge(&self, total: &mut Tally, other: &Tally) {
        total.0[0] = total.0[0].max(other.0[0]);
    }
}

/// The median of |truth − prediction|. Where the weight divides evenly between two errors, it is their midpoint.
#[derive(Debug, Clone, Copy)]
pub struct MedianAbsoluteError;

impl Metric<Regression> for MedianAbsoluteError {
    fn name(&self) -> String {
        "median absolute error".to_owned()
    }

    fn direction(&self) -> Direction {
        Direction::Minimise
    }

    fn range(&self) -> RangeInclusive<f64> {
        0.0..=f64::INFINITY
    }

    fn score(&self, outcomes: &Outcomes<'_, Regression>) -> Result<f64> {
        let (truth, predicted) = (outcomes.truth(), outcomes.predicted());
        let error = |row: usize| absolute_error(truth[row], predicted[row]);
        let median = quantiles(outcomes.len(), error, outcomes.weights(), [0.5]);
        Ok(median.ok_or_else(|| MetricError::no_weight(self.name()))?[0])
    }
}
