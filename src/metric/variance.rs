//! Metrics that compare the errors with the spread of the truth.

use std::ops::Range;

use super::regression::{each_row, squared_error};
use super::tally::additive_metric;
use super::{Additive, Metric, Outcomes, SquaredError, Tally};
use crate::data::Regression;
use crate::error::{MetricError, Result};
use crate::numeric::moments::Moments;
use crate::numeric::{parallel, sum};

/// The moments of the truth, then the sums that `errors` makes of a run of rows.
fn tally<const N: usize>(
    metric: &(impl Additive<Regression> + Sync),
    outcomes: &Outcomes<'_, Regression>,
    errors: impl Fn(&Outcomes<'_, Regression>) -> [f64; N] + Sync,
) -> Tally {
    let truth = each_row(outcomes, |truth, _| truth);
    let tally_chunk = |rows: Range<usize>| {
        let moments = Moments::of_rows(rows.clone(), outcomes.weights(), &truth);
        Tally([&moments.sums()[..], &errors(&outcomes.slice(rows))].concat())
    };
    parallel::reduce(0..outcomes.len(), sum::CHUNK, &tally_chunk, &|mut total, other| {
        metric.merge(&mut total, &other);
        total
    })
}

/// 1 − `unexplained` / the spread of the truth.
fn explained_share(metric: &dyn Metric<Regression>, unexplained: f64, truth: Moments) -> Result<f64> {
    let error = if truth.weight == 0.0 {
        MetricError::no_weight(metric.name())
    } else if truth.spread == 0.0 {
        MetricError::undefined(metric.name(), "the truth is the same in every row")
    } else if !truth.spread.is_finite() || unexplained.is_nan() {
        MetricError::undefined(metric.name(), "the squares of the values overflow; rescale them")
    } else {
        return Ok(1.0 - unexplained / truth.spread);
    };
    Err(error.into())
}

/// 1 − Σ(truth − prediction)² / Σ(truth − mean truth)². It is negative for predictions worse than the mean.
///
/// Folds are pooled, so it is defined under leave-one-out. It is undefined if the truth is constant.
#[derive(Debug, Clone, Copy)]
#[doc(alias = "r2_score")]
pub struct RSquared;

additive_metric!(Regression: RSquared, |_| "R²", Maximise, f64::NEG_INFINITY..=1.0);

impl Additive<Regression> for RSquared {
    fn tally(&self, outcomes: &Outcomes<'_, Regression>) -> Result<Tally> {
        Ok(tally(
            self,
            outcomes,
            |run| [sum::weighted_sums(run.len(), run.weights(), &each_row(run, squared_error))[0]],
        ))
    }

    fn finish(&self, tally: &Tally, _: &[String]) -> Result<f64> {
        explained_share(self, tally.0[Moments::LEN], Moments::read(&tally.0))
    }

    fn merge(&self, total: &mut Tally, other: &Tally) {
        Moments::add_to(&mut total.0, &other.0);
        total.0[Moments::LEN] += other.0[Moments::LEN];
    }

    fn tally_squared_error(&self, sums: &SquaredError) -> Option<Tally> {
        let truth = Moments { weight: sums.weight, pivot: sums.truth_mean, offset: 0.0, spread: sums.truth_spread };
        Some(Tally([&truth.sums()[..], &[sums.squared_error]].concat()))
    }
}

/// 1 − variance(truth − prediction) / variance(truth): [`RSquared`], forgiving a constant bias.
///
/// It is undefined if the truth is constant.
#[derive(Debug, Clone, Copy)]
pub struct ExplainedVariance;

additive_metric!(Regression: ExplainedVariance, |_| "explained variance", Maximise, RSquared.range());

impl Additive<Regression> for ExplainedVariance {
    fn tally(&self, outcomes: &Outcomes<'_, Regression>) -> Result<Tally> {
        Ok(tally(self, outcomes, |run| {
            Moments::of_rows(0..run.len(), run.weights(), &each_row(run, |truth, predicted| truth - predicted)).sums()
        }))
    }

    fn finish(&self, tally: &Tally, _: &[String]) -> Result<f64> {
        explained_share(self, Moments::read(&tally.0[Moments::LEN..]).spread, Moments::read(&tally.0))
    }

    fn merge(&self, total: &mut Tally, other: &Tally) {
        Moments::add_to(&mut total.0, &other.0);
        Moments::add_to(&mut total.0[Moments::LEN..], &other.0[Moments::LEN..]);
    }
}
