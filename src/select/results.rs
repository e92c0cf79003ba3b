//! A selection's results, read-only and without its label type. All that lies above `select` reads this.

use std::sync::Arc;

use super::choose::{Choice, choose, refit_failed, score_only};
use super::settings::Settings;
use crate::data::{Rows, Table, Task};
use crate::description::Description;
use crate::error::Result;
use crate::evaluate::{AnyMetric, Candidate, Dropped, Evaluated, Failure, Lineup, Outcome, Plan, Recording};
use crate::metric::{Metric, Predictions};
use crate::model::{AnyPredictor, Erased, Single, predict_checked};
use crate::models::Constant;
use crate::numeric::once::Once;
use crate::numeric::parallel;
use crate::split::Folds;

/// Cheap to clone.
#[derive(Clone)]
pub(crate) struct Results<'m, T: Task> {
    run: Arc<Run<'m, T>>,
    ranking: Arc<[Evaluated<'m, T>]>,
    chosen: usize,
    winner: AnyPredictor<'m, T>,
}

/// What does not depend on which candidate is chosen.
struct Run<'m, T: Task> {
    settings: Settings<'m, T>,
    listed: Vec<Arc<Candidate<'m, T>>>,
    failures: Vec<Failure>,
    dropped: Vec<Dropped>,
    luck_of_field: Option<f64>,
    constant: Once<Result<Evaluated<'m, T>>>,
}

/// Runs a selection on `rows`, which must be a whole table.
pub(super) fn select<'m, T: Task>(settings: &Settings<'m, T>, rows: Rows<T>) -> Result<Results<'m, T>> {
    let Choice { listed, outcome: Outcome { ranking, failures, dropped, luck_of_field }, winner } =
        choose(settings, rows)?;
    let run =
        Run { settings: settings.detached(), listed, failures, dropped, luck_of_field, constant: Once::default() };
    Ok(Results { run: Arc::new(run), ranking: ranking.into(), chosen: 0, winner })
}

/// What was stored.
impl<'m, T: Task> Results<'m, T> {
    /// Best first. There is at least one.
    pub fn ranking(&self) -> &[Evaluated<'m, T>] {
        &self.ranking
    }

    pub(super) fn shared_ranking(&self) -> &Arc<[Evaluated<'m, T>]> {
        &self.ranking
    }

    /// The winner's place in the ranking.
    pub fn chosen(&self) -> usize {
        self.chosen
    }

    pub fn best(&self) -> &Evaluated<'m, T> {
        &self.ranking[self.chosen]
    }

    /// The winner, fitted.
    pub fn winner(&self) -> &AnyPredictor<'m, T> {
        &self.winner
    }

    pub fn failures(&self) -> &[Failure] {
        &self.run.failures
    }

    pub fn dropped(&self) -> &[Dropped] {
        &self.run.dropped
    }

    /// Every candidate, ranked or not.
    pub fn listed(&self) -> impl Iterator<Item = &Description> {
        self.run.listed.iter().map(|candidate| &candidate.description)
    }

    pub fn plan(&self) -> &Plan<'m, T> {
        self.best().plan()
    }

    /// The development rows.
    pub fn rows(&self) -> &Rows<T> {
        self.plan().rows()
    }

    /// The same as a table.
    pub fn table(&self) -> &Table {
        self.rows().table()
    }

    pub fn folds(&self) -> &Folds {
        self.plan().folds()
    }

    /// The metric that ranks.
    pub fn metric(&self) -> &(dyn Metric<T> + Send + Sync + 'm) {
        self.plan().metric()
    }

    pub(super) fn luck_of_field(&self) -> Option<f64> {
        self.run.luck_of_field
    }

    /// The model that the test compares the winner with.
    pub fn baseline(&self) -> Result<Candidate<'m, T>> {
        Candidate::only(self.run.settings.baseline.clone())
    }
}

/// What takes more fits.
impl<'m, T: Task> Results<'m, T> {
    /// The same ranking, won by the row at `place`.
    pub(super) fn choosing(&self, place: usize) -> Result<Self> {
        if place == self.chosen {
            return Ok(self.clone());
        }
        let row = &self.ranking[place];
        let winner = row.candidate().fit(&self.plan().final_rows()).map_err(|cause| refit_failed(row, cause))?;
        Ok(Self { chosen: place, winner, ..self.clone() })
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

    /// Scores the winner on other `folds` of the development rows, by the ranking metric and then `also`.
    pub fn rescore(&self, folds: Folds, also: Option<AnyMetric<'m, T>>) -> Result<Evaluated<'m, T>> {
        let metrics = std::iter::once(self.plan().metrics()[0].clone()).chain(also).collect();
        let recording = Recording { training_scores: true, ..Recording::default() };
        self.score(self.best().candidate().clone(), Plan::new(self.rows().clone(), folds, metrics, 1, recording)?)
    }

    fn score(&self, candidate: Arc<Candidate<'m, T>>, plan: Plan<'m, T>) -> Result<Evaluated<'m, T>> {
        score_only(&plan.into(), &Lineup::of(vec![candidate])?, &self.run.settings.controls.unlimited())
    }

    /// For each of `count` training sets, the predictions for `judged` of the winner fitted on it.
    pub fn refit_and_predict(
        &self,
        count: usize,
        training: impl Fn(usize) -> Rows<T> + Sync,
        judged: &Rows<T>,
    ) -> Result<Vec<Predictions<T>>> {
        let predict = |set| predict_checked(&*self.best().candidate().fit(&training(set))?, &judged.inputs());
        match self.run.settings.controls.is_sequential {
            true => (0..count).map(predict).collect(),
            false => parallel::map(0..count, predict).into_iter().collect(),
        }
    }

    /// The top score that the whole selection finds on another table.
    pub fn top_score_on(&self, table: Table) -> Result<f64> {
        let mut settings = self.run.settings.clone();
        settings.metrics.truncate(1);
        settings.recording.training_scores = false;
        Ok(choose(&settings, Rows::all(table))?.outcome.ranking[0].validation_score())
    }
}
