//! A run in rounds: racing or halving narrows the field, and the budget decides who finishes.

use super::candidate::Candidate;
use super::controls::Elimination;
use super::entrant::{Entrant, sort_best_first};
use super::executor::Executor;
use super::monitor::Monitor;
use super::record::Record;
use super::round::{Round, Store};
use super::selector::Settings;
use super::study::Study;
use super::{DropReason, Dropped, Effort, Event};
use crate::data::Task;
use crate::error::{Result, SearchError};

/// What became of a candidate that did not fail.
pub(super) enum Outcome<T: Task> {
    Finished(Record<T>),
    Dropped(Box<Dropped>),
}

pub(super) struct Tournament<'a, 'm, T: Task> {
    pub settings: &'a Settings<'m, T>,
    /// The folds with full effort.
    pub full: Round<'a, 'm, T>,
    /// Those still in the running, best first.
    pub field: Vec<Entrant<'a, T>>,
    dropped: Vec<(Entrant<'a, T>, DropReason)>,
    /// Those that finished or failed.
    settled: Vec<Entrant<'a, T>>,
    fits_left: usize,
}

/// The outcome of each of `candidates`, in order.
pub(super) fn hold<'m, T: Task>(
    settings: &Settings<'m, T>,
    executor: &Executor<'_, 'm, T>,
    store: Option<&dyn Store<T>>,
    candidates: &[&Candidate],
) -> Result<Vec<Result<Outcome<T>>>> {
    let (controls, study) = (&settings.controls, executor.study);
    let fits_left = controls.max_fits.unwrap_or(usize::MAX);
    if fits_left < study.folds.len() {
        return Err(SearchError::BudgetTooSmall { fits: fits_left, folds: study.folds.len() }.into());
    }
    let monitor = Monitor::new(controls, study.ranking_metric().direction());
    let full = Round { executor, effort: Effort::Full, monitor: &monitor, store };
    let field = candidates.iter().copied().map(Entrant::new).collect();
    let mut tournament = Tournament { settings, full, field, dropped: Vec::new(), settled: Vec::new(), fits_left };
    monitor.plan(candidates.len().saturating_mul(study.folds.len()));
    monitor.tell(Event::Started);
    let narrowed = match controls.elimination {
        Some(Elimination::Racing(racing)) => racing.narrow(&mut tournament),
        Some(Elimination::Halving(halving)) => halving.narrow(&mut tournament),
        None => Ok(()),
    };
    if narrowed.is_ok() {
        tournament.finish();
    }
    monitor.tell(Event::Finished);
    narrowed.and(monitor.check())?;
    if monitor.is_cancelled() && !tournament.settled.iter().any(|entrant| entrant.failure.is_none()) {
        return Err(SearchError::Cancelled.into());
    }
    Ok(tournament.outcomes())
}

impl<'a, 'm, T: Task> Tournament<'a, 'm, T> {
    pub fn study(&self) -> &'a Study<'m, T> {
        self.full.executor.study
    }

    /// Pays for a round of `fits` fits for each of the field, if the leader can still be finished with `reserve` more.
    pub fn pay_for_round(&mut self, fits: usize, reserve: usize) -> bool {
        let (monitor, cost) = (self.full.monitor, self.field.len().saturating_mul(fits));
        let goes_on = self.field.len() > 1 && !monitor.is_halted() && !monitor.is_out_of_time();
        let pays = goes_on && cost.saturating_add(reserve) <= self.fits_left;
        self.fits_left -= if pays { cost } else { 0 };
        pays
    }

    /// Sets aside those that failed, and those that lack one of `batches`.
    pub fn keep_those_with(&mut self, batches: &[usize], is_excused: impl Fn(&Entrant<'a, T>) -> bool) {
        let reason = if self.full.monitor.is_cancelled() { DropReason::Cancelled } else { DropReason::OutOfTime };
        self.settled.extend(self.field.extract_if(.., |entrant| entrant.failure.is_some() && !is_excused(entrant)));
        self.drop_if(|_, entrant| {
            let has_all = batches.iter().all(|batch| entrant.parts.contains_key(batch));
            (!has_all && !is_excused(entrant)).then(|| reason.clone())
        });
    }

    /// Ends a round on `study`: scores the field on the batches that it has, and sorts it.
    pub fn take_standings(&mut self, study: &Study<'_, T>) {
        for entrant in &mut self.field {
            entrant.rounds += 1;
            entrant.standing = entrant.failure.is_none().then(|| entrant.score(study).ok()).flatten();
        }
        sort_best_first(&mut self.field, study, |entrant| entrant);
        if let Some(Entrant { candidate, standing: Some(score), .. }) = self.field.first() {
            self.full.monitor.lead(candidate, *score);
        }
    }

    /// Drops each of the field for which `reason`, given its place, returns one.
    pub fn drop_if(&mut self, reason: impl Fn(usize, &Entrant<'a, T>) -> Option<DropReason>) {
        for (place, entrant) in std::mem::take(&mut self.field).into_iter().enumerate() {
            match reason(place, &entrant) {
                Some(reason) => {
                    let candidate = &entrant.candidate.description;
                    self.full.monitor.tell(Event::Dropped { candidate, reason: &reason });
                    self.dropped.push((entrant, reason));
                }
                None => self.field.push(entrant),
            }
        }
    }

    /// Finishes the field. If nobody gets a score, the best of the dropped come back, one at a time.
    fn finish(&mut self) {
        if self.finish_field() {
            return;
        }
        let mut waiting = std::mem::take(&mut self.dropped);
        let study = self.study();
        sort_best_first(&mut waiting, study, |(entrant, _)| entrant);
        let mut has_result = false;
        for (entrant, reason) in waiting {
            if has_result || self.full.monitor.is_halted() || entrant.fits_left(study) > self.fits_left {
                self.dropped.push((entrant, reason));
            } else {
                self.field.push(entrant);
                has_result = self.finish_field();
            }
        }
    }

    /// Runs as many of the field as the budget allows on the batches that they all lack. Returns whether one scored.
    fn finish_field(&mut self) -> bool {
        let (study, monitor) = (self.study(), self.full.monitor);
        let Some(leader) = self.field.first() else { return false };
        let batches: Vec<usize> = (0..study.batches()).filter(|batch| !leader.parts.contains_key(batch)).collect();
        let each = leader.fits_left(study);
        let affordable = self.fits_left / each;
        self.drop_if(|place, _| (place >= affordable).then_some(DropReason::OutOfFits));
        self.fits_left -= self.field.len() * each;
        monitor.plan(self.field.len() * each);
        monitor.tell(Event::Round { candidates: self.field.len(), effort: Effort::Full });
        self.full.run(&mut self.field, &batches);
        self.keep_those_with(&batches, |_| false);
        let has_result = self.field.iter().any(|entrant| entrant.score(study).is_ok());
        self.settled.append(&mut self.field);
        has_result
    }

    fn outcomes(mut self) -> Vec<Result<Outcome<T>>> {
        sort_best_first(&mut self.dropped, self.full.executor.study, |(entrant, _)| entrant);
        let settled = self.settled.into_iter().map(|Entrant { candidate, parts, failure, .. }| {
            let record = Record { parts: parts.into_values().collect() };
            (candidate.position, failure.map_or(Ok(Outcome::Finished(record)), |(_, cause)| Err(cause)))
        });
        let dropped =
            self.dropped.into_iter().enumerate().map(|(place, (Entrant { candidate, standing, .. }, reason))| {
                let name = candidate.description.to_string();
                let dropped = Dropped { candidate: candidate.clone(), name, reason, partial_score: standing, place };
                (candidate.position, Ok(Outcome::Dropped(dropped.into())))
            });
        let mut outcomes: Vec<_> = settled.chain(dropped).collect();
        outcomes.sort_by_key(|(position, _)| *position);
        outcomes.into_iter().map(|(_, outcome)| outcome).collect()
    }
}
