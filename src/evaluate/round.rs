//! One round as jobs on the thread pool: their order, what they share, and where their results go.

use std::sync::{Arc, Mutex};

use foldhash::HashMap;

use super::fit_cache::{FitCache, FitKey};
use super::fitter::{Fitter, MOST_SHORTCUTS};
use super::lineup::Team;
use super::monitor::Monitor;
use super::scores::BatchScores;
use super::{Effort, Entry, Event, Plan};
use crate::data::{ColumnKind, Task};
use crate::error::Result;
use crate::model::FoldContext;
use crate::numeric::once::Once;
use crate::numeric::parallel::{self, lock};

/// Folds that will be read again stay gathered and encoded if they hold at most this many cells in all.
const MOST_KEPT_CELLS: usize = 1 << 25;

pub(super) struct Round<'a, 'm, T: Task> {
    pub batches: &'a [usize],
    pub effort: Effort,
    pub share: (usize, usize),
    /// If so, one team is finished after another. If not, one fold is, which all teams then read while it is in memory.
    pub is_watched: bool,
    pub monitor: &'a Monitor<'a, 'm>,
    pub cache: Option<&'a dyn FitCache<T>>,
}

type Entries<'e, 'a, 'm, T> = Mutex<&'e mut [Entry<'a, 'm, T>]>;
type SharedFold<T> = Arc<Once<FoldContext<T>>>;

impl<'m, T: Task> Round<'_, 'm, T> {
    /// Scores `entries`, starting from the front. They may be reordered.
    ///
    /// Once time is up, only the first team and those under way go on.
    pub fn run(&self, fitter: &mut Fitter<'_, 'm, T>, entries: &mut [Entry<'_, 'm, T>]) {
        let lineup = fitter.lineup;
        let mut firsts = HashMap::default();
        entries
            .iter()
            .enumerate()
            .for_each(|(at, entry)| _ = firsts.entry(lineup.seat(entry.place).team).or_insert(at));
        entries.sort_by_cached_key(|entry| (firsts[&lineup.seat(entry.place).team], entry.place));
        let teams = entries.chunk_by_mut(|a, b| lineup.seat(a.place).team == lineup.seat(b.place).team);
        let teams: Vec<_> = teams
            .enumerate()
            .map(|(number, team)| (number, lineup.seat(team[0].place).team, Mutex::new(team)))
            .collect();

        // A wave is as many teams as can have their shortcuts ready together.
        let pool_of = |(_, team, _): &(usize, Team, _)| if let Team::Pool(pool) = team { Some(*pool) } else { None };
        let mut pools = 0;
        let waves = teams.split_inclusive(|team| {
            pools += usize::from(pool_of(team).is_some());
            pool_of(team).is_some() && pools % MOST_SHORTCUTS == 0
        });
        let waves: Vec<_> = waves.collect();
        let is_reread = waves.len() > 1 || self.is_watched && teams.len() > 1;
        let kept = self.batches.iter().filter(|_| is_reread && fit_in_memory(fitter.plan, self.batches.len()));
        let kept: Vec<SharedFold<T>> = kept.map(|_| Arc::default()).collect();
        let fold = |at: usize| kept.get(at).cloned().unwrap_or_default();

        let may_start = |&&(number, ..): &&(usize, Team, _)| number == 0 || !self.monitor.is_out_of_time();
        for wave in waves.into_iter().take_while(|wave| may_start(&&wave[0]) && !self.monitor.is_halted()) {
            fitter.prepare(&Vec::from_iter(wave.iter().filter_map(pool_of)));
            let (fitter, batches) = (&*fitter, 0..self.batches.len());
            let jobs: Box<dyn Iterator<Item = _> + Send> = match self.is_watched {
                true => Box::new(
                    wave.iter()
                        .take_while(may_start)
                        .flat_map(|team| batches.clone().map(move |at| (team, at, fold(at)))),
                ),
                false => Box::new(
                    batches
                        .clone()
                        .map(|at| (at, fold(at)))
                        .flat_map(|(at, fold)| wave.iter().map(move |team| (team, at, fold.clone()))),
                ),
            };
            let jobs = jobs.take_while(|_| !self.monitor.is_halted());
            let jobs =
                jobs.filter(|((number, ..), at, _)| (number * batches.len() + at) % self.share.1 == self.share.0);
            let run = |((_, _, team), at, fold): (&(usize, Team, _), usize, SharedFold<T>)| {
                self.job(fitter, team, self.batches[at], &fold)
            };
            if fitter.is_parallel && wave.len() * batches.len() > 1 {
                parallel::in_turn(jobs, run);
            } else {
                jobs.for_each(run);
            }
        }
    }

    fn job(
        &self,
        fitter: &Fitter<'_, 'm, T>,
        team: &Entries<'_, '_, 'm, T>,
        batch: usize,
        fold: &Once<FoldContext<T>>,
    ) {
        let (plan, monitor) = (fitter.plan, self.monitor);
        let folds = plan.folds_of(batch);
        let candidates: Vec<usize> = {
            let team = lock(team);
            // Skipping only some members would let timing decide who is fitted together, and so the last bits.
            if team.iter().all(|entry| entry.fails_before(batch)) {
                return monitor.report(team.len() * folds.len(), None);
            }
            team.iter().map(|entry| entry.place).collect()
        };
        let Some(results) = self.results(fitter, &candidates, batch, fold) else { return };
        let training_rows = if monitor.is_observed() { plan.folds().fold(folds.start).training.len() } else { 0 };
        let is_full = self.effort == Effort::Full;
        for (member, (result, from_journal)) in results.into_iter().enumerate() {
            let candidate = &fitter.lineup.seat(candidates[member]).candidate.description;
            let cause = result.as_ref().err().cloned();
            let finished = {
                let entry = &mut lock(team)[member];
                let event = match &cause {
                    None => Some(Event::Fitted { candidate, fold: folds.start, training_rows, from_journal }),
                    Some(cause) => (is_full && entry.failure.is_none()).then_some(Event::Failed { candidate, cause }),
                };
                entry.take(batch, result);
                monitor.report(folds.len(), event);
                (monitor.is_observed() && is_full && entry.scores.is_complete(plan)).then(|| entry.scores.clone())
            };
            // A user's metric may use the thread pool, so no lock is held while it runs.
            match &finished.map(|scores| scores.validation(plan, 0)) {
                Some(Ok(score)) => monitor.tell(Event::Scored { candidate, score: *score }),
                Some(Err(cause)) => monitor.tell(Event::Failed { candidate, cause }),
                None => {}
            }
        }
    }

    /// Each candidate's result, and whether it was stored. `None` if the run stopped before they were safe.
    fn results(
        &self,
        fitter: &Fitter<'_, 'm, T>,
        candidates: &[usize],
        batch: usize,
        fold: &Once<FoldContext<T>>,
    ) -> Option<Vec<(Result<BatchScores<T>>, bool)>> {
        let (plan, effort) = (fitter.plan, self.effort);
        let key = |place: usize| {
            let (candidate, is_encoded) =
                (&fitter.lineup.seat(place).candidate.description, fitter.is_encoded(&[place]));
            FitKey { plan, effort, batch, candidate, is_encoded }
        };
        let recalled: Vec<_> = candidates.iter().map(|&place| self.cache?.recall(&key(place))).collect();
        let missing = candidates.iter().zip(&recalled).filter(|(_, scores)| scores.is_none()).map(|(place, _)| *place);
        let missing: Vec<usize> = missing.collect();
        let fresh = match plan.folds().is_leave_one_out() {
            _ if missing.is_empty() => Vec::new(),
            true => fitter.score_left_out(&missing, plan.folds_of(batch)),
            false => fitter.score_fold(&missing, fold.get_or_make(|| plan.fold(batch))),
        };
        // A fit that saw the flag may have cut its work short, even if it returned a model.
        if self.monitor.is_cancelled() {
            return None;
        }
        if let Some(cache) = self.cache {
            let scored =
                missing.iter().zip(&fresh).filter_map(|(&place, scores)| Some((key(place), scores.as_ref().ok()?)));
            if let Err(cause) = cache.keep(&Vec::from_iter(scored)) {
                self.monitor.abort(cause);
                return None;
            }
        }
        let mut fresh = fresh.into_iter().map(|result| (result, false));
        recalled.into_iter().map(|scores| scores.map(|scores| (Ok(scores), true)).or_else(|| fresh.next())).collect()
    }
}

fn fit_in_memory<T: Task>(plan: &Plan<'_, T>, folds: usize) -> bool {
    let width = |kind: &ColumnKind| if let ColumnKind::Categorical(levels) = kind { 1 + levels.len() } else { 1 };
    let columns: usize = plan.rows().schema().columns().iter().map(|column| width(column.kind())).sum();
    (1 + columns).saturating_mul(plan.rows().len()).saturating_mul(folds) <= MOST_KEPT_CELLS
}
