//! Sharing work across folds. It needs every row, so only this crate's models may do it.

use std::ops::Range;

use super::{AnyPredictor, Fits, FoldContext};
use crate::data::{Rows, Task};
use crate::metric::Predictions;
use crate::preprocess::{Chain, Encoder};
use crate::split::Folds;

/// The whole job, shown to a built-in model before any fold runs.
pub struct Setup<'a, T> {
    /// The development rows before any default steps, with the run's cancel token. Folds index into these.
    pub(crate) rows: &'a Rows<T>,
    pub(crate) folds: &'a Folds,
    pub(crate) wants: Wants,
}

/// What the metrics and the selector will read.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Wants {
    /// If not, [`Fits::squared_errors`] will do for the validation rows.
    pub validation_predictions: bool,
    /// If not, it will do for the training rows.
    pub training_predictions: bool,
    /// Class probabilities or scores.
    pub scores: bool,
    /// Training scores.
    pub training: bool,
}

/// One candidate's predictions for a run of leave-one-out folds.
pub struct LeftOut<T: Task> {
    /// Each row's, by the fit without it.
    pub(crate) validation: Predictions<T>,
    /// Each row's by the fit on all rows, if training scores are wanted.
    pub(crate) training: Option<Predictions<T>>,
}

/// A faster route to what plain fits would give. Any method may decline, and the plain route is then taken.
///
/// It works on the rows as they are, so where they need the default steps it must allow for those, or decline.
/// `members` are positions among the models that it was made for.
pub trait Shortcut<T: Task>: Send + Sync {
    /// Fits on one fold. The fits are asked to predict some of that fold's scored rows, before any default steps.
    ///
    /// It is not called under leave-one-out.
    fn fit<'a>(&'a self, fold: &'a FoldContext<T>, members: &[usize]) -> Option<Box<dyn Fits<T> + 'a>>;

    /// For each of `members`, the leave-one-out folds of the rows in `run`. An inner `None` declines that member.
    fn leave_one_out(&self, _run: Range<usize>, _members: &[usize]) -> Option<Vec<Option<LeftOut<T>>>> {
        None
    }

    /// What the default steps learn from all the development rows, if it has found that out.
    fn encoder(&self) -> Option<Encoder> {
        None
    }

    /// `member`, fitted on the development `rows`. It gets its inputs from `steps`, which were fitted on those too.
    fn refit(&self, _rows: &Rows<T>, _steps: &Chain, _member: usize) -> Option<AnyPredictor<'static, T>> {
        None
    }
}
