use std::collections::BTreeMap;

use super::candidate::Candidate;
use super::record::{Part, Record, combine};
use super::study::Study;
use crate::data::Task;
use crate::error::{Error, Result};

/// A candidate part of the way through a run.
pub(super) struct Entrant<'c, T: Task> {
    pub candidate: &'c Candidate,
    /// By batch.
    pub parts: BTreeMap<usize, Part<T>>,
    /// Its failure on the earliest batch, with that batch.
    pub failure: Option<(usize, Error)>,
    /// The number of rounds of racing or halving that it has been through.
    pub rounds: usize,
    /// Its score after the last of those, if defined.
    pub standing: Option<f64>,
}

impl<'c, T: Task> Entrant<'c, T> {
    pub fn new(candidate: &'c Candidate) -> Self {
        Self { candidate, parts: BTreeMap::new(), failure: None, rounds: 0, standing: None }
    }

    pub fn fails_before(&self, batch: usize) -> bool {
        self.failure.as_ref().is_some_and(|(failed, _)| *failed < batch)
    }

    /// Whichever thread is first, the failure that stays is that of the earliest batch.
    pub fn take(&mut self, batch: usize, result: Result<Part<T>>) {
        match result {
            Ok(part) => drop(self.parts.insert(batch, part)),
            Err(cause) if !self.fails_before(batch) => self.failure = Some((batch, cause)),
            Err(_) => {}
        }
    }

    pub fn is_complete(&self, study: &Study<'_, T>) -> bool {
        self.parts.len() == study.batches()
    }

    /// A copy of its results.
    pub fn record(&self) -> Record<T> {
        Record { parts: self.parts.values().cloned().collect() }
    }

    /// The fits that it lacks.
    pub fn fits_left(&self, study: &Study<'_, T>) -> usize {
        study.folds.len() - self.parts.keys().map(|&batch| study.folds_of(batch).len()).sum::<usize>()
    }

    /// The ranking metric on the batches that it has, of which there must be one.
    pub fn score(&self, study: &Study<'_, T>) -> Result<f64> {
        if self.is_complete(study) {
            return self.record().validation_score(study, 0);
        }
        combine(study, 0, self.parts.values().map(|part| &part.validation[0]))
    }
}

/// Sorts by rounds survived, then by standing. Ties fall as they do in the ranking.
pub(super) fn sort_best_first<'c, T: Task, E>(
    field: &mut [E],
    study: &Study<'_, T>,
    entrant: impl Fn(&E) -> &Entrant<'c, T>,
) {
    let direction = study.ranking_metric().direction();
    field.sort_by(|a, b| {
        let (a, b) = (entrant(a), entrant(b));
        b.rounds.cmp(&a.rounds).then(match (a.standing, b.standing) {
            (Some(x), Some(y)) => direction.compare(x, y).then(a.candidate.break_tie(b.candidate)),
            (x, y) => y.is_some().cmp(&x.is_some()).then(a.candidate.position.cmp(&b.candidate.position)),
        })
    });
}
