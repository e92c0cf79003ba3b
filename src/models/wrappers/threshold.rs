use std::sync::Arc;

use crate::data::{Classification, Inputs, Label, Rows, label_name};
use crate::description::Description;
use crate::error::{ModelError, OutOfRange, Result};
use crate::metric::{Predictions, class_code};
use crate::model::{Model, Part, Predictor};
use crate::models::finish::Finish;

const NAME: &str = "Threshold";

/// Predicts one class wherever a model gives it at least some probability, and elsewhere the likeliest other class.
///
/// The probabilities pass through unchanged. To choose the threshold, use [`Thresholds`](super::Thresholds).
#[derive(Debug, Clone)]
#[doc(alias = "FixedThresholdClassifier")]
pub struct Threshold<M> {
    model: M,
    positive: String,
    threshold: f64,
}

impl<M> Threshold<M> {
    /// Predicts the label `positive` where `model` gives it a probability of at least `threshold`.
    pub fn new(model: M, positive: impl Label, threshold: f64) -> Self {
        Self { model, positive: label_name(&positive), threshold }
    }
}

pub(crate) fn mark(description: Description, positive: &str, threshold: f64) -> Description {
    // An outer threshold decides alone.
    let stale: &[&str] = if threshold_of(&description).is_some() { &["positive", "threshold"] } else { &[] };
    description
        .without(stale)
        .wrapped_in(Description::built_in(NAME).with("positive", positive).with("threshold", threshold))
}

/// If a candidate has a threshold: that wrapper, and the model inside it.
pub(crate) fn threshold_of(candidate: &Description) -> Option<&[Description; 2]> {
    let pairs = candidate.with_all_parts().into_iter().filter_map(|part| part.parts[..].try_into().ok());
    pairs.into_iter().find(|[wrapper, _]: &&[Description; 2]| wrapper.model() == NAME)
}

impl<M: Model<Classification>> Model<Classification> for Threshold<M> {
    type Fitted = FittedThreshold<M::Fitted>;

    fn describe(&self) -> Description {
        mark(self.model.describe(), &self.positive, self.threshold)
    }

    fn fit(&self, rows: &Rows<Classification>) -> Result<Self::Fitted> {
        let positive = class_code(&self.positive, rows.schema().classes())?;
        let rule = Rule::new(&self.model.describe(), positive, self.threshold)?;
        Ok(FittedThreshold { rule, model: Arc::new(self.model.fit(rows)?) })
    }
}

/// Turns probabilities into classes.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Rule {
    /// The model's name, for errors.
    pub(super) model: String,
    pub(super) positive: u32,
    pub(super) threshold: f64,
}

/// A model's predictions, laid out so that any threshold is one comparison per row.
pub(crate) struct Odds {
    predictions: Predictions<Classification>,
    /// Each row's probability of the positive class, and its likeliest other class.
    rows: Vec<(f64, u32)>,
}

impl Rule {
    pub(crate) fn new(model: &Description, positive: u32, threshold: f64) -> Result<Self> {
        OutOfRange::check_share("the threshold", threshold)?;
        Ok(Self { model: model.to_string(), positive, threshold })
    }

    pub(crate) fn odds(&self, predictions: Predictions<Classification>, inputs: &Inputs<'_>) -> Result<Odds> {
        let (classes, positive) = (inputs.schema().classes().len(), self.positive as usize);
        predictions.check(inputs.len(), classes, &|row| inputs.id(row))?;
        let probabilities = predictions.probabilities().filter(|_| positive < classes);
        let probabilities = probabilities.ok_or_else(|| ModelError::NoProbabilities { model: self.model.clone() })?;
        let split = |row: ndarray::ArrayView1<'_, f64>| {
            let others = (0..classes).rev().filter(|&class| class != positive);
            (row[positive], others.max_by(|&a, &b| row[a].total_cmp(&row[b])).unwrap_or(positive) as u32)
        };
        let rows = probabilities.rows().into_iter().map(split).collect();
        // Every threshold would hold a copy of the probabilities, so they are kept only if something reads them.
        Ok(Odds { rows, predictions: if inputs.wants_scores() { predictions } else { Predictions::new(Vec::new()) } })
    }

    pub(crate) fn decide(&self, odds: &Odds) -> Predictions<Classification> {
        let class =
            |&(probability, other): &(f64, u32)| if probability >= self.threshold { self.positive } else { other };
        odds.predictions.clone().with_classes(odds.rows.iter().map(class).collect())
    }
}

impl Finish<Classification> for Rule {
    fn predict(
        &self,
        model: &dyn Predictor<Classification>,
        inputs: &Inputs<'_>,
    ) -> Result<Predictions<Classification>> {
        Ok(self.decide(&self.odds(model.predict(&inputs.wanting_scores(true))?, inputs)?))
    }
}

/// A fitted [`Threshold`], or one member of [`Thresholds`](super::Thresholds).
#[derive(Debug)]
pub struct FittedThreshold<P> {
    pub(crate) model: Arc<P>,
    pub(crate) rule: Rule,
}

impl<P: Predictor<Classification>> Predictor<Classification> for FittedThreshold<P> {
    fn predict(&self, inputs: &Inputs<'_>) -> Result<Predictions<Classification>> {
        self.rule.predict(&*self.model, inputs)
    }

    fn part(&self) -> Option<Part<'_, Classification>> {
        Part::new(&self.rule, vec![&*self.model])
    }
}
