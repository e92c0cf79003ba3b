//! The one place that schedules candidates × folds.

use std::ops::Range;

use rayon::prelude::*;

use super::candidate::Candidate;
use super::controls::Controls;
use super::record::{Part, Record};
use super::study::Study;
use crate::data::{CancelToken, RowSet, Rows, Task};
use crate::error::{Result, SearchError};
use crate::metric::Predictions;
use crate::model::shortcut::{Evidence, FoldJob, Shortcut, Trial};
use crate::model::{AnyFamily, AnyPredictor, predict_checked};

/// Members of one family that are fitted together.
struct Unit {
    family: usize,
    members: Vec<usize>,
}

impl Unit {
    fn of(candidates: &[&Candidate]) -> Self {
        Self { family: candidates[0].family, members: candidates.iter().map(|one| one.member).collect() }
    }
}

pub(super) struct Executor<'a, 'm, T: Task> {
    pub study: &'a Study<'m, T>,
    families: &'a [AnyFamily<'m, T>],
    shortcuts: Vec<Option<Box<dyn Shortcut<T> + 'a>>>,
    pub parallel: bool,
    cancel: Option<CancelToken>,
}

impl<'a, 'm, T: Task> Executor<'a, 'm, T> {
    pub fn new(study: &'a Study<'m, T>, families: &'a [AnyFamily<'m, T>], parallel: bool) -> Self {
        let shortcuts = families.iter().map(|family| family.prepare(&study.plan())).collect();
        Self { study, families, shortcuts, parallel, cancel: None }
    }

    /// Shows the cancellation flag of `controls` to each fold's fit. The refit never sees it.
    pub fn watching(self, controls: &Controls<'_>) -> Self {
        Self { cancel: controls.cancel.clone(), ..self }
    }

    /// Whether one fit serves both.
    pub fn fits_together(&self, a: &Candidate, b: &Candidate) -> bool {
        a.family == b.family && self.families[a.family].fits_together()
    }

    /// Each candidate's record on every batch, or the cause of its first failure.
    pub fn score(&self, candidates: &[&Candidate]) -> Vec<Result<Record<T>>> {
        let units: Vec<Unit> = candidates.chunk_by(|a, b| self.fits_together(a, b)).map(Unit::of).collect();
        let batches = self.map(0..self.study.batches(), |batch| self.batch(batch, &units));
        let mut batches: Vec<_> = batches.into_iter().map(|units| units.into_iter().flatten()).collect();
        let next_record = |_| {
            let parts: Vec<Result<Part<T>>> = batches.iter_mut().filter_map(Iterator::next).collect();
            Ok(Record { parts: parts.into_iter().collect::<Result<_>>()? })
        };
        candidates.iter().map(next_record).collect()
    }

    /// The results on one batch of candidates that are fitted together.
    pub fn score_batch(&self, candidates: &[&Candidate], batch: usize) -> Vec<Result<Part<T>>> {
        self.batch(batch, &[Unit::of(candidates)]).remove(0)
    }

    /// Like [`score`](Self::score) on a single fold, but each candidate is fitted alone and handed back.
    pub fn score_and_keep(&self, candidates: &[&Candidate]) -> Vec<Result<(Record<T>, AnyPredictor<'m, T>)>> {
        let job = self.study.job(0);
        self.map(0..candidates.len(), |position| {
            let Candidate { family, member, .. } = *candidates[position];
            let model = self.families[family].fit_member(&job.training, member)?;
            let predict = |rows: &Rows<T>| predict_checked(&*model, &rows.inputs()).map(Evidence::Predictions);
            let sample = job.training_sample.as_ref().map(|sample| &sample.rows);
            let trial = Trial { validation: predict(&job.validation)?, training: sample.map(predict).transpose()? };
            Ok((Record { parts: vec![Part::measure(self.study, trial, &job.validation, sample)?] }, model))
        })
    }

    /// `candidate`, fitted on all the development rows.
    pub fn refit(&self, candidate: &Candidate) -> Result<AnyPredictor<'m, T>> {
        match self.shortcuts[candidate.family].as_ref().and_then(|shortcut| shortcut.refit(candidate.member)) {
            Some(fitted) => Ok(fitted?),
            None => self.families[candidate.family].fit_member(&self.study.rows, candidate.member),
        }
    }

    /// `candidate`, fitted on the training rows of the first fold.
    pub fn fit_on_training(&self, candidate: &Candidate) -> Result<AnyPredictor<'m, T>> {
        self.families[candidate.family].fit_member(&self.study.job(0).training, candidate.member)
    }

    fn job(&self, fold: usize) -> FoldJob<T> {
        let job = self.study.job(fold);
        if self.cancel.is_none() {
            job
        } else {
            FoldJob { training: job.training.with_cancel(self.cancel.clone()), ..job }
        }
    }

    fn batch(&self, batch: usize, units: &[Unit]) -> Vec<Vec<Result<Part<T>>>> {
        match self.study.folds.is_leave_one_out() {
            true => self.leave_one_out(self.study.folds_of(batch), units),
            false => self.fold(batch, units),
        }
    }

    /// Results come back in order, so they do not depend on the number of threads.
    fn map<R: Send>(&self, jobs: Range<usize>, work: impl Fn(usize) -> R + Send + Sync) -> Vec<R> {
        if self.parallel && jobs.len() > 1 {
            jobs.into_par_iter().map(work).collect()
        } else {
            jobs.map(work).collect()
        }
    }

    fn fold(&self, fold: usize, units: &[Unit]) -> Vec<Vec<Result<Part<T>>>> {
        let job = self.job(fold);
        let sample = job.training_sample.as_ref().map(|sample| &sample.rows);
        self.map(0..units.len(), |position| {
            let unit = &units[position];
            let quick = self.shortcuts[unit.family].as_ref().and_then(|shortcut| shortcut.fold(&job, &unit.members));
            let trials = quick.unwrap_or_else(|| self.plain_trials(unit, &job.training, &job.validation, sample));
            trials.into_iter().map(|trial| Part::measure(self.study, trial?, &job.validation, sample)).collect()
        })
    }

    /// Fits on `training`, and predicts `validation` and `sample`.
    fn plain_trials(
        &self,
        unit: &Unit,
        training: &Rows<T>,
        validation: &Rows<T>,
        sample: Option<&Rows<T>>,
    ) -> Vec<Result<Trial<T>>> {
        if self.cancel.as_ref().is_some_and(CancelToken::is_cancelled) {
            return unit.members.iter().map(|_| Err(SearchError::Cancelled.into())).collect();
        }
        let inputs = [validation, sample.unwrap_or(validation)]
            .map(|rows| rows.inputs().wanting_scores(self.study.wants.scores));
        let predicted = self.families[unit.family].fit_and_predict(
            training,
            &unit.members,
            &inputs[..1 + usize::from(sample.is_some())],
        );
        let trial = |predictions: Vec<Predictions<T>>| {
            let mut evidence = predictions.into_iter().map(Evidence::Predictions);
            Trial {
                validation: evidence.next().expect("validation rows are always predicted"),
                training: evidence.next(),
            }
        };
        predicted.into_iter().map(|predictions| predictions.map(trial)).collect()
    }

    fn leave_one_out(&self, run: Range<usize>, units: &[Unit]) -> Vec<Vec<Result<Part<T>>>> {
        let all = &self.study.rows;
        let rows = if run.len() == all.len() { all.clone() } else { all.subset(&RowSet::from_iter(run.clone())) };
        let measure = |trial: Trial<T>| Part::measure(self.study, trial, &rows, Some(&rows));
        let quick: Vec<Vec<Option<Result<Part<T>>>>> = self.map(0..units.len(), |position| {
            let Unit { family, members } = &units[position];
            match self.shortcuts[*family].as_ref().and_then(|shortcut| shortcut.leave_one_out(run.clone(), members)) {
                Some(trials) => trials.into_iter().map(|trial| trial.map(measure)).collect(),
                None => members.iter().map(|_| None).collect(),
            }
        });
        let declined = units.iter().zip(&quick).map(|(unit, parts)| {
            let members = unit.members.iter().zip(parts).filter(|(_, part)| part.is_none()).map(|(member, _)| *member);
            Unit { family: unit.family, members: members.collect() }
        });
        let declined: Vec<Unit> = declined.filter(|unit| !unit.members.is_empty()).collect();
        let mut plain = self.plain_leave_one_out(run, &rows, &declined).into_iter().map(|trial| measure(trial?));
        let mut fill = |part: Option<_>| part.or_else(|| plain.next()).expect("each declined member has a plain trial");
        quick.into_iter().map(|parts| parts.into_iter().map(&mut fill).collect()).collect()
    }

    /// One trial per member, from a fit without each of `rows`, which are the rows of `run`.
    fn plain_leave_one_out(&self, run: Range<usize>, rows: &Rows<T>, units: &[Unit]) -> Vec<Result<Trial<T>>> {
        if units.is_empty() {
            return Vec::new();
        }
        let predict = |training: &Rows<T>, judged: &Rows<T>| -> Vec<Result<Predictions<T>>> {
            let checked = |trial: Result<Trial<T>>| {
                let Evidence::Predictions(predictions) = trial?.validation else {
                    unreachable!("plain trials predict")
                };
                predictions.check(judged.len(), judged.schema().classes().len(), &|row| judged.ids()[row])?;
                Ok(predictions)
            };
            units.iter().flat_map(|unit| self.plain_trials(unit, training, judged, None)).map(checked).collect()
        };
        let by_fold = self.map(run, |fold| {
            let FoldJob { training, validation, .. } = self.job(fold);
            predict(&training, &validation)
        });
        let mut in_sample = self.study.wants.training.then(|| predict(&self.study.rows, rows).into_iter());
        let trial = |member: usize| {
            let training = in_sample.as_mut().and_then(Iterator::next).transpose()?.map(Evidence::Predictions);
            let own: Vec<_> =
                by_fold.iter().map(|fold| fold[member].as_ref().map_err(Clone::clone)).collect::<Result<_>>()?;
            Ok(Trial { validation: Evidence::Predictions(Predictions::concatenate(own.iter().copied())), training })
        };
        (0..by_fold[0].len()).map(trial).collect()
    }
}
