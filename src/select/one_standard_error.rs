//! The one-standard-error rule, from stored results.

use super::Results;
use crate::data::Task;
use crate::error::{Result, SelectError};
use crate::evaluate::Uncertainty;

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
    let limit = direction.as_loss(top.validation_score()) + Uncertainty::of([top]).standard_error_of_folds(0)?;
    let close = (1..ranking.len()).take_while(|&place| direction.as_loss(ranking[place].validation_score()) <= limit);
    // Of two that are simpler in different ways, the one with the better score stays.
    let simpler = |simplest: usize, place: usize| {
        if ranking[place].description().is_simpler_than(ranking[simplest].description()) { place } else { simplest }
    };
    Ok(close.fold(0, simpler))
}
