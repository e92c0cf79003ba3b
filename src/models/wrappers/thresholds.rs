use std::sync::Arc;

use super::FittedThreshold;
use super::threshold::{Rule, mark};
use crate::data::{Classification, Inputs, Label, Rows, label_name};
use crate::description::Description;
use crate::error::Result;
use crate::metric::{Predictions, class_code};
use crate::model::{Family, MOST_CANDIDATES, Model, Proposer, fit_guarded, predict_guarded};

/// A family of decision [thresholds](super::Threshold) over a model or a family, served by one fit per fold.
///
/// Rank it by a metric of predicted classes, such as a [`CostMatrix`](crate::metric::CostMatrix) or a
/// [`Constrained`](crate::metric::Constrained) recall. The winner's `threshold` hyperparameter is the choice.
///
/// ```
/// use heldout::{metric::CostMatrix, model::Thresholds, ndarray::{Array2, array}, prelude::*};
///
/// // One row in five is a fraud, and missing it costs ten false alarms.
/// let data = Dataset::classification(Array2::<f64>::zeros((50, 1)), (0..50).map(|row| row % 5 == 0))?;
/// let cost = CostMatrix::new([false, true], array![[0.0, 1.0], [10.0, 0.0]])?;
/// let thresholds = Thresholds::of_model(Constant, true).at([0.5, 0.05]);
/// let selection = ModelSelector::new(cost).candidates(thresholds).select(&data)?;
/// assert_eq!(selection.best().name(), "Constant(positive=true, threshold=0.05)");
/// # Ok::<(), heldout::Error>(())
/// ```
#[derive(Debug, Clone)]
#[doc(alias = "TunedThresholdClassifierCV")]
pub struct Thresholds<F> {
    family: F,
    positive: String,
    thresholds: Vec<f64>,
}

/// From the highest.
pub(crate) fn usual_thresholds() -> Vec<f64> {
    let is_step = |units: &u32| match (*units).min(10_000 - units) {
        ..10 => true,
        10..100 => units.is_multiple_of(10),
        _ => units.is_multiple_of(100),
    };
    (1..10_000).rev().filter(is_step).map(|units| f64::from(units) / 10_000.0).collect()
}

impl<M: Model<Classification>> Thresholds<Vec<M>> {
    /// Thresholds on the probability that `model` gives to the label `positive`.
    pub fn of_model(model: M, positive: impl Label) -> Self {
        Self::of_family(vec![model], positive)
    }
}

impl<F: Family<Classification>> Thresholds<F> {
    /// Every member of `family` with every threshold on its probability of the label `positive`.
    ///
    /// There are 135 thresholds by default: from 0.9999 down to 0.0001, in steps of 0.01, or of 0.001 and 0.0001 near
    /// either end. So a tie goes to the highest.
    pub fn of_family(family: F, positive: impl Label) -> Self {
        Self { family, positive: label_name(&positive), thresholds: usual_thresholds() }
    }

    /// Tries these thresholds instead.
    pub fn at(self, thresholds: impl IntoIterator<Item = f64>) -> Self {
        Self { thresholds: thresholds.into_iter().take(MOST_CANDIDATES + 1).collect(), ..self }
    }

    /// A member's place in the wrapped family, and its threshold.
    fn parts(&self, member: usize) -> (usize, f64) {
        (member / self.thresholds.len(), self.thresholds[member % self.thresholds.len()])
    }
}

impl<F: Family<Classification>> Family<Classification> for Thresholds<F> {
    type Fitted = FittedThreshold<F::Fitted>;

    fn size(&self) -> usize {
        self.family.size().saturating_mul(self.thresholds.len())
    }

    fn describe_member(&self, member: usize) -> Description {
        let (model, threshold) = self.parts(member);
        mark(self.family.describe_member(model), &self.positive, threshold)
    }

    fn fit_members(&self, rows: &Rows<Classification>, members: &[usize]) -> Result<Vec<Result<Self::Fitted>>> {
        let positive = class_code(&self.positive, rows.schema().classes())?;
        let mut models: Vec<usize> = members.iter().map(|&member| self.parts(member).0).collect();
        models.sort_unstable();
        models.dedup();
        let fitted: Vec<_> =
            fit_guarded(&self.family, rows, &models)?.into_iter().map(|fit| fit.map(Arc::new)).collect();
        let with_rule = |&member: &usize| {
            let (model, threshold) = self.parts(member);
            let rule = Rule::new(&self.family.describe_member(model), positive, threshold)?;
            Ok(FittedThreshold { rule, model: fitted[models.partition_point(|&other| other < model)].clone()? })
        };
        Ok(members.iter().map(with_rule).collect())
    }

    fn proposer(&self) -> Option<Box<dyn Proposer>> {
        Some(Box::new(AtEachThreshold { models: self.family.proposer()?, thresholds: self.thresholds.len().max(1) }))
    }

    fn predict_members(
        &self,
        fitted: &[&Self::Fitted],
        inputs: &Inputs<'_>,
    ) -> Result<Vec<Result<Predictions<Classification>>>> {
        let runs: Vec<_> = fitted.chunk_by(|a, b| Arc::ptr_eq(&a.model, &b.model)).collect();
        let models: Vec<&F::Fitted> = runs.iter().map(|run| &*run[0].model).collect();
        let predicted = predict_guarded(&self.family, &models, &inputs.wanting_scores(true))?;
        let mut decided = Vec::with_capacity(fitted.len());
        for (run, predictions) in runs.into_iter().zip(predicted) {
            let odds = predictions.and_then(|predictions| run[0].rule.odds(predictions, inputs));
            decided.extend(run.iter().map(|member| Ok(member.rule.decide(odds.as_ref().map_err(Clone::clone)?))));
        }
        Ok(decided)
    }
}

/// Proposes a model with all its thresholds, and judges it by the best of them.
struct AtEachThreshold {
    models: Box<dyn Proposer>,
    thresholds: usize,
}

impl Proposer for AtEachThreshold {
    fn propose(&mut self, losses: &[f64]) -> Vec<usize> {
        let best = |losses: &[f64]| losses.iter().copied().fold(f64::INFINITY, f64::min);
        let models = self.models.propose(&Vec::from_iter(losses.chunks(self.thresholds).map(best)));
        models.into_iter().flat_map(|model| model * self.thresholds..(model + 1) * self.thresholds).collect()
    }
}
