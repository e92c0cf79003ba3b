//! Candidates that were fitted together on one fold, by a shortcut or plainly.

use std::ops::Range;

use crate::data::{Inputs, Task};
use crate::error::{Error, Result};
use crate::metric::{Predictions, SquaredError};

/// Which of a fold's rows are scored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Validation,
    Training,
}

/// The candidates are numbered in the order in which they were asked for.
pub trait Fits<T: Task> {
    /// For each of `candidates`, its predictions, not yet checked, or why it could not fit or predict.
    fn predict(&self, candidates: Range<usize>, inputs: &Inputs<'_>) -> Vec<Result<Predictions<T>>>;

    /// For each candidate, its sums over all the rows of a side, if they can be had without predicting.
    fn squared_errors(&self, _side: Side) -> Option<Vec<Result<SquaredError>>> {
        None
    }
}

/// `fitted` models, of which `predict` serves all that did not fail at once.
pub(crate) fn fits_of<'a, T: Task, F: 'a>(
    fitted: Vec<Result<F>>,
    predict: impl Fn(&[&F], &Inputs<'_>) -> Result<Vec<Result<Predictions<T>>>> + 'a,
) -> Box<dyn Fits<T> + 'a> {
    struct Together<F, P>(Vec<Result<F>>, P);
    impl<T: Task, F, P> Fits<T> for Together<F, P>
    where
        P: Fn(&[&F], &Inputs<'_>) -> Result<Vec<Result<Predictions<T>>>>,
    {
        fn predict(&self, candidates: Range<usize>, inputs: &Inputs<'_>) -> Vec<Result<Predictions<T>>> {
            for_usable(&self.0[candidates], |usable| (self.1)(usable, inputs))
        }
    }
    Box::new(Together(fitted, predict))
}

/// Runs `work`, which gives one result each, on those of `all` that did not fail. The others keep their errors.
pub(crate) fn for_usable<F, R, E: Clone + Into<Error>>(
    all: &[Result<F, E>],
    work: impl FnOnce(&[&F]) -> Result<Vec<Result<R>>>,
) -> Vec<Result<R>> {
    let usable: Vec<&F> = all.iter().flatten().collect();
    let mut results = if usable.is_empty() { Ok(Vec::new()) } else { work(&usable) }.map(Vec::into_iter);
    let result = |one: &Result<F, E>| {
        one.as_ref().map_err(|cause| cause.clone().into())?;
        results.as_mut().map_err(|cause| cause.clone())?.next().expect("each usable one has a result")
    };
    all.iter().map(result).collect()
}
