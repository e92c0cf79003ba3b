//! Steps after the choice and before the test, learned from the winner's out-of-fold predictions.

mod calibration;
#[cfg(feature = "models")]
mod coverage;
mod draft;
mod threshold;

use std::sync::Arc;

use super::{Results, Selection};
use crate::data::{Classification, Label, Task, label_name};
use crate::description::Description;
use crate::error::Result;
use crate::evaluate::{AnyMetric, Evaluated, Plan, Recording};
use crate::metric::{Metric, Predictions};
use crate::model::{AnyPredictor, predict_checked};
use draft::Draft;

type Step<'m, T> = Arc<dyn Fn(&mut Draft<'m, T>) -> Result<()> + Send + Sync + 'm>;

/// Each rests on those before it. So they run in this order, whichever was asked for first.
#[derive(Clone, Copy)]
enum Slot {
    Calibration,
    Threshold,
    #[cfg_attr(not(feature = "models"), expect(dead_code, reason = "ranges need boosting"))]
    Coverage,
}

/// By [`Slot`].
#[derive(Clone)]
pub(super) struct Steps<'m, T: Task>([Option<Step<'m, T>>; 3]);

impl<T: Task> Steps<'_, T> {
    /// Which steps there are, as a wrapper that has yet to learn them.
    pub fn describe(&self) -> Description {
        let names =
            ["calibration", "threshold", "coverage"].into_iter().zip(&self.0).filter(|(_, step)| step.is_some());
        Description::new("Finished").with("with", Vec::from_iter(names.map(|(name, _)| name)).join(" and "))
    }
}

#[derive(Clone)]
pub(super) struct Finishing<'m, T: Task> {
    pub steps: Steps<'m, T>,
    /// What the chosen candidate itself predicted for the validated rows.
    raw: Arc<Predictions<T>>,
    /// One row, for the winner with the steps around it.
    pub row: Arc<[Evaluated<'m, T>]>,
    pub model: AnyPredictor<'m, T>,
}

impl<'m, T: Task> Results<'m, T> {
    fn with_step(&self, slot: Slot, step: Step<'m, T>) -> Result<Self> {
        let mut steps =
            self.finishing.as_ref().map_or_else(|| Steps(Default::default()), |finishing| finishing.steps.clone());
        steps.0[slot as usize] = Some(step);
        self.finished_by(steps)
    }

    pub(super) fn finished_by(&self, steps: Steps<'m, T>) -> Result<Self> {
        let raw = match &self.finishing {
            Some(finishing) => finishing.raw.clone(),
            None => Arc::new(self.raw_predictions()?),
        };
        let mut draft = Draft::new(self.chosen_row(), (*raw).clone())?;
        steps.0.iter().flatten().try_for_each(|step| step(&mut draft))?;
        let (plan, model) = (Arc::new(self.keeping_all(draft.metrics.clone())?), draft.around(self.winner.clone()));
        let row = Evaluated::of_predictions(draft.candidate()?.into(), &plan, &draft.predictions)?;
        Ok(Self { finishing: Some(Finishing { steps, raw, row: [row].into(), model }), ..self.clone() })
    }

    /// The same folds, for one candidate whose predictions are all kept.
    fn keeping_all(&self, metrics: Vec<AnyMetric<'m, T>>) -> Result<Plan<'m, T>> {
        let recording = Recording { all_predictions: true, ..Recording::default() };
        Plan::new(self.rows().clone(), self.folds().clone(), metrics, 1, recording)
    }

    /// With any class scores. If the selection did not keep those, it takes a fit on each fold.
    fn raw_predictions(&self) -> Result<Predictions<T>> {
        let (plan, row) = (self.plan(), self.chosen_row());
        match row.predictions() {
            Ok(kept) if plan.has_all_outputs() => Ok(kept.into_owned()),
            _ if plan.keeps_models() => predict_checked(&*self.winner, &plan.validated().inputs()),
            _ => {
                let again = self.score(row.candidate().clone(), self.keeping_all(plan.metrics()[..1].to_vec())?)?;
                Ok(again.predictions()?.into_owned())
            }
        }
    }
}

impl<'m, L, K> Selection<'m, Classification, L, K> {
    /// The same selection, with a winner whose probabilities match how often the classes come true.
    ///
    /// It learns one slope for the log probabilities, and a bias for each class, from the out-of-fold predictions. A model
    /// that gives only scores gains probabilities. Unless that lowers the log loss by 0.5%, and by 1 in all, on rows
    /// that it was not learned from, the winner stays as it is. Otherwise its name says `calibrated=true`.
    ///
    /// The predicted classes change only if the ranking metric does not read them, and no threshold or other rule of the
    /// winner's sets them.
    ///
    /// Calibration, a [threshold](Self::with_threshold) and a coverage run in that order, whichever you ask for first.
    /// They are saved with the model, and kept through `refit_on_all_rows`. The winner's validation score then comes from
    /// five inner folds, so no row is scored by a step that learned from it. If the selection did not keep the winner's
    /// predictions, the first step costs a fit on each fold.
    ///
    /// ```
    /// use heldout::{model::ClassWeighted, prelude::*};
    ///
    /// let (data, _) = Csv::open("examples/data/breast_cancer.csv")?.classification("target")?;
    /// let selection = ModelSelector::new(LogLoss).candidate(ClassWeighted::balanced(Logistic::new(1.0))).select(&data)?;
    /// let calibrated = selection.calibrated()?;
    /// assert!(calibrated.best().validation_score() < 0.6 * selection.best().validation_score());
    /// # Ok::<(), heldout::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the winner gives neither probabilities nor scores, or it must be fitted on the folds again and fails.
    #[doc(alias("CalibratedClassifierCV", "Platt", "temperature"))]
    pub fn calibrated(&self) -> Result<Self> {
        Ok(Self::new(calibration::added_to(self.results())?, self.development()))
    }

    /// The same selection, with a winner that predicts `positive` from the probability on that is best by `metric`.
    ///
    /// The metric may be a [`CostMatrix`](crate::metric::CostMatrix), a [`Constrained`](crate::metric::Constrained) one,
    /// whose bound must hold with a margin, or any other that reads the predicted classes. It joins the reported metrics.
    /// The choice is among the 135 of [`Thresholds`](crate::model::Thresholds), on the out-of-fold predictions, and each
    /// validation row is scored with a threshold that was chosen on other rows. Under a bound, of this metric or of the
    /// one that ranks, all are scored with the final threshold, and the margin allows for its choice.
    ///
    /// ```
    /// use heldout::{metric::CostMatrix, ndarray::array, prelude::*};
    ///
    /// let (data, _) = Csv::open("examples/data/breast_cancer.csv")?.classification("target")?;
    /// let selection = ModelSelector::new(LogLoss).candidate(Logistic::new(0.01)).select(&data)?;
    /// // Missing a tumour of class 0 costs as much as 20 false alarms.
    /// let cost = CostMatrix::new(["0", "1"], array![[0.0, 20.0], [1.0, 0.0]])?;
    /// let selection = selection.with_threshold("0", cost.clone())?;
    /// assert!(selection.best().description().hyperparameter("threshold").unwrap().as_f64() < Some(0.3));
    /// println!("it costs {} a row", selection.best().validation_score_by(cost)?);
    /// # Ok::<(), heldout::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such class, the winner gives no probabilities, the metric ignores the predicted classes, or no
    /// threshold holds its bound.
    #[doc(alias = "TunedThresholdClassifierCV")]
    pub fn with_threshold(
        &self,
        positive: impl Label,
        metric: impl Metric<Classification> + Send + Sync + 'm,
    ) -> Result<Self> {
        let results = threshold::added_to(self.results(), label_name(&positive), Arc::new(metric))?;
        Ok(Self::new(results, self.development()))
    }
}

#[cfg(feature = "models")]
impl<'m, T: Task, L, K> Selection<'m, T, L, K> {
    /// The same selection, with a winner that gives [ranges](crate::model::FittedModel::predict_ranges) or
    /// [sets of classes](crate::model::FittedModel::predict_sets) which hold this share of new targets.
    ///
    /// They come from the out-of-fold errors, and are wider where those are larger. The test report gives their coverage
    /// and width.
    ///
    /// | Target | Method |
    /// |---|---|
    /// | Values | A small booster learns the size of the error from the columns and the prediction, on up to 20,000 rows. A range is the prediction ± the multiple of that size which holds `coverage` of the errors, each judged by a booster that did not see it |
    /// | Classes | A set gathers classes from the likeliest on, up to the total probability that holds `coverage` of the rows. In the fifth where the model is least sure it may miss at most 1.5 times as often, so that easy rows cannot make up the coverage. It always has the predicted class, so it covers at least as often as the model is right |
    ///
    /// Both take the quantile at `coverage` × (n + 1) / n of n validated rows, so they need `coverage` / (1 − `coverage`)
    /// rows. Rows of unequal weight count as (Σ w)² / Σ w².
    ///
    /// Coverage is a share of new rows that are like the validation rows: unseen groups or later times, if you declared
    /// those. It is no promise for one row or one class, nor for noise that grows with time.
    ///
    /// ```
    /// use heldout::prelude::*;
    ///
    /// let (data, _) = Csv::open("examples/data/windsor_houses.csv")?.regression("price")?;
    /// let (selection, test) = ModelSelector::new(RootMeanSquaredError).candidate(Linear::new()).run(data)?;
    /// let selection = selection.with_coverage(0.9)?;
    /// let ranges = selection.model().predict_ranges(selection.development().x())?;
    /// println!("the first house is worth {:.0?}", ranges[0]);
    /// assert!(test.evaluate(&selection)?.coverage()?.found > 0.8);
    /// # Ok::<(), heldout::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `coverage` is not between 0 and 1, the validation rows are too few for it, or a classifier gives no probabilities.
    #[doc(alias("conformal", "MAPIE", "prediction interval"))]
    pub fn with_coverage(&self, coverage: f64) -> Result<Self> {
        let added_to = crate::data::compiled_here!(
            coverage::added_to as for<'m> fn(&Results<'m, T>, f64) -> Result<Results<'m, T>>
        );
        Ok(Self::new(added_to(self.results(), coverage)?, self.development()))
    }
}
