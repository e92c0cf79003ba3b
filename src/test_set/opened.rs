//! An opened test set, read-only and without its label type. All that shows a report reads this.

use super::Opening;
use super::rejoin::rejoin;
use crate::data::{Rows, Task};
use crate::description::Description;
use crate::error::Result;
use crate::evaluate::checked_score;
use crate::metric::{Metric, Outcomes, Predictions};
use crate::model::{AnyPredictor, predict_checked};
use crate::select::Results;

/// Test rows that have passed every check, in the selection's terms, and the fitted baseline. No model has seen them.
#[derive(Clone)]
pub(super) struct Admitted<'m, T: Task> {
    pub results: Results<'m, T>,
    pub rows: Rows<T>,
    pub baseline: (Description, AnyPredictor<'m, T>),
    /// The declared structure that the test split ignored.
    pub ignored: Vec<&'static str>,
}

impl<T: Task> Admitted<'_, T> {
    /// What the winner and the baseline make of the rows.
    pub fn predict(&self) -> [Result<Predictions<T>>; 2] {
        [self.results.winner(), &self.baseline.1].map(|model| predict_checked(&**model, &self.rows.inputs()))
    }
}

#[derive(Clone)]
pub(crate) struct Opened<'m, T: Task> {
    admitted: Admitted<'m, T>,
    predictions: Predictions<T>,
    baseline: Result<Predictions<T>>,
    openings: Option<Vec<Opening>>,
    score: f64,
}

impl<'m, T: Task> Opened<'m, T> {
    /// `openings` is what a ledger knows of the rows.
    pub(super) fn new(
        admitted: Admitted<'m, T>,
        [predictions, baseline]: [Result<Predictions<T>>; 2],
        openings: Option<Vec<Opening>>,
    ) -> Result<Self> {
        let predictions = predictions?;
        let score = checked_score(admitted.results.metric(), &Outcomes::of_rows(&admitted.rows, &predictions))?;
        Ok(Self { admitted, predictions, baseline, openings, score })
    }

    /// The selection that was tested.
    pub fn results(&self) -> &Results<'m, T> {
        &self.admitted.results
    }

    pub fn rows(&self) -> &Rows<T> {
        &self.admitted.rows
    }

    pub fn predictions(&self) -> &Predictions<T> {
        &self.predictions
    }

    pub fn outcomes(&self) -> Outcomes<'_, T> {
        Outcomes::of_rows(self.rows(), &self.predictions)
    }

    pub fn score(&self) -> f64 {
        self.score
    }

    pub fn baseline(&self) -> &Description {
        &self.admitted.baseline.0
    }

    pub fn baseline_score(&self) -> Result<f64> {
        self.baseline_score_by(self.results().metric())
    }

    pub fn baseline_score_by(&self, metric: &dyn Metric<T>) -> Result<f64> {
        checked_score(metric, &Outcomes::of_rows(self.rows(), self.baseline_predictions()?))
    }

    pub(super) fn baseline_predictions(&self) -> Result<&Predictions<T>> {
        self.baseline.as_ref().map_err(Clone::clone)
    }

    pub fn ignored(&self) -> &[&'static str] {
        &self.admitted.ignored
    }

    pub fn other_openings(&self) -> Option<&[Opening]> {
        self.openings.as_deref()
    }

    /// The development and test rows together.
    pub(super) fn all_rows(&self) -> Rows<T> {
        self.results().rows().with_table(rejoin(self.results().table(), self.rows().table()))
    }

    /// The winner, fitted on [`all_rows`](Self::all_rows).
    pub(super) fn refit(&self) -> Result<AnyPredictor<'m, T>> {
        self.results().best().candidate().fit(&self.all_rows())
    }
}
