//! One selection from start to end: folds, scores, ranking, refit.

use std::marker::PhantomData;
use std::sync::Arc;

use super::candidate::{Candidate, list_candidates};
use super::executor::Executor;
use super::record::Record;
use super::selector::Settings;
use super::study::Study;
use super::{Failure, ModelSelector, Scored, Selection};
use crate::data::{Dataset, Rows, Task};
use crate::error::{Result, SelectError};
use crate::model::FittedModel;
use crate::split::default_folds;

fn set_up<'m, T: Task>(settings: &Settings<'m, T>, rows: Rows<T>) -> Result<(Arc<Study<'m, T>>, Vec<Candidate>)> {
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
    Ok((Arc::new(study), candidates))
}

/// Runs `score` on the candidates that suit the rows. Returns a result for every candidate.
fn score_eligible<T: Task, R>(
    settings: &Settings<'_, T>,
    rows: &Rows<T>,
    candidates: &[Candidate],
    score: impl FnOnce(&[&Candidate]) -> Vec<Result<R>>,
) -> Vec<Result<R>> {
    let check = |candidate: &Candidate| settings.families[candidate.family].check_weights(&candidate.description, rows);
    let eligible: Vec<&Candidate> = candidates.iter().filter(|candidate| check(candidate).is_ok()).collect();
    let mut results = score(&eligible).into_iter();
    candidates
        .iter()
        .map(|candidate| check(candidate).and_then(|()| results.next().expect("one result each")))
        .collect()
}

/// Scores the only candidate of `settings`.
pub(super) fn score_only<'m, T: Task, L>(settings: &Settings<'m, T>, data: &Dataset<T, L>) -> Result<Scored<'m, T, L>> {
    let (study, mut candidates) = set_up(settings, data.rows())?;
    let executor = Executor::new(&study, &settings.families, settings.parallel);
    let record = score_eligible(settings, &study.rows, &candidates, |eligible| executor.score(eligible)).remove(0);
    Scored::new(candidates.remove(0), record, &study, &data.labels).map_err(|failure| failure.cause)
}

pub(super) fn select<'m, T: Task, L, K>(
    selector: &ModelSelector<'m, T, K>,
    data: &Dataset<T, L>,
) -> Result<Selection<'m, T, L, K>> {
    let settings = &selector.settings;
    let (study, candidates) = set_up(settings, data.rows())?;
    let executor = Executor::new(&study, &settings.families, settings.parallel);
    let (records, mut kept): (Vec<Result<Record<T>>>, Vec<_>) = if settings.keep_fitted {
        let results = score_eligible(settings, &study.rows, &candidates, |eligible| executor.score_and_keep(eligible));
        let apart = |result| match result {
            Ok((record, model)) => (Ok(record), Some(model)),
            Err(cause) => (Err(cause), None),
        };
        results.into_iter().map(apart).unzip()
    } else {
        (score_eligible(settings, &study.rows, &candidates, |eligible| executor.score(eligible)), Vec::new())
    };

    let (mut ranking, mut failures) = (Vec::with_capacity(candidates.len()), Vec::new());
    for (candidate, record) in candidates.into_iter().zip(records) {
        match Scored::new(candidate, record, &study, &data.labels) {
            Ok(scored) => ranking.push(scored),
            Err(failure) => failures.push(failure),
        }
    }
    ranking.sort_unstable_by(Scored::rank_against);
    let Some(winner) = ranking.first() else {
        let failures = failures.into_iter().map(|Failure { name, cause }| (name, cause)).collect();
        return Err(SelectError::AllFailed { failures }.into());
    };

    let fitted =
        kept.get_mut(winner.position()).and_then(Option::take).map_or_else(|| executor.refit(&winner.candidate), Ok);
    let model = FittedModel {
        predictor: fitted
            .map_err(|cause| SelectError::RefitFailed { name: winner.name().to_owned(), cause: cause.into() })?,
        description: winner.description().clone(),
        schema: data.table.schema.clone(),
        labels: data.labels.clone(),
        threading: PhantomData,
    };
    Ok(Selection {
        selector: selector.clone(),
        development: data.clone(),
        ranking: ranking.into(),
        failures: failures.into(),
        chosen: 0,
        model,
    })
}
