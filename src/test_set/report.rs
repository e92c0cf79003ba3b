use std::fmt;

use ndarray::{Array1, ArrayView2};

use super::Opening;
use super::opened::Opened;
use crate::data::{Classification, Dataset, Task, compiled_here};
use crate::error::Result;
use crate::evaluate::checked_score;
use crate::metric::{Metric, Outcomes};
use crate::model::{AnyPredictor, FittedModel, LazyReference, Reference, Shared};
use crate::select::Selection;
use crate::stats::{LEVEL, Trained};

/// The winner's result on the test set, with the rows and predictions for error analysis.
///
/// It displays each test score with its interval, beside the validation score and the baseline's, and then the verdict.
pub struct Report<'m, T: Task, L = f64, K = Shared> {
    pub(super) selection: Selection<'m, T, L, K>,
    pub(super) test: Dataset<T, L>,
    pub(super) opened: Opened<'m, T>,
}

impl<'m, T: Task, L, K> Report<'m, T, L, K> {
    pub(crate) fn opened(&self) -> &Opened<'m, T> {
        &self.opened
    }

    /// The winner's score on the test rows, by the ranking metric.
    pub fn score(&self) -> f64 {
        self.opened.score()
    }

    /// The winner's score on the test rows, by any metric.
    ///
    /// # Errors
    /// If the metric is undefined on them.
    pub fn score_by(&self, metric: impl Metric<T>) -> Result<f64> {
        checked_score(&metric, &self.outcomes())
    }

    /// The baseline's score on the test rows, by the ranking metric.
    ///
    /// # Errors
    /// If the baseline failed on them, or the metric is undefined for its predictions.
    pub fn baseline_score(&self) -> Result<f64> {
        self.opened.baseline_score()
    }

    /// The ledger's other openings that had some of these rows, oldest first. `None` if no ledger was used.
    ///
    /// When an old result is reproduced, they include later ones.
    pub fn other_openings(&self) -> Option<&[Opening]> {
        self.opened.other_openings()
    }

    /// The selection that was tested.
    pub fn selection(&self) -> &Selection<'m, T, L, K> {
        &self.selection
    }

    /// The test rows, now released.
    pub fn rows(&self) -> &Dataset<T, L> {
        &self.test
    }

    /// The winner's prediction for each test row.
    pub fn predictions(&self) -> Array1<L> {
        self.test.labels.decode(self.opened.predictions().values())
    }

    /// The test rows' truth beside the winner's predictions, as metrics and curves take them.
    pub fn outcomes(&self) -> Outcomes<'_, T> {
        self.opened.outcomes()
    }

    /// Fits the winner on the development and test rows together, to ship. Its [checks](FittedModel::check) expect the
    /// test score.
    ///
    /// # Errors
    /// If the model fails on them.
    pub fn refit_on_all_rows(&self) -> Result<FittedModel<'m, T, L, K>> {
        let refit =
            compiled_here!((|opened| opened.refit()) as for<'m> fn(&Opened<'m, T>) -> Result<AnyPredictor<'m, T>>);
        let schema = self.opened.rows().shared_schema().clone();
        let (predictor, reference) =
            (refit(&self.opened)?, compiled_here!(reference as fn(&Opened<'_, T>, &AnyPredictor<'_, T>) -> Reference));
        let (opened, model) = (self.opened.clone(), predictor.clone());
        let metric = self.opened.results().plan().metrics()[0].clone();
        let reference = LazyReference::new(metric, move || reference(&opened, &model));
        Ok(FittedModel { predictor, schema, reference, ..self.selection.model().clone() })
    }
}

/// What checks compare with, for a `model` that was fitted on all rows. Only the test score is a fair measure of it.
fn reference<T: Task>(opened: &Opened<'_, T>, model: &AnyPredictor<'_, T>) -> Reference {
    let (rows, metric) = (opened.all_rows(), opened.results().plan().objective());
    let score =
        checked_score(metric, &opened.outcomes()).and_then(|score| Ok((score, opened.interval_of(metric, LEVEL)?)));
    let trained = Trained { model: &**model, rows: &rows, is_sequential: opened.results().is_sequential() };
    trained.reference(metric.name(), score, opened.rows().len())
}

impl<L, K> Report<'_, Classification, L, K> {
    /// The winner's probabilities, test rows × classes, if it gives any.
    pub fn probabilities(&self) -> Option<ArrayView2<'_, f64>> {
        self.opened.predictions().probabilities()
    }
}

impl<T: Task, L, K> fmt::Debug for Report<'_, T, L, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Report")
            .field("winner", &self.selection.best().name())
            .field("score", &self.score())
            .finish_non_exhaustive()
    }
}
