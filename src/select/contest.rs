//! One selection from start to end: folds, scores, ranking, refit.

use std::marker::PhantomData;
use std::sync::Arc;

use foldhash::HashMap;

use super::candidate::{Candidate, list_candidates};
use super::controls::Elimination;
use super::executor::Executor;
use super::selector::Settings;
use super::study::Study;
use super::tournament::Outcome;
use super::{Failure, ModelSelector, Scored, Selection, tournament};
use crate::data::{Dataset, Rows, Task};
use crate::error::{Result, SelectError};
use crate::model::{AnyPredictor, FittedModel};
use crate::split::default_folds;

pub(super) fn set_up<'m, T: Task>(
    settings: &Settings<'m, T>,
    rows: Rows<T>,
) -> Result<(Arc<Study<'m, T>>, Vec<Candidate>)> {
    let candidates = list_candidates(&settings.families)?;
    let structure = rows.structure();
    let folds = settings
        .cross_validator
        .as_ref()
        .map_or_else(|| default_folds(&structure), |scheme| scheme.folds(&structure))?;
    folds.verify(&structure)?;
    if settings.keep_fitted && folds.len() != 1 {
        return Err(SelectError::KeepNeedsOneFold { folds: folds.len() }.into());
    }
    let study = Study::new(
        rows.with_seed(settings.seed),
        folds,
        settings.metrics.clone(),
        candidates.len(),
        settings.recording,
    )?;
    let races = matches!(settings.controls.elimination, Some(Elimination::Racing(_)));
    Ok((Arc::new(if races { study.keeping_losses() } else { study }), candidates))
}

/// Refuses a candidate that does not suit the rows.
pub(super) fn is_eligible<T: Task>(settings: &Settings<'_, T>, rows: &Rows<T>, candidate: &Candidate) -> Result<()> {
    settings.families[candidate.family].check_weights(&candidate.description, rows)
}

/// Runs `score` on the candidates that suit the rows. Returns a result for every candidate.
fn score_eligible<T: Task, R>(
    settings: &Settings<'_, T>,
    rows: &Rows<T>,
    candidates: &[Candidate],
    score: impl FnOnce(&[&Candidate]) -> Result<Vec<Result<R>>>,
) -> Result<Vec<Result<R>>> {
    let check = |candidate: &Candidate| is_eligible(settings, rows, candidate);
    let eligible: Vec<&Candidate> = candidates.iter().filter(|candidate| check(candidate).is_ok()).collect();
    let mut results = score(&eligible)?.into_iter();
    let result = |candidate| check(candidate).and_then(|()| results.next().expect("one result each"));
    Ok(candidates.iter().map(result).collect())
}

/// Scores the only candidate of `settings`.
pub(super) fn score_only<'m, T: Task, L>(settings: &Settings<'m, T>, data: &Dataset<T, L>) -> Result<Scored<'m, T, L>> {
    let (study, mut candidates) = set_up(settings, data.rows())?;
    let executor = Executor::new(&study, &settings.families, settings.parallel);
    let record = score_eligible(settings, &study.rows, &candidates, |eligible| Ok(executor.score(eligible)))?.remove(0);
    Scored::new(candidates.remove(0), record, &study, &data.labels).map_err(|failure| failure.cause)
}

/// What becomes of each of `candidates`. Models that are to be kept as fitted go into `kept`, by position.
fn outcomes<'m, T: Task>(
    settings: &Settings<'m, T>,
    executor: &Executor<'_, 'm, T>,
    candidates: &[&Candidate],
    kept: &mut HashMap<usize, AnyPredictor<'m, T>>,
) -> Result<Vec<Result<Outcome<T>>>> {
    #[cfg(feature = "serde")]
    if let Some(folder) = &settings.controls.journal {
        let journal = super::journal::Journal::open(folder, "run", executor.study, candidates)?;
        return tournament::hold(settings, executor, Some(&journal), candidates);
    }
    if !settings.controls.are_plain() {
        return tournament::hold(settings, executor, None, candidates);
    }
    if !settings.keep_fitted {
        return Ok(executor.score(candidates).into_iter().map(|record| record.map(Outcome::Finished)).collect());
    }
    let keep = |(result, candidate): (Result<_>, &&Candidate)| {
        let (record, model) = result?;
        kept.insert(candidate.position, model);
        Ok(Outcome::Finished(record))
    };
    Ok(executor.score_and_keep(candidates).into_iter().zip(candidates).map(keep).collect())
}

pub(super) fn select<'m, T: Task, L, K>(
    selector: &ModelSelector<'m, T, K>,
    data: &Dataset<T, L>,
) -> Result<Selection<'m, T, L, K>> {
    let settings = &selector.settings;
    let (study, candidates) = set_up(settings, data.rows())?;
    let executor = Executor::new(&study, &settings.families, settings.parallel).watching(&settings.controls);
    let mut kept = HashMap::default();
    let outcomes = score_eligible(settings, &study.rows, &candidates, |eligible| {
        outcomes(settings, &executor, eligible, &mut kept)
    })?;

    let (mut ranking, mut failures, mut dropped) = (Vec::with_capacity(candidates.len()), Vec::new(), Vec::new());
    for (candidate, outcome) in candidates.into_iter().zip(outcomes) {
        let record = match outcome {
            Ok(Outcome::Finished(record)) => Ok(record),
            Ok(Outcome::Dropped(one)) => {
                dropped.push(*one);
                continue;
            }
            Err(cause) => Err(cause),
        };
        match Scored::new(candidate, record, &study, &data.labels) {
            Ok(scored) => ranking.push(scored),
            Err(failure) => failures.push(failure),
        }
    }
    dropped.sort_unstable_by_key(|one| one.place);
    ranking.sort_unstable_by(Scored::rank_against);
    let Some(winner) = ranking.first() else {
        let failures = failures.into_iter().map(|Failure { name, cause }| (name.into(), cause)).collect();
        return Err(SelectError::AllFailed { failures }.into());
    };

    let fitted = match kept.remove(&winner.position()) {
        Some(model) => Ok(model),
        None if settings.keep_fitted => executor.fit_on_training(&winner.candidate),
        None => executor.refit(&winner.candidate),
    };
    let model = FittedModel {
        predictor: fitted
            .map_err(|cause| SelectError::RefitFailed { name: winner.name().to_owned(), cause: cause.into() })?,
        description: winner.description().clone(),
        schema: data.table.schema.clone(),
        labels: data.labels.clone(),
        threading: PhantomData,
    };
    let mut selector = selector.clone();
    selector.settings.controls.detach();
    Ok(Selection {
        selector,
        development: data.clone(),
        ranking: ranking.into(),
        failures: failures.into(),
        dropped: dropped.into(),
        chosen: 0,
        model,
    })
}
