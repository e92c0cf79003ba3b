//! Sharing work across folds. It needs every row, so only this crate's models may do it.
//!
//! The types are `pub` because they appear in hidden methods of public traits. They cannot be named outside.

use super::AnyPredictor;
use crate::data::{Inputs, Rows, Task};
use crate::error::Result;
use crate::metric::{Predictions, SquaredError};
use crate::split::Folds;

/// The whole job, shown to a family before any fold runs.
pub struct Plan<'a, T> {
    /// The development rows. Folds index into these.
    pub(crate) rows: &'a Rows<T>,
    pub(crate) folds: &'a Folds,
    pub(crate) wants: Wants,
}

/// What the metrics and the selector will read.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Wants {
    /// If not, [`Evidence::SquaredError`] will do for the validation rows.
    pub validation_predictions: bool,
    /// If not, [`Evidence::SquaredError`] will do for the training rows.
    pub training_predictions: bool,
    /// Class probabilities or scores.
    pub scores: bool,
    /// Training scores.
    pub training: bool,
}

/// One fold's rows. They are gathered when first read, once for all families.
pub struct FoldJob<T> {
    pub(crate) fold: usize,
    pub(crate) training: Rows<T>,
    pub(crate) validation: Rows<T>,
    /// The training rows, or a sample of them, if training scores are wanted.
    pub(crate) training_sample: Option<TrainingSample<T>>,
}

impl<T: Task> FoldJob<T> {
    /// One trial for each of `fitted`. `predict` serves all those that did not fail at once.
    pub(crate) fn trials<F>(
        &self,
        fitted: &[Result<F>],
        wants: Wants,
        predict: impl Fn(&[&F], &Inputs<'_>) -> Result<Vec<Predictions<T>>>,
    ) -> Result<Vec<Result<Trial<T>>>> {
        let usable: Vec<&F> = fitted.iter().flatten().collect();
        let evidence = |rows: &Rows<T>| -> Result<_> {
            Ok(predict(&usable, &rows.inputs().wanting_scores(wants.scores))?.into_iter().map(Evidence::Predictions))
        };
        let mut validation = evidence(&self.validation)?;
        let mut training = self.training_sample.as_ref().map(|sample| evidence(&sample.rows)).transpose()?;
        let trial = |member: &Result<F>| {
            member.as_ref().map_err(Clone::clone)?;
            let validation = validation.next().expect("each usable member is predicted");
            Ok(Trial { validation, training: training.as_mut().and_then(Iterator::next) })
        };
        Ok(fitted.iter().map(trial).collect())
    }
}

/// The training rows that get scored.
pub(crate) struct TrainingSample<T> {
    pub rows: Rows<T>,
    /// Their positions among the development rows.
    pub positions: crate::data::RowSet,
}

/// What a metric needs to score some rows.
pub enum Evidence<T: Task> {
    Predictions(Predictions<T>),
    /// For training rows, this covers all of them and not just the sample.
    SquaredError(SquaredError),
}

/// One candidate on one fold, or on a run of leave-one-out folds.
pub struct Trial<T: Task> {
    pub(crate) validation: Evidence<T>,
    /// Present if training scores are wanted.
    pub(crate) training: Option<Evidence<T>>,
}

/// A faster route to what plain fits would give. Any method may decline, and the plain route is then taken.
pub trait Shortcut<T: Task>: Send + Sync {
    /// One trial for each of `members` on one fold. Not called under leave-one-out.
    fn fold(&self, _job: &FoldJob<T>, _members: &[usize]) -> Option<Vec<Result<Trial<T>>>> {
        None
    }

    /// One trial for each of `members` on the leave-one-out folds of the rows in `run`; `None` declines that member.
    ///
    /// Each row's validation prediction comes from the fit without it, and its training prediction from the fit on all rows.
    fn leave_one_out(&self, _run: std::ops::Range<usize>, _members: &[usize]) -> Option<Vec<Option<Trial<T>>>> {
        None
    }

    /// `member`, fitted on all the development rows.
    fn refit(&self, _member: usize) -> Option<Result<AnyPredictor<'static, T>>> {
        None
    }
}
