//! Questions about a selection that take more fits.

use std::sync::Arc;

use super::Results;
use super::run::{choose, refit_failed, score_only};
use crate::data::{Rows, Table, Task};
use crate::error::{Error, Result, SelectError};
use crate::evaluate::{AnyMetric, Candidate, Evaluated, Lineup, Plan, Recording};
use crate::metric::Predictions;
use crate::model::{Erased, Single, predict_checked};
use crate::models::Constant;
use crate::numeric::parallel;
use crate::split::Folds;

impl<'m, T: Task> Results<'m, T> {
    /// The same ranking, won by the row at `place`.
    pub(super) fn choosing(&self, place: usize) -> Result<Self> {
        if place == self.chosen {
            return Ok(self.clone());
        }
        let row = &self.ranking[place];
        let winner = row.candidate().fit(&self.plan().final_rows()).map_err(|cause| refit_failed(row, cause))?;
        let steps = self.finishing.as_ref().map(|finishing| finishing.steps.clone());
        let plain = Self { chosen: place, winner, finishing: None, ..self.clone() };
        steps.map_or_else(|| Ok(plain.clone()), |steps| plain.finished_by(steps))
    }

    /// A constant, as a row that the ranking's rows can be compared with. It has no training scores.
    ///
    /// Under leave-one-out it is fitted once, on all rows. Refitting would make it look worse than chance, since
    /// leaving a row out of balanced classes makes that row's class the rarer one.
    pub fn constant(&self) -> Result<&Evaluated<'m, T>> {
        let score = || {
            let (constant, plan) = (Candidate::only(Arc::new(Erased(Single(Constant))))?, self.plan().for_yardstick());
            match plan.folds().is_leave_one_out() {
                true => Evaluated::of_one_fit(constant.into(), &plan.into()),
                false => self.score(constant.into(), plan),
            }
        };
        self.run.constant.get_or_race(score).as_ref().map_err(Clone::clone)
    }

    /// Scores the candidate of `row` on other `folds` of the development rows, by the ranking metric and then `also`.
    pub fn rescore(
        &self,
        row: &Evaluated<'m, T>,
        folds: Folds,
        also: Option<AnyMetric<'m, T>>,
    ) -> Result<Evaluated<'m, T>> {
        let metrics = std::iter::once(self.plan().metrics()[0].clone()).chain(also).collect();
        let recording = Recording { training_scores: true, ..Recording::default() };
        self.score(row.candidate().clone(), Plan::new(self.rows().clone(), folds, metrics, 1, recording)?)
    }

    pub(super) fn score(&self, candidate: Arc<Candidate<'m, T>>, plan: Plan<'m, T>) -> Result<Evaluated<'m, T>> {
        score_only(&plan.into(), &Lineup::only(candidate), &self.run.settings.controls.unlimited())
    }

    /// For each of `count` training sets, the predictions for `judged` of the winner fitted on it.
    pub fn refit_and_predict(
        &self,
        count: usize,
        training: impl Fn(usize) -> Rows<T> + Sync,
        judged: &Rows<T>,
    ) -> Result<Vec<Predictions<T>>> {
        let predict = |set| predict_checked(&*self.best().candidate().fit(&training(set))?, &judged.inputs());
        parallel::map_if(!self.run.settings.controls.is_sequential, 0..count, predict).into_iter().collect()
    }

    /// The top score that the whole selection finds on another table, or the worst if nobody holds its bound there.
    pub fn top_score_on(&self, table: Table) -> Result<f64> {
        let mut settings = self.run.settings.clone();
        settings.metrics.truncate(1);
        settings.recording.training_scores = false;
        match choose(&settings, Rows::all(table)) {
            Err(Error::Select(SelectError::BoundMissed { .. })) => {
                Ok(self.metric().direction().worst_of(self.metric().range()))
            }
            choice => Ok(choice?.outcome.ranking[0].validation_score()),
        }
    }
}
