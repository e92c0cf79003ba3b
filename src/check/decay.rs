//! The score on the new rows, against the expected one.

use std::ops::RangeInclusive;

use crate::data::{Rows, Task};
use crate::error::{CheckError, Result};
use crate::evaluate::{AnyMetric, checked_score};
use crate::metric::{Outcomes, by_name, objective_of};
use crate::model::{Predictor, Reference, predict_checked};
use crate::stats::{LEVEL, ROUNDING, Reach, Scoring};

/// On very many rows any gap is clear. One below this share of the expected error is not worth a claim.
const LEAST_EXCESS: f64 = 0.05;

/// A model's score on new rows, beside what was expected of it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Decay {
    /// The name of the ranking metric, or of its objective if it has a bound.
    pub metric: String,
    /// The number of new rows that have a target.
    pub rows: usize,
    /// Their score.
    pub score: f64,
    /// Its 95% interval. An infinite score is both ends.
    pub interval: RangeInclusive<f64>,
    /// The selection's corrected score, or the test score for a model that was refitted on all rows.
    pub expected: f64,
    /// Its 95% interval.
    pub expected_interval: RangeInclusive<f64>,
    /// Whether the score is worse by more than the two intervals combined, and by over 5% of the expected error.
    pub is_clear: bool,
}

pub(super) fn of<T: Task>(
    model: &dyn Predictor<T>,
    reference: &Reference,
    metric: Option<AnyMetric<'_, T>>,
    rows: &Rows<T>,
) -> Result<Decay> {
    let expected = reference.score.as_ref().ok_or(CheckError::NoExpectedScore)?;
    let unknown = || CheckError::NeedsMetric { metric: expected.metric.clone() };
    let ranking = metric.or_else(|| by_name(&expected.metric, rows.schema().classes())).ok_or_else(unknown)?;
    let metric = objective_of(&*ranking);
    if metric.name() != expected.metric {
        return Err(unknown().into());
    }
    if rows.has_weights() != reference.has_weights {
        return Err(CheckError::WeightsOnOneSide { side: if rows.has_weights() { "new" } else { "training" } }.into());
    }
    let predictions = predict_checked(model, &rows.inputs())?;
    let (score, direction) = (checked_score(metric, &Outcomes::of_rows(rows, &predictions))?, metric.direction());
    let mut interval = match score.is_finite() {
        true => Scoring { metric, rows, predictions: &predictions, seed: rows.seed() }.interval(score, LEVEL)?,
        false => score..=score,
    };
    let expected_reach = Reach::of(expected.low..=expected.high, expected.value, direction);
    if score.is_finite() && lacks_structure(rows, reference) {
        // The rows' own interval takes them for independent, which those behind the expected score were not.
        let (reach, (least, most)) =
            (expected_reach.worse * (expected.rows as f64 / rows.len() as f64).sqrt(), metric.range().into_inner());
        let (low, high) = direction.widened(interval, score, reach, reach).into_inner();
        interval = low.max(least)..=high.min(most);
    }

    let margin = Reach::of(interval.clone(), score, direction).margin_behind(expected_reach);
    let least = LEAST_EXCESS * direction.error(expected.value, metric.range()) + ROUNDING * expected.value.abs();
    Ok(Decay {
        metric: metric.name(),
        rows: rows.len(),
        score,
        interval,
        expected: expected.value,
        expected_interval: expected.low..=expected.high,
        is_clear: direction.as_loss(score - expected.value) > margin.max(least)
            && !is_exact(rows, predictions.values()),
    })
}

fn lacks_structure<T: Task>(rows: &Rows<T>, reference: &Reference) -> bool {
    let structure = &rows.table().structure;
    reference.group_size.is_some() && structure.groups.is_none() || reference.follows_time && structure.times.is_none()
}

/// An exact fit leaves errors of rounding only, and those can double by chance.
fn is_exact<T: Task>(rows: &Rows<T>, predicted: &[T::Target]) -> bool {
    let scale = rows.y().iter().fold(0.0, |most: f64, &truth| most.max(truth.into().abs()));
    let is_near =
        |(&truth, &predicted): (&T::Target, &T::Target)| (truth.into() - predicted.into()).abs() <= ROUNDING * scale;
    rows.schema().classes().is_empty() && rows.y().iter().zip(predicted).all(is_near)
}
