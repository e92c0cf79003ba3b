use std::fmt;
use std::sync::Arc;

use super::study::Study;
use super::{Dropped, Failure, ModelSelector, Scored};
use crate::data::{Dataset, Task};
use crate::model::{FittedModel, Shared};

/// A ranking of candidates, and the winner fitted on all development rows. Cheap to clone.
///
/// It displays as a table. `'m` is `'static` unless a candidate or metric borrows.
pub struct Selection<'m, T: Task, L = f64, K = Shared> {
    pub(crate) selector: ModelSelector<'m, T, K>,
    pub(crate) development: Dataset<T, L>,
    pub(crate) ranking: Arc<[Scored<'m, T, L>]>,
    pub(crate) failures: Arc<[Failure]>,
    pub(crate) dropped: Arc<[Dropped]>,
    /// The winner's place in the ranking.
    pub(crate) chosen: usize,
    pub(crate) model: FittedModel<'m, T, L, K>,
}

impl<'m, T: Task, L, K> Selection<'m, T, L, K> {
    /// The candidates that were scored on every fold, best first.
    pub fn ranking(&self) -> &[Scored<'m, T, L>] {
        &self.ranking
    }

    /// The winner's row of the ranking.
    pub fn best(&self) -> &Scored<'m, T, L> {
        &self.ranking[self.chosen]
    }

    /// The candidates that failed, as listed, each with its cause.
    pub fn failures(&self) -> &[Failure] {
        &self.failures
    }

    /// The candidates that racing, halving, a budget or cancellation left unfinished, from the one that came nearest.
    pub fn dropped(&self) -> &[Dropped] {
        &self.dropped
    }

    /// The winner, fitted.
    pub fn model(&self) -> &FittedModel<'m, T, L, K> {
        &self.model
    }

    /// The rows that the selection was made on.
    pub fn development(&self) -> &Dataset<T, L> {
        &self.development
    }

    pub(crate) fn study(&self) -> &Study<'m, T> {
        &self.best().study
    }
}

impl<T: Task, L, K> Clone for Selection<'_, T, L, K> {
    fn clone(&self) -> Self {
        Self {
            selector: self.selector.clone(),
            development: self.development.clone(),
            ranking: self.ranking.clone(),
            failures: self.failures.clone(),
            dropped: self.dropped.clone(),
            chosen: self.chosen,
            model: self.model.clone(),
        }
    }
}

impl<T: Task, L, K> fmt::Debug for Selection<'_, T, L, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Selection")
            .field("ranking", &self.ranking)
            .field("failures", &self.failures)
            .field("dropped", &self.dropped)
            .finish_non_exhaustive()
    }
}
