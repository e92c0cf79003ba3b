//! The one loop that every way of searching goes through.

use std::sync::Arc;

use super::blend::{Blend, blend};
use super::fitter::Fitter;
use super::round::Round;
use super::{Controls, Effort, Evaluated, Event, FitCache, Lineup, Plan, Request, RunResult, Standings, Strategy};
use crate::data::Task;
use crate::error::{Result, SearchError};
use crate::model::AnyPredictor;

pub(crate) struct Scheduler<'a, 'm, T: Task> {
    standings: Standings<'a, 'm, T>,
    fitter: Fitter<'a, 'm, T>,
    controls: &'a Controls<'m>,
    cache: Option<&'a dyn FitCache<T>>,
    blend: Option<Blend<'m, T>>,
}

impl<'a, 'm, T: Task> Scheduler<'a, 'm, T> {
    pub fn new(
        plan: &'a Arc<Plan<'m, T>>,
        lineup: &'a Lineup<'m, T>,
        controls: &'a Controls<'m>,
        cache: Option<&'a dyn FitCache<T>>,
    ) -> Self {
        let fitter = Fitter::new(plan, lineup, !controls.is_sequential);
        Self { standings: Standings::new(plan, lineup, controls), fitter, controls, cache, blend: None }
    }

    /// Follows `strategy` to its end.
    pub fn follow(&mut self, strategy: &mut dyn Strategy<'m, T>) -> Result<()> {
        let (fits, folds) = (self.controls.max_fits.unwrap_or(usize::MAX), self.standings.plan.folds().len());
        if fits < folds {
            return Err(SearchError::BudgetTooSmall { fits, folds }.into());
        }
        self.standings.monitor.plan((self.standings.running.len() + self.standings.waiting()).saturating_mul(folds));
        self.standings.monitor.tell(Event::Started);
        while let Some(request) = strategy.ask(&mut self.standings) {
            self.run(&request);
            strategy.tell(&request, &mut self.standings);
        }
        self.standings.note_luck_of_race();
        self.standings.monitor.tell(Event::Finished);
        self.standings.monitor.check()
    }

    fn run(&mut self, request: &Request<'m, T>) {
        let later_fits = request.later_fits + self.standings.waiting() * self.standings.plan.folds().len();
        let Standings { plan, running, monitor, fits_left, .. } = &mut self.standings;
        let fits = running.len() * request.batches.iter().map(|&batch| plan.folds_of(batch).len()).sum::<usize>();
        let effort = request.reduced.as_ref().map_or(Effort::Full, |(effort, _)| *effort);
        *fits_left -= fits;
        monitor.plan(fits.div_ceil(request.share.1) + later_fits);
        monitor.tell(Event::Round { candidates: running.len(), effort });
        let round = Round {
            batches: &request.batches,
            effort,
            share: request.share,
            is_watched: self.controls.are_watching(),
            monitor,
            cache: self.cache,
        };
        match &request.reduced {
            Some((_, plan)) => round.run(&mut Fitter::new(plan, self.fitter.lineup, self.fitter.is_parallel), running),
            None => round.run(&mut self.fitter, running),
        }
    }

    /// Takes out the candidates that have finished or failed since the last call, and lists the dropped.
    ///
    /// It is an error if the run was cancelled before any could be ranked.
    pub fn outcome(&mut self) -> Result<RunResult<'m, T>> {
        let outcome = self.standings.outcome();
        if outcome.ranking.is_empty() && self.standings.monitor.is_cancelled() {
            return Err(SearchError::Cancelled.into());
        }
        Ok(outcome)
    }

    /// Adds a blend of its rows to `ranking`, if there is one to make and the run may go on.
    pub fn add_blend(&mut self, ranking: &mut Vec<Evaluated<'m, T>>) -> Result<()> {
        let Self { standings: Standings { monitor, .. }, fitter, controls, .. } = self;
        if !monitor.is_cancelled()
            && let Some((blend, row)) = blend(ranking, fitter.lineup, controls.is_sequential)?
        {
            monitor.tell(Event::Scored { candidate: row.description(), score: row.validation_score() });
            ranking.insert(ranking.partition_point(|other| other.rank_against(&row).is_lt()), row);
            self.blend = Some(blend);
        }
        Ok(())
    }

    /// The candidate of `row`, fitted to be handed over.
    pub fn refit(&self, row: &Evaluated<'m, T>) -> Result<AnyPredictor<'m, T>> {
        let (fitter, monitor) = (&self.fitter, &self.standings.monitor);
        monitor.tell(Event::Refitting { candidate: row.description() });
        let model = match &self.blend {
            Some(blend) if row.position() == fitter.lineup.len() => {
                blend.fit_by(|member| fitter.refit(member.position))
            }
            _ => fitter.refit(row.position()),
        };
        monitor.tell(Event::Refitted);
        model
    }
}
