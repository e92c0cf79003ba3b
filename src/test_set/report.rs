use std::fmt;

use ndarray::{Array1, ArrayView2};

use super::Opening;
use super::align::rejoin;
use crate::data::{Classification, Dataset, Rows, Task};
use crate::error::Result;
use crate::metric::{Metric, Outcomes, Predictions};
use crate::model::{FittedModel, Predictor, Shared, predict_checked};
use crate::select::{Selection, checked_score};

/// The winner's result on the test set, with the rows and predictions for error analysis.
///
/// It displays each test score with its interval, beside the validation score and the baseline's, and then the verdict.
pub struct Report<'m, T: Task, L = f64, K = Shared> {
    pub(crate) selection: Selection<'m, T, L, K>,
    pub(crate) test: Dataset<T, L>,
    pub(crate) rows: Rows<T>,
    pub(crate) predictions: Predictions<T>,
    pub(crate) baseline: Result<Predictions<T>>,
    /// The declared structure that the test split ignored.
    pub(crate) ignored: Vec<&'static str>,
    openings: Option<Vec<Opening>>,
    score: f64,
}

/// What the winner and the baseline make of the test rows.
pub(super) struct Answers<T: Task> {
    pub rows: Rows<T>,
    pub winner: Result<Predictions<T>>,
    pub baseline: Result<Predictions<T>>,
}

impl<T: Task> Answers<T> {
    pub fn new<L, K>(selection: &Selection<'_, T, L, K>, test: &Dataset<T, L>, baseline: &dyn Predictor<T>) -> Self {
        let rows = test.rows();
        let winner = predict_checked(&*selection.model.predictor, &rows.inputs());
        Self { winner, baseline: predict_checked(baseline, &rows.inputs()), rows }
    }
}

impl<'m, T: Task, L, K> Report<'m, T, L, K> {
    pub(super) fn new(
        selection: &Selection<'m, T, L, K>,
        test: &Dataset<T, L>,
        Answers { rows, winner, baseline }: Answers<T>,
        ignored: Vec<&'static str>,
        openings: Option<Vec<Opening>>,
    ) -> Result<Self> {
        let predictions = winner?;
        let score = checked_score(selection.study().ranking_metric(), &Outcomes::of_rows(&rows, &predictions))?;
        Ok(Self {
            selection: selection.clone(),
            test: test.clone(),
            rows,
            predictions,
            baseline,
            ignored,
            openings,
            score,
        })
    }

    /// The winner's score on the test rows, by the ranking metric.
    pub fn score(&self) -> f64 {
        self.score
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
        self.baseline_score_by(self.selection.study().ranking_metric())
    }

    pub(crate) fn baseline_score_by(&self, metric: &dyn Metric<T>) -> Result<f64> {
        checked_score(metric, &Outcomes::of_rows(&self.rows, self.baseline.as_ref().map_err(Clone::clone)?))
    }

    /// The ledger's other openings that had some of these rows, oldest first. `None` if no ledger was used.
    pub fn other_openings(&self) -> Option<&[Opening]> {
        self.openings.as_deref()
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
        self.test.labels.decode(self.predictions.values())
    }

    /// The test rows' truth beside the winner's predictions, as metrics and curves take them.
    pub fn outcomes(&self) -> Outcomes<'_, T> {
        Outcomes::of_rows(&self.rows, &self.predictions)
    }

    /// Fits the winner on the development and test rows together, to ship.
    ///
    /// # Errors
    /// If the model fails on them.
    pub fn refit_on_all_rows(&self) -> Result<FittedModel<'m, T, L, K>> {
        let (settings, winner) = (&self.selection.selector.settings, &self.selection.best().candidate);
        let rows = self.selection.study().rows.with_table(rejoin(&self.selection.development.table, &self.test.table));
        let predictor = settings.families[winner.family].fit_member(&rows, winner.member)?;
        Ok(FittedModel { predictor, schema: rows.shared_schema().clone(), ..self.selection.model.clone() })
    }
}

impl<L, K> Report<'_, Classification, L, K> {
    /// The winner's probabilities, test rows × classes, if it gives any.
    pub fn probabilities(&self) -> Option<ArrayView2<'_, f64>> {
        self.predictions.probabilities()
    }
}

impl<T: Task, L, K> fmt::Debug for Report<'_, T, L, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Report")
            .field("winner", &self.selection.best().name())
            .field("score", &self.score)
            .finish_non_exhaustive()
    }
}
