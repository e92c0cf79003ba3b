use std::borrow::Cow;
use std::cmp::Ordering;
use std::sync::Arc;

use super::margin::cautious_score;
use super::scorer::Scorer;
use super::scores::{BatchScores, Scores, checked_score, combine};
use super::{Candidate, Failure, Plan};
use crate::data::{RowSet, Task};
use crate::description::Description;
use crate::error::{Error, Result, SelectError};
use crate::metric::{Metric, Outcomes, Predictions};
use crate::model::{AnyPredictor, Side};

/// A candidate that was scored on every fold: one row of a ranking.
pub(crate) struct Evaluated<'m, T: Task> {
    candidate: Arc<Candidate<'m, T>>,
    plan: Arc<Plan<'m, T>>,
    pub(super) scores: Scores<T>,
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

impl<'m, T: Task> Evaluated<'m, T> {
    /// It fails if the ranking metric is undefined.
    pub(super) fn new(candidate: Arc<Candidate<'m, T>>, plan: &Arc<Plan<'m, T>>, scores: Scores<T>) -> Result<Self> {
        let (name, score) = (candidate.description.to_string(), scores.validation(plan, 0)?);
        Ok(Self { candidate, plan: plan.clone(), scores, name, score })
    }

    /// A candidate under leave-one-out, with one fit standing in for all. The plan must want no training scores.
    pub fn of_one_fit(candidate: Arc<Candidate<'m, T>>, plan: &Arc<Plan<'m, T>>) -> Result<Self> {
        let (model, mut scores): (AnyPredictor<'m, T>, _) = (candidate.fit(plan.rows())?, Scores::new());
        for batch in 0..plan.batches() {
            let rows = plan.rows().subset(&plan.folds_of(batch).into());
            let predictions = model.predict(&rows.inputs().wanting_scores(plan.wants.scores))?;
            scores.insert(batch, Scorer::new(plan, Side::Validation, &rows).read(predictions)?.with_training(None));
        }
        Self::new(candidate, plan, scores)
    }

    /// A row for `candidate`, from `predictions` of the rows of [`Plan::validated`]. Any training scores are undefined.
    pub fn of_predictions(
        candidate: Arc<Candidate<'m, T>>,
        plan: &Arc<Plan<'m, T>>,
        predictions: &Predictions<T>,
    ) -> Result<Self> {
        let (folds, mut scores, mut end) = (plan.folds(), Scores::new(), 0);
        for batch in 0..plan.batches() {
            let len =
                if folds.is_leave_one_out() { plan.folds_of(batch).len() } else { folds.fold(batch).validation.len() };
            let rows = RowSet::from(end..end + len);
            let reading =
                Scorer::new(plan, Side::Validation, &plan.validated().subset(&rows)).read(predictions.pick(&rows))?;
            let undefined = |_| Err(SelectError::OnlyValidated.into());
            let training = plan.metrics().iter().filter(|_| plan.has_training_scores()).map(undefined).collect();
            scores.insert(batch, BatchScores { training, ..reading.with_training(None) });
            end += len;
        }
        Self::new(candidate, plan, scores)
    }

    /// Better first. A tie goes to the simpler of a kind, then to the one listed first.
    pub fn rank_against(&self, other: &Self) -> Ordering {
        let by_score = self.plan.metric().direction().compare(self.score, other.score);
        by_score.then_with(|| self.candidate.break_tie(&other.candidate))
    }

    pub fn failure(&self, cause: Error) -> Failure {
        Failure { position: self.position(), name: self.name().into(), cause }
    }

    pub fn candidate(&self) -> &Arc<Candidate<'m, T>> {
        &self.candidate
    }

    pub fn plan(&self) -> &Arc<Plan<'m, T>> {
        &self.plan
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn description(&self) -> &Description {
        &self.candidate.description
    }

    pub fn position(&self) -> usize {
        self.candidate.position
    }

    pub fn validation_score(&self) -> f64 {
        self.score
    }

    pub fn training_score(&self) -> Option<f64> {
        self.training_score_at(0)?.ok()
    }

    /// By the plan's metric at this position.
    pub fn validation_score_at(&self, metric: usize) -> Result<f64> {
        if metric == 0 { Ok(self.score) } else { self.scores.validation(&self.plan, metric) }
    }

    /// Whether its score is not infinitely bad, and misses no bound.
    pub fn can_win(&self) -> bool {
        self.plan.can_win(self.score)
    }

    /// The score by a bound's `constraint`: with the margin that it must hold, and as it is.
    pub fn with_and_without_margin(&self, constraint: &(dyn Metric<T> + Sync)) -> Result<(f64, f64)> {
        let predictions = self.predictions()?;
        let plain = checked_score(constraint, &Outcomes::of_rows(self.plan.validated(), &predictions))?;
        Ok((cautious_score(self.plan.validated(), constraint, &predictions)?, plain))
    }

    /// `None` if training scores are off.
    pub fn training_score_at(&self, metric: usize) -> Option<Result<f64>> {
        self.scores.training(&self.plan, metric)
    }

    pub fn generalisation_gap(&self) -> Option<f64> {
        let direction = self.plan.metric().direction();
        let gap = direction.as_loss(self.score) - direction.as_loss(self.training_score()?);
        (!gap.is_nan()).then_some(gap)
    }

    /// The predictions of the rows of [`Plan::validated`].
    pub fn predictions(&self) -> Result<Cow<'_, Predictions<T>>> {
        Ok(self.scores.predictions().ok_or(SelectError::PredictionsNotKept)?)
    }

    /// The same, with the scores of different folds on one scale.
    pub fn comparable_predictions(&self) -> Result<Cow<'_, Predictions<T>>> {
        Ok(self.scores.comparable_predictions().ok_or(SelectError::PredictionsNotKept)?)
    }

    pub fn fold_scores(&self) -> Result<Vec<FoldScore>> {
        let plan = self.plan();
        if plan.folds().is_leave_one_out() {
            let predictions = self.predictions()?;
            let outcomes = Outcomes::of_rows(plan.rows(), &predictions);
            let score = |row: usize| checked_score(plan.metric(), &outcomes.slice(row..row + 1));
            return Ok((0..outcomes.len()).map(|row| FoldScore { validation: score(row), training: None }).collect());
        }
        let score = |measure| combine(plan, 0, std::iter::once(measure));
        let folds = self.scores.batches.iter();
        Ok(folds
            .map(|one| FoldScore { validation: score(&one.validation[0]), training: one.training.first().map(score) })
            .collect())
    }
}
