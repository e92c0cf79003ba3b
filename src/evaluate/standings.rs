//! Where each candidate stands during a run. Strategies read and narrow this.

use std::cell::OnceCell;
use std::cmp::Ordering;
use std::sync::Arc;

use super::monitor::Monitor;
use super::scores::{BatchScores, Scores};
use super::uncertainty::luck_of_field;
use super::{Candidate, Controls, DropReason, Dropped, Evaluated, Event, Failure, Lineup, Plan};
use crate::data::Task;
use crate::error::{Error, Result};

/// One candidate's results so far.
pub(crate) struct Entry<'a, 'm, T: Task> {
    /// Its place in the lineup.
    pub(super) place: usize,
    pub candidate: &'a Arc<Candidate<'m, T>>,
    pub scores: Scores<T>,
    /// Its failure on the earliest batch, with that batch.
    pub failure: Option<(usize, Error)>,
    /// The number of rounds of racing or halving that it has been through.
    rounds: usize,
    /// Its score after the last of those, if defined.
    standing: Option<f64>,
    /// What it came to once it left the running, if anyone has asked.
    loss: OnceCell<f64>,
}

impl<T: Task> Entry<'_, '_, T> {
    pub(super) fn fails_before(&self, batch: usize) -> bool {
        self.failure.as_ref().is_some_and(|(failed, _)| *failed < batch)
    }

    /// Whichever thread is first, the failure that stays is that of the earliest batch.
    pub(super) fn take(&mut self, batch: usize, result: Result<BatchScores<T>>) {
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
    fn best_first(&self, other: &Self, plan: &Plan<'_, T>) -> Ordering {
        other.rounds.cmp(&self.rounds).then_with(|| match (self.standing, other.standing) {
            (Some(a), Some(b)) => {
                plan.metric().direction().compare(a, b).then_with(|| self.candidate.break_tie(other.candidate))
            }
            (a, b) => b.is_some().cmp(&a.is_some()).then(self.place.cmp(&other.place)),
        })
    }
}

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
    luck: Option<Option<f64>>,
}

/// What became of every candidate.
pub(crate) struct RunResult<'m, T: Task> {
    /// Best first.
    pub ranking: Vec<Evaluated<'m, T>>,
    pub failures: Vec<Failure>,
    /// From the one that came nearest.
    pub dropped: Vec<Dropped>,
    /// The luck of choosing among all the candidates, if it could be estimated before the first was dropped.
    pub luck_of_field: Option<f64>,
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

    /// The candidates that are yet to be proposed.
    pub fn waiting(&self) -> usize {
        self.lineup.waiting()
    }

    /// Enters the next batch of proposals, if there is one and the budget can finish a candidate. None may be running.
    pub fn enter_proposals(&mut self) -> bool {
        if self.waiting() == 0 || !self.can_spend(self.plan.folds().len()) {
            return false;
        }
        let champion = self.champion();
        let mut losses = vec![f64::INFINITY; self.lineup.len()];
        self.settled.iter().for_each(|entry| losses[entry.place] = self.final_loss(entry));
        // Folds differ in how hard they are, so part of them shows only how far a candidate is behind.
        for (entry, _) in self.dropped.iter().filter(|(entry, _)| entry.standing.is_some()) {
            let Some(champion) = champion else { break };
            let so_far = |one: &Entry<'a, 'm, T>| one.scores.loss_on(entry.scores.numbers(), self.plan);
            let estimate = || self.final_loss(champion) + (so_far(entry) - so_far(champion)).max(0.0);
            losses[entry.place] = *entry.loss.get_or_init(estimate);
        }
        self.enter(self.lineup.extend(|place| losses[place]));
        true
    }

    /// The loss of a settled candidate, which is infinite if it failed.
    fn final_loss(&self, entry: &Entry<'a, 'm, T>) -> f64 {
        *entry.loss.get_or_init(|| {
            let score = entry.failure.is_none().then(|| entry.scores.validation(self.plan, 0).ok()).flatten();
            score.map_or(f64::INFINITY, |score| self.plan.metric().direction().as_loss(score))
        })
    }

    /// The finished candidates that could win.
    fn finishers(&self) -> impl Iterator<Item = &Entry<'a, 'm, T>> {
        // Turning a loss into a loss gives the score back.
        let score = |entry| self.plan.metric().direction().as_loss(self.final_loss(entry));
        self.settled.iter().filter(move |entry| self.plan.can_win(score(entry)))
    }

    /// Whether a candidate that could win has finished.
    pub fn has_result(&self) -> bool {
        self.finishers().next().is_some()
    }

    fn champion(&self) -> Option<&Entry<'a, 'm, T>> {
        self.finishers().min_by(|a, b| self.final_loss(a).total_cmp(&self.final_loss(b)).then(a.place.cmp(&b.place)))
    }

    /// The best of the running, or the best that has finished if that did as well on the same batches.
    pub fn leader(&self) -> Option<&Entry<'a, 'm, T>> {
        let first = self.running.first()?;
        let so_far = |entry: &Entry<'a, 'm, T>| entry.scores.loss_on(first.scores.numbers(), self.plan);
        Some(self.champion().filter(|champion| so_far(champion) <= so_far(first)).unwrap_or(first))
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
            entry.standing = entry.failure.is_none().then(|| entry.scores.validation(plan, 0).ok()).flatten();
        }
        self.running.sort_by(|a, b| a.best_first(b, plan));
        if let Some(Entry { candidate, standing: Some(score), .. }) = self.running.first() {
            self.monitor.lead(&candidate.description, *score);
        }
    }

    /// Estimates the luck of choosing among the whole field, unless that was done.
    ///
    /// `seen` describes the results that the running have. It is for halving, which then forgets them.
    pub fn note_luck(&mut self, seen: &Plan<'_, T>) {
        let scored = self.running.iter().filter(|entry| entry.standing.is_some_and(f64::is_finite));
        self.luck.get_or_insert_with(|| luck_of_field(self.plan, seen, scored.map(|one| (one.place, &one.scores))));
    }

    /// The same once a race is over, from the folds that all who took part have run.
    pub(super) fn note_luck_of_race(&mut self) {
        let raced = || self.dropped.iter().map(|(entry, _)| entry).filter(|entry| entry.standing.is_some());
        let shared = raced().map(|entry| entry.scores.numbers()).min_by_key(|folds| folds.len());
        let Some(shared) = shared.filter(|_| self.luck.is_none()) else { return };
        let field = self.settled.iter().filter(|entry| entry.failure.is_none()).chain(raced());
        let field = field.map(|entry| (entry.scores.loss_on(shared, self.plan), entry));
        let mut field = Vec::from_iter(field.filter(|(loss, _)| loss.is_finite()));
        field.sort_by(|(a, one), (b, other)| a.total_cmp(b).then_with(|| one.candidate.break_tie(other.candidate)));
        let scores = Vec::from_iter(field.into_iter().map(|(_, entry)| (entry.place, entry.scores.only(shared))));
        let seen = self.plan.on_folds(shared.iter().map(|&fold| self.plan.folds().fold(fold)).collect());
        self.luck = Some(luck_of_field(self.plan, &seen, scores.iter().map(|(place, scores)| (*place, scores))));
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

    /// Takes out those that finished or failed. The dropped stay, since they may yet be revived.
    pub(super) fn outcome(&mut self) -> RunResult<'m, T> {
        let (mut ranking, mut failures) = (Vec::with_capacity(self.settled.len()), Vec::new());
        for Entry { candidate, scores, failure, .. } in self.settled.drain(..) {
            match failure.map_or_else(|| Evaluated::new(candidate.clone(), self.plan, scores), |(_, cause)| Err(cause))
            {
                Ok(evaluated) => ranking.push(evaluated),
                Err(cause) => {
                    let (position, name) = (candidate.position, candidate.description.to_string().into());
                    failures.push(Failure { position, name, cause });
                }
            }
        }
        ranking.sort_unstable_by(Evaluated::rank_against);
        self.dropped.sort_by(|(a, _), (b, _)| a.best_first(b, self.plan));
        let dropped = |(Entry { candidate, standing, .. }, reason): &(Entry<'a, 'm, T>, DropReason)| Dropped {
            position: candidate.position,
            description: candidate.description.clone(),
            name: candidate.description.to_string(),
            reason: reason.clone(),
            partial_score: *standing,
        };
        RunResult {
            ranking,
            failures,
            dropped: self.dropped.iter().map(dropped).collect(),
            luck_of_field: self.luck.flatten(),
        }
    }
}
