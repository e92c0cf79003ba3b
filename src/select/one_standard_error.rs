//! The one-standard-error rule, from stored results.

use super::Results;
use crate::data::Task;
use crate::error::{Result, SelectError};
use crate::evaluate::{Evaluated, Uncertainty};
use crate::stats::Variance;

/// The place of the simplest row within one standard error of the top one.
pub(super) fn within_one_standard_error<T: Task>(results: &Results<'_, T>) -> Result<usize> {
    let (ranking, direction) = (results.ranking(), results.metric().direction());
    let top = &ranking[0];
    if !ranking[1..].iter().any(|row| row.description().model() == top.description().model()) {
        return Ok(0);
    }
    if top.description().complexity().is_none() {
        return Err(SelectError::NoComplexity { name: top.name().to_owned() }.into());
    }
    let limit = direction.as_loss(top.validation_score()) + plain_standard_error(top)?;
    let close = (1..ranking.len()).take_while(|&place| direction.as_loss(ranking[place].validation_score()) <= limit);
    // Of two that are simpler in different ways, the one with the better score stays.
    let simpler = |simplest: usize, place: usize| {
        if ranking[place].description().is_simpler_than(ranking[simplest].description()) { place } else { simplest }
    };
    Ok(close.fold(0, simpler))
}

fn plain_standard_error<T: Task>(row: &Evaluated<'_, T>) -> Result<f64> {
    let folds = if row.plan().folds().is_leave_one_out() { Vec::new() } else { row.fold_scores()? };
    let finite = folds.into_iter().map(|fold| fold.validation.ok().filter(|score| score.is_finite()));
    match finite.collect::<Option<Vec<f64>>>() {
        Some(scores) if scores.len() > 1 => {
            Ok(Variance::of_sample(&scores).times(1.0 / scores.len() as f64).standard_error())
        }
        _ => Uncertainty::of([row]).plain_standard_error(0),
    }
}
