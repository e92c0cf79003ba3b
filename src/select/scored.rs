use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use ndarray::{Array1, Array2};

use super::candidate::Candidate;
use super::record::{Record, checked_score, combine};
use super::study::Study;
use crate::data::{Labels, Task};
use crate::description::Description;
use crate::error::{Error, Result, SelectError};
use crate::metric::{Metric, Outcomes};

/// A candidate that was scored on every fold: one row of a ranking.
pub struct Scored<'m, T: Task, L = f64> {
    pub(crate) candidate: Candidate,
    pub(crate) study: Arc<Study<'m, T>>,
    pub(crate) record: Record<T>,
    labels: Labels<T, L>,
    name: String,
    score: f64,
}

/// One fold's scores under the ranking metric. They may be undefined where the combined score is not.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct FoldScore {
    /// The score on the fold's validation rows.
    pub validation: Result<f64>,
    /// The score on its training rows. `None` under leave-one-out, or if training scores are off.
    pub training: Option<Result<f64>>,
}

/// Each validation row's prediction, by the fit that did not see it, in the order of the rows.
///
/// A row appears once for each fold that validated it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct OutOfFold<L> {
    /// Each row's position in the dataset as it was first built.
    pub ids: Vec<usize>,
    /// Its target.
    pub truth: Array1<L>,
    /// Its prediction.
    pub predicted: Array1<L>,
    /// Rows × classes, if the model gave probabilities and a metric or `keep_predictions` asked for them.
    pub probabilities: Option<Array2<f64>>,
}

/// A candidate that failed on some fold, and so is not ranked.
#[derive(Debug, Clone)]
pub struct Failure {
    pub(crate) name: Box<str>,
    pub(crate) cause: Error,
}

impl Failure {
    /// The candidate's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Why it failed.
    pub fn cause(&self) -> &Error {
        &self.cause
    }
}

impl<'m, T: Task, L> Scored<'m, T, L> {
    pub(super) fn new(
        candidate: Candidate,
        record: Result<Record<T>>,
        study: &Arc<Study<'m, T>>,
        labels: &Labels<T, L>,
    ) -> Result<Self, Failure> {
        let name = candidate.description.to_string();
        match record.and_then(|record| Ok((record.validation_score(study, 0)?, record))) {
            Ok((score, record)) => {
                Ok(Self { candidate, study: study.clone(), record, labels: labels.clone(), name, score })
            }
            Err(cause) => Err(Failure { name: name.into(), cause }),
        }
    }

    /// Better first. A tie goes to the simpler of a kind, then to the one listed first.
    pub(super) fn rank_against(&self, other: &Self) -> Ordering {
        (self.study.ranking_metric().direction().compare(self.score, other.score))
            .then_with(|| self.candidate.break_tie(&other.candidate))
    }

    /// The model's name with its hyperparameters.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The hyperparameters and complexity, to read back.
    pub fn description(&self) -> &Description {
        &self.candidate.description
    }

    /// Where the candidate was listed, from 0, counting each member of a family.
    pub fn position(&self) -> usize {
        self.candidate.position
    }

    /// Where the candidate is within its own family, from 0.
    pub fn member(&self) -> usize {
        self.candidate.member
    }

    /// The ranking metric on the validation rows, with the folds combined.
    pub fn validation_score(&self) -> f64 {
        self.score
    }

    /// The ranking metric on the training rows, unless training scores are off or it is undefined there.
    ///
    /// Large folds score a seeded sample of their training rows. Leave-one-out scores one fit on all rows.
    pub fn training_score(&self) -> Option<f64> {
        self.record.training_score(&self.study, 0)?.ok()
    }

    /// A reported metric on the validation rows.
    ///
    /// # Errors
    /// If the selector was not given the metric, or it is undefined for this candidate.
    pub fn validation_score_by(&self, metric: impl Metric<T>) -> Result<f64> {
        self.record.validation_score(&self.study, self.study.metric_position(&metric)?)
    }

    /// A reported metric on the training rows.
    ///
    /// # Errors
    /// As [`validation_score_by`](Self::validation_score_by), or if training scores are off.
    pub fn training_score_by(&self, metric: impl Metric<T>) -> Result<f64> {
        let score = self.record.training_score(&self.study, self.study.metric_position(&metric)?);
        score.ok_or(SelectError::NoTrainingScores)?
    }

    /// Each fold's scores under the ranking metric.
    ///
    /// # Errors
    /// Under leave-one-out, if the predictions were not kept.
    pub fn fold_scores(&self) -> Result<Vec<FoldScore>> {
        let study = &*self.study;
        if study.folds.is_leave_one_out() {
            let predictions = self.record.predictions().ok_or(SelectError::PredictionsNotKept)?;
            let outcomes = Outcomes::of_rows(&study.rows, &predictions);
            let score = |row: usize| checked_score(study.ranking_metric(), &outcomes.slice(row..row + 1));
            return Ok((0..outcomes.len()).map(|row| FoldScore { validation: score(row), training: None }).collect());
        }
        let score = |measure| combine(study, 0, std::iter::once(measure));
        let parts = self.record.parts.iter();
        Ok(parts
            .map(|part| FoldScore {
                validation: score(&part.validation[0]),
                training: part.training.first().map(score),
            })
            .collect())
    }

    /// The out-of-fold predictions.
    ///
    /// # Errors
    /// If they were not kept: see [`ModelSelector::keep_predictions`](super::ModelSelector::keep_predictions).
    pub fn out_of_fold(&self) -> Result<OutOfFold<L>> {
        let predictions = self.record.predictions().ok_or(SelectError::PredictionsNotKept)?;
        let (_, rows) = self.study.validated();
        let mut order: Vec<usize> = (0..rows.len()).collect();
        order.sort_by_key(|&row| rows.ids()[row]);
        let order = order.into();
        let (rows, predictions) = (rows.subset(&order), predictions.pick(&order));
        Ok(OutOfFold {
            ids: rows.ids().to_vec(),
            truth: self.labels.decode(rows.y()),
            predicted: self.labels.decode(predictions.values()),
            probabilities: predictions.scores.filter(|_| predictions.are_probabilities),
        })
    }
}

impl<T: Task, L> fmt::Debug for Scored<'_, T, L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scored")
            .field("name", &self.name)
            .field("validation_score", &self.score)
            .finish_non_exhaustive()
    }
}
