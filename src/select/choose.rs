//! One selection from start to end: folds, scores, ranking, refit.

use std::sync::Arc;

use super::rankable::{check_before_fitting, check_top_score};
use super::settings::{Elimination, Settings};
use crate::data::{Rows, Task};
use crate::error::{Error, Result, SelectError};
use crate::evaluate::{Candidate, Controls, Evaluated, Failure, Lineup, Outcome, Plan, Scheduler, Store, Strategy};
use crate::model::AnyPredictor;
use crate::search::Exhaustive;
#[cfg(feature = "serde")]
use crate::{error::JournalError, evaluate::Journal, search::ArrayTask};

/// A run whose top candidate was refitted.
pub(super) struct Choice<'m, T: Task> {
    pub listed: Vec<Arc<Candidate<'m, T>>>,
    pub outcome: Outcome<'m, T>,
    pub winner: AnyPredictor<'m, T>,
}

/// `rows` must be a whole table.
pub(super) fn choose<'m, T: Task>(settings: &Settings<'m, T>, rows: Rows<T>) -> Result<Choice<'m, T>> {
    let (plan, lineup) = settings.set_up(rows)?;
    check_before_fitting(&plan, &lineup)?;
    let narrowing = settings.elimination.map(|elimination| match elimination {
        Elimination::Racing(racing) => racing.strategy(&plan),
        Elimination::Halving(halving) => halving.strategy(&plan),
    });
    let strategies = narrowing.transpose()?.into_iter().chain([exhaustive()]);
    let store = open_store(&settings.controls, &plan, &lineup)?;
    let mut scheduler = Scheduler::new(&plan, &lineup, &settings.controls, store.as_deref());
    scheduler.follow(strategies)?;
    let mut outcome = scheduler.outcome()?;

    // A candidate that fails when refitted joins the failures, and the next one wins.
    let (mut winner, mut failed) = (None, 0);
    for top in &outcome.ranking {
        match check_top_score(top) {
            Err(cause) if failed == 0 => return Err(cause),
            Err(cause) => outcome.failures.push(top.failure(cause)),
            Ok(()) => match scheduler.refit(top.position()) {
                Ok(model) => winner = Some(model),
                Err(cause) => outcome.failures.push(top.failure(refit_failed(top, cause))),
            },
        }
        if winner.is_some() {
            break;
        }
        failed += 1;
    }
    outcome.ranking.drain(..failed);
    outcome.failures.sort_unstable_by_key(|failure| failure.position);
    let Some(winner) = winner else {
        let failures = outcome.failures.into_iter().map(|Failure { name, cause, .. }| (name.into(), cause)).collect();
        return Err(SelectError::AllFailed { failures }.into());
    };
    Ok(Choice { listed: lineup.candidates.clone(), outcome, winner })
}

pub(super) fn refit_failed<T: Task>(winner: &Evaluated<'_, T>, cause: Error) -> Error {
    SelectError::RefitFailed { name: winner.name().to_owned(), score: winner.validation_score(), cause: cause.into() }
        .into()
}

fn exhaustive<'m, T: Task>() -> Box<dyn Strategy<'m, T>> {
    Box::new(Exhaustive::default())
}

#[cfg(feature = "serde")]
fn open_store<T: Task>(
    controls: &Controls<'_>,
    plan: &Plan<'_, T>,
    lineup: &Lineup<'_, T>,
) -> Result<Option<Box<dyn Store<T>>>> {
    controls.journal.as_ref().map(|folder| Ok(Box::new(Journal::open(folder, "run", plan, lineup)?) as _)).transpose()
}

#[cfg(not(feature = "serde"))]
fn open_store<T: Task>(_: &Controls<'_>, _: &Plan<'_, T>, _: &Lineup<'_, T>) -> Result<Option<Box<dyn Store<T>>>> {
    Ok(None)
}

/// Scores the only candidate of `lineup`, and refits nothing.
pub(super) fn score_only<'m, T: Task>(
    plan: &Arc<Plan<'m, T>>,
    lineup: &Lineup<'m, T>,
    controls: &Controls<'m>,
) -> Result<Evaluated<'m, T>> {
    let mut scheduler = Scheduler::new(plan, lineup, controls, None);
    scheduler.follow([exhaustive()])?;
    let Outcome { mut ranking, mut failures, .. } = scheduler.outcome()?;
    ranking.pop().ok_or_else(|| failures.remove(0).cause)
}

/// Does one task's share of the fits, into the journal.
#[cfg(feature = "serde")]
pub(super) fn run_task<T: Task>(settings: &Settings<'_, T>, rows: Rows<T>, task: ArrayTask) -> Result<()> {
    let folder = settings.controls.journal.as_ref().ok_or(JournalError::TaskNeedsJournal)?;
    if settings.elimination.is_some() {
        return Err(JournalError::TaskCannotDrop.into());
    }
    let (plan, lineup) = settings.set_up(rows)?;
    check_before_fitting(&plan, &lineup)?;
    let journal = Journal::open(folder, &task.name(), &plan, &lineup)?;
    Scheduler::new(&plan, &lineup, &settings.controls, Some(&journal)).follow([Box::new(task) as _])
}
