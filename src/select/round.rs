//! The executor's schedule for a run that is watched or may stop: one candidate after another.

use std::sync::Mutex;

use foldhash::HashMap;
use rayon::prelude::*;

use super::candidate::Candidate;
use super::entrant::Entrant;
use super::executor::Executor;
use super::monitor::{Monitor, lock};
use super::record::Part;
use super::study::Study;
use super::{Effort, Event};
use crate::data::Task;
use crate::error::Result;

/// Results that outlive the process.
pub(super) trait Store<T: Task>: Sync {
    /// The stored result of `candidate` on `batch`.
    fn recall(&self, study: &Study<'_, T>, effort: Effort, batch: usize, candidate: &Candidate) -> Option<Part<T>>;

    /// Stores results that were fitted together: all of them, or none.
    fn keep(&self, study: &Study<'_, T>, effort: Effort, batch: usize, parts: &[(&Candidate, &Part<T>)]) -> Result<()>;
}

/// Some candidates on some batches, all with the same effort.
pub(super) struct Round<'a, 'm, T: Task> {
    pub executor: &'a Executor<'a, 'm, T>,
    pub effort: Effort,
    pub monitor: &'a Monitor<'a, 'm>,
    pub store: Option<&'a dyn Store<T>>,
}

impl<T: Task> Round<'_, '_, T> {
    /// Runs `field` on `batches`, which ascend, starting from its front. It may be reordered.
    ///
    /// Once time is up, only the first candidate and those under way go on.
    pub fn run(&self, field: &mut [Entrant<'_, T>], batches: &[usize]) {
        self.run_part(field, batches, |_| true);
    }

    /// Like [`run`](Self::run), for the jobs whose numbers `is_mine` accepts.
    pub fn run_part(&self, field: &mut [Entrant<'_, T>], batches: &[usize], is_mine: impl Fn(usize) -> bool + Sync) {
        self.gather_families(field);
        let units = field.chunk_by_mut(|a, b| self.executor.fits_together(a.candidate, b.candidate));
        let units: Vec<Mutex<&mut [Entrant<'_, T>]>> = units.map(Mutex::new).collect();
        let started = units.iter().enumerate().take_while(|(place, _)| *place == 0 || !self.monitor.is_out_of_time());
        let jobs = started.flat_map(|(_, unit)| batches.iter().map(move |&batch| (unit, batch))).enumerate();
        let jobs = jobs.take_while(|_| !self.monitor.is_halted()).filter(|(job, _)| is_mine(*job));
        // Unlike an indexed parallel iterator, the bridge hands jobs out in order.
        match self.executor.parallel {
            true => jobs.par_bridge().for_each(|(_, (unit, batch))| self.job(unit, batch)),
            false => jobs.for_each(|(_, (unit, batch))| self.job(unit, batch)),
        }
    }

    /// Moves the members of each family that shares work up to its first, in their own order.
    fn gather_families(&self, field: &mut [Entrant<'_, T>]) {
        let mut firsts = HashMap::default();
        let mut place_of = |(place, entrant): (usize, &Entrant<'_, T>)| {
            let candidate = entrant.candidate;
            let shares = self.executor.fits_together(candidate, candidate);
            (candidate.position, if shares { *firsts.entry(candidate.family).or_insert(place) } else { place })
        };
        let places: HashMap<usize, usize> = field.iter().enumerate().map(&mut place_of).collect();
        field.sort_by_cached_key(|entrant| (places[&entrant.candidate.position], entrant.candidate.member));
    }

    fn job(&self, unit: &Mutex<&mut [Entrant<'_, T>]>, batch: usize) {
        let (study, monitor) = (self.executor.study, self.monitor);
        let folds = study.folds_of(batch);
        let candidates: Vec<&Candidate> = {
            let unit = lock(unit);
            // Skipping only some members would let timing decide who is fitted together, and so the last bits.
            if unit.iter().all(|entrant| entrant.fails_before(batch)) {
                return monitor.report(unit.len() * folds.len(), None);
            }
            unit.iter().map(|entrant| entrant.candidate).collect()
        };
        let Some(results) = self.results(&candidates, batch) else { return };
        let training_rows = if monitor.is_observed() { study.folds.fold(folds.start).training.len() } else { 0 };
        let is_full = self.effort == Effort::Full;
        for (member, (result, from_journal)) in results.into_iter().enumerate() {
            let (candidate, cause) = (&candidates[member].description, result.as_ref().err().cloned());
            let finished = {
                let entrant = &mut lock(unit)[member];
                let event = match &cause {
                    None => Some(Event::Fitted { candidate, fold: folds.start, training_rows, from_journal }),
                    Some(cause) => (is_full && entrant.failure.is_none()).then_some(Event::Failed { candidate, cause }),
                };
                entrant.take(batch, result);
                monitor.report(folds.len(), event);
                (monitor.is_observed() && is_full && entrant.is_complete(study)).then(|| entrant.record())
            };
            // A metric may use rayon, so no lock is held while it runs.
            match &finished.map(|record| record.validation_score(study, 0)) {
                Some(Ok(score)) => monitor.tell(Event::Scored { candidate, score: *score }),
                Some(Err(cause)) => monitor.tell(Event::Failed { candidate, cause }),
                None => {}
            }
        }
    }

    /// Each candidate's result, and whether it was stored. `None` if the run stopped before they were safe.
    fn results(&self, candidates: &[&Candidate], batch: usize) -> Option<Vec<(Result<Part<T>>, bool)>> {
        let study = self.executor.study;
        let recall = |candidate: &&Candidate| self.store?.recall(study, self.effort, batch, candidate);
        let recalled: Vec<Option<Part<T>>> = candidates.iter().map(recall).collect();
        let missing = candidates.iter().zip(&recalled).filter(|(_, part)| part.is_none());
        let missing: Vec<&Candidate> = missing.map(|(candidate, _)| *candidate).collect();
        let fresh = if missing.is_empty() { Vec::new() } else { self.executor.score_batch(&missing, batch) };
        // A fit that saw the flag may have cut its work short, even if it returned a model.
        if self.monitor.is_cancelled() {
            return None;
        }
        if let Some(store) = self.store {
            let parts = missing.iter().zip(&fresh).filter_map(|(one, part)| Some((*one, part.as_ref().ok()?)));
            if let Err(cause) = store.keep(study, self.effort, batch, &parts.collect::<Vec<_>>()) {
                self.monitor.abort(cause);
                return None;
            }
        }
        let mut fresh = fresh.into_iter().map(|result| (result, false));
        recalled.into_iter().map(|part| part.map(|part| (Ok(part), true)).or_else(|| fresh.next())).collect()
    }
}
