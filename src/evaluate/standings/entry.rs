use std::cell::OnceCell;
use std::cmp::Ordering;
use std::sync::Arc;

use crate::data::Task;
use crate::error::{Error, Result};
use crate::evaluate::scores::{BatchScores, Scores};
use crate::evaluate::{Candidate, Plan};

/// One candidate's results so far.
pub(crate) struct Entry<'a, 'm, T: Task> {
    /// Its place in the lineup.
    pub(in crate::evaluate) place: usize,
    pub candidate: &'a Arc<Candidate<'m, T>>,
    pub scores: Scores<T>,
    /// Its failure on the earliest batch, with that batch.
    pub failure: Option<(usize, Error)>,
    /// The number of rounds of racing or halving that it has been through.
    pub(super) rounds: usize,
    /// Its score after the last of those, if defined.
    pub(super) standing: Option<f64>,
    /// Its final or estimated loss, once it has left the running. It is computed when first read.
    pub(super) loss: OnceCell<f64>,
}

impl<T: Task> Entry<'_, '_, T> {
    /// Its score by the ranking metric on the folds that it has, unless it has failed or the score is undefined.
    pub(super) fn score(&self, plan: &Plan<'_, T>) -> Option<f64> {
        self.failure.is_none().then(|| self.scores.validation(plan, 0).ok()).flatten()
    }

    pub(in crate::evaluate) fn fails_before(&self, batch: usize) -> bool {
        self.failure.as_ref().is_some_and(|(failed, _)| *failed < batch)
    }

    /// Whichever thread is first, the failure that stays is that of the earliest batch.
    pub(in crate::evaluate) fn take(&mut self, batch: usize, result: Result<BatchScores<T>>) {
        match result {
            Ok(scores) => self.scores.insert(batch, scores),
            Err(cause) if !self.fails_before(batch) => self.failure = Some((batch, cause)),
            Err(_) => {}
        }
    }

    /// Forgets results that were had with less effort.
    pub fn clear_scores(&mut self) {
        self.scores = Scores::new();
    }

    /// The fits that it lacks.
    pub fn fits_left(&self, plan: &Plan<'_, T>) -> usize {
        plan.folds().len() - self.scores.numbers().iter().map(|&batch| plan.folds_of(batch).len()).sum::<usize>()
    }

    /// By rounds survived, then by standing. Ties fall as they do in the ranking.
    pub(super) fn best_first(&self, other: &Self, plan: &Plan<'_, T>) -> Ordering {
        other.rounds.cmp(&self.rounds).then_with(|| match (self.standing, other.standing) {
            (Some(a), Some(b)) => {
                plan.metric().direction().compare(a, b).then_with(|| self.candidate.break_tie(other.candidate))
            }
            (a, b) => b.is_some().cmp(&a.is_some()).then(self.place.cmp(&other.place)),
        })
    }
}
