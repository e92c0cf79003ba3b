//! One job: a team of candidates, fitted and scored on one batch, by a shortcut or plainly.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use foldhash::HashMap;

use super::candidate::behind;
use super::lineup::Team;
use super::scorer::{Scorer, candidates_per_turn, score_fits};
use super::scores::BatchScores;
use super::{Lineup, Plan};
use crate::data::{Inputs, Rows, Task};
use crate::error::{Error, Result, catch_panic};
use crate::metric::Predictions;
use crate::model::{AnyPredictor, Fits, FoldContext, LeftOut, Poolable, Shortcut, Side, fits_of};
use crate::numeric::parallel::{self, lock};
use crate::preprocess::{Chain, needs_default_steps};

/// A shortcut may hold a copy of the rows, so no more than this many are ready at once.
pub(super) const MOST_SHORTCUTS: usize = 8;

/// Candidates are named by their place in the lineup. Those of one call must be of one team.
pub(super) struct Fitter<'a, 'm, T: Task> {
    pub plan: &'a Plan<'m, T>,
    pub lineup: &'a Lineup<'m, T>,
    pub is_parallel: bool,
    /// By pool. `None` if it has none.
    shortcuts: HashMap<usize, Option<Box<dyn Shortcut<T> + 'a>>>,
    /// By candidate, if the plan keeps models.
    models: Mutex<HashMap<usize, AnyPredictor<'m, T>>>,
}

impl<'a, 'm, T: Task> Fitter<'a, 'm, T> {
    pub fn new(plan: &'a Plan<'m, T>, lineup: &'a Lineup<'m, T>, is_parallel: bool) -> Self {
        Self { plan, lineup, is_parallel, shortcuts: HashMap::default(), models: Mutex::default() }
    }

    /// Gets the shortcuts of `pools` ready, and lets go of others if there would be too many.
    pub fn prepare(&mut self, pools: &[usize]) {
        let missing = Vec::from_iter(pools.iter().copied().filter(|pool| !self.shortcuts.contains_key(pool)));
        if self.shortcuts.len() + missing.len() > MOST_SHORTCUTS {
            self.shortcuts.retain(|pool, _| pools.contains(pool));
        }
        let (lineup, setup) = (self.lineup, self.plan.setup());
        // A user's steps are fitted on each fold, so the model behind them has no rows in common between folds.
        let prepare = |pool: usize| match lineup.pool(pool) {
            Poolable { steps, pool: models, .. } if steps.is_empty() => (pool, models.shortcut(&setup)),
            _ => (pool, None),
        };
        self.shortcuts.extend(parallel::map_if(self.is_parallel, missing, prepare));
    }

    fn shortcut(&self, candidate: usize) -> Option<&dyn Shortcut<T>> {
        let Team::Pool(pool) = self.lineup.seat(candidate).team else { return None };
        self.shortcuts.get(&pool)?.as_deref()
    }

    fn members(&self, candidates: &[usize]) -> Vec<usize> {
        candidates.iter().map(|&candidate| self.lineup.seat(candidate).member).collect()
    }

    pub fn score_fold(&self, candidates: &[usize], fold: &FoldContext<T>) -> Vec<Result<BatchScores<T>>> {
        let score = |fits: &dyn Fits<T>, is_encoded: bool| {
            let rows_of = |side| if is_encoded { fold.encoded(side) } else { Ok(fold.scored(side)) };
            score_fits(self.plan, fits, candidates.len(), &rows_of)
        };
        let scores = catch_panic(|| {
            match self.shortcut(candidates[0]).and_then(|shortcut| shortcut.fit(fold, &self.members(candidates))) {
                Some(fits) => Ok(score(&*fits, false)),
                None => Ok(score(&*self.fit(candidates, fold)?, self.is_encoded(candidates))),
            }
        });
        scores.unwrap_or_else(|cause| vec![Err(cause); candidates.len()])
    }

    /// Whether the candidates get their rows through the default steps.
    pub fn is_encoded(&self, candidates: &[usize]) -> bool {
        let reads_raw = |&candidate: &usize| self.lineup.seat(candidate).candidate.description.reads_raw_features;
        needs_default_steps(self.plan.rows().schema()) && !candidates.iter().all(reads_raw)
    }

    /// The plain route. The fits take rows that are encoded if [`is_encoded`](Self::is_encoded).
    fn fit(&self, candidates: &[usize], fold: &FoldContext<T>) -> Result<Box<dyn Fits<T> + '_>> {
        fold.training.check_cancelled()?;
        fold.training.check_total_weight()?;
        let encoded = self.is_encoded(candidates).then(|| fold.default_steps()).transpose()?;
        let (rows, members) = (encoded.map_or(&fold.training, |(_, rows)| rows), self.members(candidates));
        let family = &self.lineup.seat(candidates[0]).candidate.family;
        match self.lineup.seat(candidates[0]).team {
            Team::Pool(pool) => {
                let Poolable { steps, pool, .. } = self.lineup.pool(pool);
                if steps.is_empty() {
                    return Ok(pool.fit(rows, &members));
                }
                let (steps, rows) = Chain::fit(steps, rows, || pool.reads_raw_features())?;
                Ok(Box::new(FitsBehindSteps { fits: pool.fit(&rows, &members), steps }))
            }
            Team::From(candidate) if self.plan.keeps_models => {
                let model = family.fit_one(rows, members[0])?;
                // Even on plain numbers, the default steps fill the gaps that prediction may meet.
                let reads_raw = || self.lineup.seat(candidate).candidate.description.reads_raw_features;
                let steps = match encoded {
                    Some((steps, _)) => steps.clone(),
                    None => Chain::fit(&[], rows, reads_raw)?.0,
                };
                lock(&self.models).insert(candidate, behind(steps, model.clone()));
                Ok(fits_of(vec![Ok(model)], |model, inputs| Ok(vec![model[0].predict(inputs)])))
            }
            Team::From(_) => family.fit(rows, &members),
        }
    }

    /// Scores the leave-one-out folds of the rows in `run`.
    pub fn score_left_out(&self, candidates: &[usize], run: Range<usize>) -> Vec<Result<BatchScores<T>>> {
        let all = self.plan.setup().rows;
        let rows = if run.len() == all.len() { all.clone() } else { all.subset(&run.clone().into()) };
        let [validation, training] = [Side::Validation, Side::Training].map(|side| Scorer::new(self.plan, side, &rows));
        let score = |predicted: Result<LeftOut<T>>| {
            let predicted = predicted?;
            let on_training = predicted.training.map(|predictions| training.read(predictions)).transpose();
            Ok(validation.read(predicted.validation)?.with_training(on_training?))
        };
        let take_turn = |turn: &[usize]| {
            let quick = self.shortcut(turn[0]).and_then(|one| one.leave_one_out(run.clone(), &self.members(turn)));
            let quick = quick.unwrap_or_else(|| turn.iter().map(|_| None).collect());
            let declined =
                turn.iter().zip(&quick).filter(|(_, quick)| quick.is_none()).map(|(candidate, _)| *candidate);
            let mut plain = self.refit_without_each(&Vec::from_iter(declined), run.clone(), &rows).into_iter();
            let fill =
                |quick: Option<_>| quick.map(Ok).or_else(|| plain.next()).expect("each declined one is refitted");
            Vec::from_iter(quick.into_iter().map(fill).map(score))
        };
        candidates.chunks(candidates_per_turn(self.plan, run.len())).flat_map(take_turn).collect()
    }

    /// `rows` are the rows of `run`.
    fn refit_without_each(&self, candidates: &[usize], run: Range<usize>, rows: &Rows<T>) -> Vec<Result<LeftOut<T>>> {
        if candidates.is_empty() {
            return Vec::new();
        }
        let predict = |fold: FoldContext<T>| -> Vec<Result<Predictions<T>>> {
            let predicted = catch_panic(|| {
                let fits = self.fit(candidates, &fold)?;
                let judged =
                    if self.is_encoded(candidates) { fold.encoded(Side::Validation)? } else { &fold.validation };
                let inputs = judged.inputs().wanting_scores(self.plan.wants.scores);
                let checked = |predictions: Result<Predictions<T>>| {
                    let predictions = predictions?;
                    predictions.check(judged.len(), judged.schema().classes().len(), &|row| judged.ids()[row])?;
                    Ok(predictions)
                };
                Ok(fits.predict(0..candidates.len(), &inputs).into_iter().map(checked).collect())
            });
            predicted.unwrap_or_else(|cause| vec![Err(cause); candidates.len()])
        };
        let by_fold = parallel::map_if(self.is_parallel, run, |fold| predict(self.plan.fold(fold)));
        let in_sample = || predict(FoldContext::in_sample(self.plan.setup().rows, rows)).into_iter();
        let mut in_sample = self.plan.wants.training.then(in_sample);
        let left_out = |candidate: usize| {
            let training = in_sample.as_mut().and_then(Iterator::next).transpose()?;
            let own: Vec<_> =
                by_fold.iter().map(|fold| fold[candidate].as_ref().map_err(Error::clone)).collect::<Result<_>>()?;
            Ok(LeftOut { validation: Predictions::concatenate(own.iter().copied()), training })
        };
        (0..candidates.len()).map(left_out).collect()
    }

    /// A candidate as it is handed over, fitted on the plan's [final rows](Plan::final_rows).
    pub fn refit(&self, candidate: usize) -> Result<AnyPredictor<'m, T>> {
        let rows = self.plan.final_rows();
        rows.check_cancelled()?;
        let quick = || {
            let shortcut = self.shortcut(candidate)?;
            let steps = Chain::of_default_steps(&rows, shortcut.encoder());
            let model = shortcut.refit(&rows, &steps, self.lineup.seat(candidate).member)?;
            Some(behind(steps, model))
        };
        let kept = lock(&self.models).remove(&candidate);
        kept.or_else(quick).map_or_else(|| self.lineup.seat(candidate).candidate.fit(&rows), Ok)
    }
}

/// Fits that get their inputs through `steps`.
struct FitsBehindSteps<T> {
    steps: Arc<Chain>,
    fits: Box<dyn Fits<T>>,
}

impl<T: Task> Fits<T> for FitsBehindSteps<T> {
    fn predict(&self, candidates: Range<usize>, inputs: &Inputs<'_>) -> Vec<Result<Predictions<T>>> {
        let predicted = self.steps.apply(inputs, |inputs| Ok(self.fits.predict(candidates.clone(), inputs)));
        predicted.unwrap_or_else(|cause| vec![Err(cause); candidates.len()])
    }
}
