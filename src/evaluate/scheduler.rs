//! The one loop that every way of searching goes through.

use std::sync::Arc;

use super::fitter::Fitter;
use super::round::{Round, Store};
use super::{Controls, Effort, Event, Field, Lineup, Outcome, Plan};
use crate::data::Task;
use crate::error::{Result, SearchError};
use crate::model::AnyPredictor;

/// Decides which fits run. It runs none itself.
pub(crate) trait Strategy<'m, T: Task> {
    /// What to score the running candidates on next, or `None` if it has no more to ask.
    fn ask(&mut self, field: &mut Field<'_, 'm, T>) -> Option<Request<'m, T>>;

    /// The results of `request` are in the field, unless the run was stopped.
    fn tell(&mut self, request: &Request<'m, T>, field: &mut Field<'_, 'm, T>);
}

/// One round, for every running candidate.
pub(crate) struct Request<'m, T: Task> {
    /// They rise.
    pub batches: Vec<usize>,
    /// Less than the full effort, and the plan that gives that.
    pub reduced: Option<(Effort, Plan<'m, T>)>,
    /// Of every `.1` jobs, only number `.0` is run.
    pub share: (usize, usize),
    /// The most fits that are expected after these.
    pub later_fits: usize,
}

impl<T: Task> Request<'_, T> {
    /// All the jobs of `batches` with full effort, and nothing after.
    pub fn of(batches: Vec<usize>) -> Self {
        Self { batches, reduced: None, share: (0, 1), later_fits: 0 }
    }
}

pub(crate) struct Scheduler<'a, 'm, T: Task> {
    field: Field<'a, 'm, T>,
    fitter: Fitter<'a, 'm, T>,
    controls: &'a Controls<'m>,
    store: Option<&'a dyn Store<T>>,
}

impl<'a, 'm, T: Task> Scheduler<'a, 'm, T> {
    pub fn new(
        plan: &'a Arc<Plan<'m, T>>,
        lineup: &'a Lineup<'m, T>,
        controls: &'a Controls<'m>,
        store: Option<&'a dyn Store<T>>,
    ) -> Self {
        let fitter = Fitter::new(plan, lineup, !controls.is_sequential);
        Self { field: Field::new(plan, lineup, controls), fitter, controls, store }
    }

    /// Follows each of `strategies` to its end.
    pub fn follow(&mut self, strategies: impl IntoIterator<Item = Box<dyn Strategy<'m, T>>>) -> Result<()> {
        let (fits, folds) = (self.field.fits_left, self.field.plan.folds().len());
        if fits < folds {
            return Err(SearchError::BudgetTooSmall { fits, folds }.into());
        }
        self.field.monitor.plan(self.field.running.len().saturating_mul(folds));
        self.field.monitor.tell(Event::Started);
        for mut strategy in strategies {
            while let Some(request) = strategy.ask(&mut self.field) {
                self.run(&request);
                strategy.tell(&request, &mut self.field);
            }
        }
        self.field.monitor.tell(Event::Finished);
        self.field.monitor.check()
    }

    fn run(&mut self, request: &Request<'m, T>) {
        let Field { plan, running, monitor, fits_left, .. } = &mut self.field;
        let fits = running.len() * request.batches.iter().map(|&batch| plan.folds_of(batch).len()).sum::<usize>();
        let effort = request.reduced.as_ref().map_or(Effort::Full, |(effort, _)| *effort);
        *fits_left -= fits;
        monitor.plan(fits.div_ceil(request.share.1) + request.later_fits);
        monitor.tell(Event::Round { candidates: running.len(), effort });
        let round = Round {
            batches: &request.batches,
            effort,
            share: request.share,
            is_watched: self.controls.are_watching(),
            monitor,
            store: self.store,
        };
        match &request.reduced {
            Some((_, plan)) => round.run(&mut Fitter::new(plan, self.fitter.lineup, self.fitter.is_parallel), running),
            None => round.run(&mut self.fitter, running),
        }
    }

    /// What became of every candidate. It is an error if the run was cancelled before any could be ranked.
    pub fn outcome(&mut self) -> Result<Outcome<'m, T>> {
        let outcome = self.field.outcome();
        if outcome.ranking.is_empty() && self.field.monitor.is_cancelled() {
            return Err(SearchError::Cancelled.into());
        }
        Ok(outcome)
    }

    /// The candidate at `place` in the lineup, fitted to be handed over.
    pub fn refit(&self, place: usize) -> Result<AnyPredictor<'m, T>> {
        self.fitter.refit(place)
    }
}
