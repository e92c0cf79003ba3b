use std::fmt;
use std::sync::Arc;

use super::OutOfFold;
use crate::data::{Labels, Rows, Task, compiled_here};
use crate::description::Description;
use crate::error::{Result, SelectError};
use crate::evaluate::{Evaluated, FoldScore};
use crate::metric::{Metric, Predictions};

/// A candidate that was scored on every fold: one row of a ranking.
pub struct Scored<'m, T: Task, L = f64> {
    ranking: Arc<[Evaluated<'m, T>]>,
    place: usize,
    labels: Labels<T, L>,
}

impl<'m, T: Task, L> Scored<'m, T, L> {
    pub(super) fn new(ranking: &Arc<[Evaluated<'m, T>]>, place: usize, labels: &Labels<T, L>) -> Self {
        Self { ranking: ranking.clone(), place, labels: labels.clone() }
    }

    pub(super) fn place_in(&self, ranking: &Arc<[Evaluated<'m, T>]>) -> Option<usize> {
        Arc::ptr_eq(&self.ranking, ranking).then_some(self.place)
    }

    fn row(&self) -> &Evaluated<'m, T> {
        &self.ranking[self.place]
    }

    /// The model's name with its hyperparameters.
    pub fn name(&self) -> &str {
        self.row().name()
    }

    /// The hyperparameters and complexity, to read back.
    pub fn description(&self) -> &Description {
        self.row().description()
    }

    /// Where the candidate was listed, from 0, counting each member of a family.
    pub fn position(&self) -> usize {
        self.row().position()
    }

    /// Where the candidate is within its own family, from 0.
    ///
    /// The points that a Bayesian search chose have numbers from its `len` on.
    /// [`Search::point`](super::Search::point) reads them.
    pub fn member(&self) -> usize {
        self.row().candidate().member
    }

    /// The ranking metric on the validation rows, with the folds combined.
    pub fn validation_score(&self) -> f64 {
        self.row().validation_score()
    }

    /// The ranking metric on the training rows, unless training scores are off or it is undefined there.
    ///
    /// Large folds score a seeded sample of their training rows. Leave-one-out scores one fit on all rows.
    pub fn training_score(&self) -> Option<f64> {
        self.row().training_score()
    }

    /// How much worse the validation score is than the training score, whichever way the metric runs.
    ///
    /// `None` if there is no training score, or both are infinite.
    pub fn generalisation_gap(&self) -> Option<f64> {
        self.row().generalisation_gap()
    }

    /// A reported metric on the validation rows.
    ///
    /// # Errors
    /// If the selector was not given the metric, or it is undefined for this candidate.
    pub fn validation_score_by(&self, metric: impl Metric<T>) -> Result<f64> {
        self.row().validation_score_at(self.row().plan().metric_position(&metric)?)
    }

    /// A reported metric on the training rows.
    ///
    /// # Errors
    /// As [`validation_score_by`](Self::validation_score_by), or if training scores are off.
    pub fn training_score_by(&self, metric: impl Metric<T>) -> Result<f64> {
        self.row()
            .training_score_at(self.row().plan().metric_position(&metric)?)
            .ok_or(SelectError::NoTrainingScores)?
    }

    /// Each fold's scores under the ranking metric.
    ///
    /// # Errors
    /// Under leave-one-out, if the predictions were not kept.
    pub fn fold_scores(&self) -> Result<Vec<FoldScore>> {
        compiled_here!((|row| row.fold_scores()) as fn(&Evaluated<'_, T>) -> Result<Vec<FoldScore>>)(self.row())
    }

    /// The out-of-fold predictions.
    ///
    /// # Errors
    /// If they were not kept: see [`ModelSelector::keep_predictions`](super::ModelSelector::keep_predictions).
    pub fn out_of_fold(&self) -> Result<OutOfFold<L>> {
        let in_order = compiled_here!(in_order as fn(&Evaluated<'_, T>) -> Result<(Rows<T>, Predictions<T>)>);
        let (rows, predictions) = in_order(self.row())?;
        Ok(OutOfFold::new(&rows, predictions, &self.labels))
    }
}

/// The validated rows in the order of their ids, and their predictions.
fn in_order<T: Task>(row: &Evaluated<'_, T>) -> Result<(Rows<T>, Predictions<T>)> {
    let (predictions, rows) = (row.predictions()?, row.plan().validated());
    let mut order: Vec<usize> = (0..rows.len()).collect();
    order.sort_by_key(|&row| rows.ids()[row]);
    let order = order.into();
    Ok((rows.subset(&order), predictions.pick(&order)))
}

impl<T: Task, L> fmt::Debug for Scored<'_, T, L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scored")
            .field("name", &self.name())
            .field("validation_score", &self.validation_score())
            .finish_non_exhaustive()
    }
}
