//! Order statistics of the absolute errors.

use std::ops::{Range, RangeInclusive};

use twofloat::TwoFloat;

use super::mean_loss::scored_by_tallies;
use super::regression::{absolute_error, each_row};
use super::{Additive, Direction, Metric, Outcomes, Tally};
use crate::data::Regression;
use crate::error::{MetricError, Result};
use crate::numeric::{parallel, sum};

/// The largest |truth − prediction| among the rows whose weight is not zero.
#[derive(Debug, Clone, Copy)]
#[doc(alias = "max_error")]
pub struct MaxAbsoluteError;

impl Metric<Regression> for MaxAbsoluteError {
    scored_by_tallies!(Regression);

    fn name(&self) -> String {
        "max absolute error".to_owned()
    }

    fn direction(&self) -> Direction {
        Direction::Minimise
    }

    fn range(&self) -> RangeInclusive<f64> {
        0.0..=f64::INFINITY
    }
}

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
        Ok(median_error(outcomes).ok_or_else(|| MetricError::no_weight(self.name()))?)
    }
}

/// The midpoint of the smallest error with at least half the weight at or below it, and the smallest with more.
fn median_error(outcomes: &Outcomes<'_, Regression>) -> Option<f64> {
    let (len, truth, predicted) = (outcomes.len(), outcomes.truth(), outcomes.predicted());
    // Numbers that are not negative are ordered as their bits are.
    let bits = |row: usize| absolute_error(truth[row], predicted[row]).to_bits();
    // A histogram of the leading bits, about one cell for 64 rows, leaves few errors to be put in order.
    let width = (len / 64).max(1).ilog2().min(16);
    let cell = |row: usize| (bits(row) >> (63 - width)) as usize;
    let cells = sum::histogram(len, outcomes.weights(), 1 << width, |cells, row, weight| cells[cell(row)] += weight);
    let total = sum::total(&cells);
    // Weights such as 0.1 divide evenly only up to the rounding of their sums, which grows with their length.
    let terms = len.min(sum::histogram_run(cells.len())) as f64;
    let slack = if outcomes.weights().is_some() { total * f64::EPSILON * terms / 2.0 } else { 0.0 };
    let halves = [total / 2.0 - slack, (total / 2.0 + slack).next_up()];
    let (first, below) = reach(cells.iter().copied(), 0.0, halves[0])?;
    let (last, _) = reach(cells.iter().copied(), 0.0, halves[1])?;

    // One comparison, since a branch on either bound alone would go both ways at random.
    let is_central = |row: &usize| cell(*row).wrapping_sub(first) <= last - first && outcomes.weight(*row) > 0.0;
    let gather = |rows: Range<usize>| rows.filter(is_central).map(|row| (bits(row), outcomes.weight(row))).collect();
    let mut central: Vec<(u64, f64)> = parallel::reduce(0..len, sum::CHUNK, &gather, &parallel::joined);
    central.sort_unstable_by_key(|&(bits, _)| bits);
    let error_at = |half| {
        let (position, _) = reach(central.iter().map(|&(_, weight)| weight), below, half)?;
        Some(f64::from_bits(central[position].0))
    };
    Some(error_at(halves[0])?.midpoint(error_at(halves[1])?))
}

/// The first positive weight that brings `start` up to `goal`, or else the last one, and the sum before it.
fn reach(weights: impl Iterator<Item = f64>, start: f64, goal: f64) -> Option<(usize, f64)> {
    let (mut sum, mut found) = (TwoFloat::from(start), None);
    for (position, weight) in weights.enumerate().filter(|&(_, weight)| weight > 0.0) {
        found = Some((position, sum.hi()));
        sum += weight;
        if sum.hi() >= goal {
            break;
        }
    }
    found
}
