//! Where each candidate stands during a run. Strategies read and narrow this.

mod entry;
mod leaders;
mod luck;
mod outcome;
mod proposals;

pub(crate) use entry::Entry;
pub(crate) use outcome::RunResult;

use std::cell::OnceCell;
use std::sync::Arc;

use super::monitor::Monitor;
use super::scores::Scores;
use super::{Controls, DropReason, Event, Lineup, Plan};
use crate::data::Task;

pub(crate) struct Standings<'a, 'm, T: Task> {
    /// The plan with full effort.
    pub plan: &'a Arc<Plan<'m, T>>,
    lineup: &'a Lineup<'m, T>,
    /// Those that the next round scores, best first.
    pub running: Vec<Entry<'a, 'm, T>>,
    dropped: Vec<(Entry<'a, 'm, T>, DropReason)>,
    /// Those that finished or failed.
    settled: Vec<Entry<'a, 'm, T>>,
    pub(super) monitor: Monitor<'a, 'm>,
    pub(super) fits_left: usize,
    /// That of the whole field, once it was sought. The inner `None` means that it could not be estimated.
    luck: Option<Option<f64>>,
}

impl<'a, 'm, T: Task> Standings<'a, 'm, T> {
    pub(super) fn new(plan: &'a Arc<Plan<'m, T>>, lineup: &'a Lineup<'m, T>, controls: &'a Controls<'m>) -> Self {
        let monitor = Monitor::new(controls, plan.setup().rows.cancel_token(), plan.metric().direction());
        let (fits_left, (running, dropped, settled)) = (controls.max_fits.unwrap_or(usize::MAX), Default::default());
        let mut standings = Self { plan, lineup, running, dropped, settled, monitor, fits_left, luck: None };
        standings.enter(lineup.places());
        standings
    }

    /// A candidate that would ignore the rows' weights fails from the start.
    fn enter(&mut self, places: impl IntoIterator<Item = usize>) {
        for place in places {
            let candidate = &self.lineup.seat(place).candidate;
            let failure = candidate.description.check_weights(self.plan.rows()).err().map(|cause| (0, cause));
            let list = if failure.is_some() { &mut self.settled } else { &mut self.running };
            let (scores, loss) = (Scores::new(), OnceCell::new());
            list.push(Entry { place, candidate, scores, failure, rounds: 0, standing: None, loss });
        }
    }

    /// What is left of the budget.
    pub fn fits_left(&self) -> usize {
        self.fits_left
    }

    /// Whether to narrow the field by a round of `fits` fits each, after which the leader needs `reserve` more.
    pub fn can_narrow(&self, fits: usize, reserve: usize) -> bool {
        let has_rivals = self.running.len() > 1 || !self.running.is_empty() && self.has_result();
        has_rivals && self.can_spend(self.running.len().saturating_mul(fits).saturating_add(reserve))
    }

    fn can_spend(&self, fits: usize) -> bool {
        fits <= self.fits_left && !self.monitor.is_halted() && !self.monitor.is_out_of_time()
    }

    /// Sets aside those that failed, and those that lack one of `batches`.
    pub fn keep_those_with(&mut self, batches: &[usize], is_excused: impl Fn(&Entry<'a, 'm, T>) -> bool) {
        let reason = if self.monitor.is_cancelled() { DropReason::Cancelled } else { DropReason::OutOfTime };
        self.settled.extend(self.running.extract_if(.., |entry| entry.failure.is_some() && !is_excused(entry)));
        self.drop_if(|_, entry| {
            let has_all = batches.iter().all(|&batch| entry.scores.has(batch));
            (!has_all && !is_excused(entry)).then(|| reason.clone())
        });
    }

    /// Tells the observers of the failures of a round with less effort, but for those that are excused.
    pub fn announce_failures(&self, is_excused: impl Fn(&Entry<'a, 'm, T>) -> bool) {
        for entry in self.running.iter().filter(|entry| !is_excused(entry)) {
            if let Some((_, cause)) = &entry.failure {
                self.monitor.tell(Event::Failed { candidate: &entry.candidate.description, cause });
            }
        }
    }

    /// Ends a round on `plan`: scores the running on the batches that they have, and sorts them.
    pub fn end_round(&mut self, plan: &Plan<'_, T>) {
        for entry in &mut self.running {
            entry.rounds += 1;
            entry.standing = entry.score(plan);
        }
        self.running.sort_by(|a, b| a.best_first(b, plan));
        if let Some(Entry { candidate, standing: Some(score), .. }) = self.running.first() {
            self.monitor.lead(&candidate.description, *score);
        }
    }

    /// Drops each of the running for which `reason`, given its place among them, returns one.
    pub fn drop_if(&mut self, reason: impl Fn(usize, &Entry<'a, 'm, T>) -> Option<DropReason>) {
        let (mut places, mut reasons) = (0.., Vec::new());
        let is_dropped = |entry: &mut Entry<'a, 'm, T>| {
            places.next().and_then(|place| reason(place, entry)).map(|reason| reasons.push(reason)).is_some()
        };
        let entries: Vec<_> = self.running.extract_if(.., is_dropped).collect();
        for (entry, reason) in entries.into_iter().zip(reasons) {
            self.monitor.tell(Event::Dropped { candidate: &entry.candidate.description, reason: &reason });
            self.dropped.push((entry, reason));
        }
    }

    /// Sets aside the running, which have every batch.
    pub fn settle(&mut self) {
        self.settled.append(&mut self.running);
    }

    /// Takes back the best of the dropped that the budget can finish, if the run may go on and there is one.
    pub fn revive_best(&mut self) {
        let affordable = |&at: &usize| self.dropped[at].0.fits_left(self.plan) <= self.fits_left;
        let waiting = (0..self.dropped.len()).filter(|_| !self.monitor.is_halted()).filter(affordable);
        let best = waiting.min_by(|&a, &b| self.dropped[a].0.best_first(&self.dropped[b].0, self.plan));
        self.running.extend(best.map(|at| Entry { loss: OnceCell::new(), ..self.dropped.swap_remove(at).0 }));
    }
}
