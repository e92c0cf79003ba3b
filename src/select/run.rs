//! One selection from start to end: folds, scores, ranking, refit.

use std::sync::Arc;

use super::checks::{check_before_fitting, check_top_score};
use super::settings::{Elimination, Settings};
use crate::data::{Rows, Task};
use crate::error::{Error, Result, SearchError, SelectError};
#[cfg(feature = "serde")]
use crate::evaluate::Journal;
use crate::evaluate::{Candidate, Controls, Evaluated, Failure, FitCache, Lineup, Plan, RunResult, Scheduler};
use crate::model::AnyPredictor;
use crate::search::{Exhaustive, InBatches};

/// A run whose top candidate was refitted.
pub(super) struct Choice<'m, T: Task> {
    pub listed: Vec<Arc<Candidate<'m, T>>>,
    pub outcome: RunResult<'m, T>,
    pub winner: AnyPredictor<'m, T>,
}

/// `rows` must be a whole table.
pub(super) fn choose<'m, T: Task>(settings: &Settings<'m, T>, rows: Rows<T>) -> Result<Choice<'m, T>> {
    let (plan, lineup) = settings.set_up(rows)?;
    check_before_fitting(&plan, &lineup)?;
    let narrowing = settings.elimination.map(|elimination| match elimination {
        Elimination::Racing(racing) => racing.strategy(&plan),
        Elimination::Halving(_) if lineup.has_feeds() => {
            Err(SearchError::NeedsAllCandidates { method: "halving" }.into())
        }
        Elimination::Halving(halving) => halving.strategy(&plan),
    });
    // A bound's margin is known only from all the folds, so part of them cannot tell who will hold it.
    let narrowing = narrowing.transpose()?.filter(|_| plan.metric().bound().is_none());
    let mut strategy = InBatches::new(narrowing.into_iter().chain([Box::new(Exhaustive) as _]).collect());
    let cache = open_journal(&settings.controls, &plan, &lineup)?;
    let mut scheduler = Scheduler::new(&plan, &lineup, &settings.controls, cache.as_deref());
    scheduler.follow(&mut strategy)?;

    // A candidate that fails when refitted joins the failures. The next one wins, or else one that was dropped.
    let mut failures = Vec::new();
    loop {
        let mut outcome = scheduler.outcome()?;
        if settings.blends {
            scheduler.add_blend(&mut outcome.ranking)?;
        }
        let mut unusable = 0;
        let winner = loop {
            let Some(top) = outcome.ranking.get(unusable) else { break None };
            match check_top_score(&outcome.ranking[unusable..]).map(|()| scheduler.refit(top)) {
                Ok(Ok(model)) => break Some(model),
                Ok(Err(cause)) => failures.push(top.failure(refit_failed(top, cause))),
                Err(cause) if failures.is_empty() => return Err(cause),
                Err(cause) => failures.push(top.failure(cause)),
            }
            unusable += 1;
        };
        failures.append(&mut outcome.failures);
        failures.sort_unstable_by_key(|failure| failure.position);
        if let Some(winner) = winner {
            outcome.ranking.drain(..unusable);
            return Ok(Choice {
                listed: lineup.candidates().cloned().collect(),
                outcome: RunResult { failures, ..outcome },
                winner,
            });
        }
        if unusable == 0 || outcome.dropped.is_empty() {
            let failures = failures.into_iter().map(|Failure { name, cause, .. }| (name.into(), cause)).collect();
            return Err(SelectError::AllFailed { failures }.into());
        }
        scheduler.follow(&mut Exhaustive)?;
    }
}

pub(super) fn refit_failed<T: Task>(winner: &Evaluated<'_, T>, cause: Error) -> Error {
    SelectError::RefitFailed { name: winner.name().to_owned(), score: winner.validation_score(), cause: cause.into() }
        .into()
}

#[cfg(feature = "serde")]
fn open_journal<T: Task>(
    controls: &Controls<'_>,
    plan: &Plan<'_, T>,
    lineup: &Lineup<'_, T>,
) -> Result<Option<Box<dyn FitCache<T>>>> {
    controls.journal.as_ref().map(|folder| Ok(Box::new(Journal::open(folder, "run", plan, lineup)?) as _)).transpose()
}

#[cfg(not(feature = "serde"))]
fn open_journal<T: Task>(_: &Controls<'_>, _: &Plan<'_, T>, _: &Lineup<'_, T>) -> Result<Option<Box<dyn FitCache<T>>>> {
    Ok(None)
}

/// Scores the only candidate of `lineup`, and refits nothing.
pub(super) fn score_only<'m, T: Task>(
    plan: &Arc<Plan<'m, T>>,
    lineup: &Lineup<'m, T>,
    controls: &Controls<'m>,
) -> Result<Evaluated<'m, T>> {
    let mut scheduler = Scheduler::new(plan, lineup, controls, None);
    scheduler.follow(&mut Exhaustive)?;
    let RunResult { mut ranking, mut failures, .. } = scheduler.outcome()?;
    ranking.pop().ok_or_else(|| failures.remove(0).cause)
}
