use ndarray::{ArrayView1, AsArray, Ix2};

use super::Finish;
use crate::data::Classification;
use crate::error::{ModelError, Result};
use crate::metric::Predictions;
use crate::model::{FittedModel, predict_checked};

/// How much of its share of the rows is added to a class's probability, to order classes that the model finds equal.
const TIE_BREAK: f64 = 1e-6;

/// A set has the predicted class, and each other one whose likelier classes add up to at most `limit`.
pub(crate) struct Sets {
    pub coverage: f64,
    pub limit: f64,
    /// Each class's share of the validated rows' weight.
    pub shares: Vec<f64>,
}

impl Sets {
    /// Each class, from the likeliest, with the least limit that admits it.
    pub fn limits(&self, probabilities: ArrayView1<'_, f64>, predicted: u32) -> Vec<(u32, f64)> {
        let chances =
            probabilities.iter().zip(&self.shares).map(|(probability, share)| probability + TIE_BREAK * share);
        let mut classes = Vec::from_iter((0..).zip(chances));
        classes.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut before = 0.0;
        for (class, own) in &mut classes {
            (*own, before) = (if *class == predicted { 0.0 } else { before }, before + *own);
        }
        classes
    }

    /// Each row's class codes, from the likeliest.
    pub fn of(&self, predictions: &Predictions<Classification>) -> Result<Vec<Vec<u32>>> {
        let missing = || ModelError::NoProbabilities { model: "the model with a coverage".to_owned() };
        let set = |(probabilities, &predicted): (ArrayView1<'_, f64>, &u32)| {
            let classes = self.limits(probabilities, predicted).into_iter();
            classes.filter_map(|(class, limit)| (limit <= self.limit).then_some(class)).collect()
        };
        Ok(predictions
            .probabilities()
            .ok_or_else(missing)?
            .rows()
            .into_iter()
            .zip(predictions.values())
            .map(set)
            .collect())
    }
}

impl Finish<Classification> for Sets {}

impl<L, K> FittedModel<'_, Classification, L, K> {
    /// For each row of `x`, the labels, from the likeliest, that hold its class as often as
    /// [`with_coverage`](crate::select::Selection::with_coverage) asked. The predicted label is always among them.
    ///
    /// # Errors
    /// As [`predict`](Self::predict), or if the model was given no coverage.
    #[doc(alias("predict_set", "conformal"))]
    pub fn predict_sets<'x>(&self, x: impl AsArray<'x, f64, Ix2>) -> Result<Vec<Vec<&L>>> {
        let sets: &Sets = self.coverage()?;
        let codes = self.with_inputs(x.into(), |inputs| sets.of(&predict_checked(&*self.predictor, &inputs)?))?;
        Ok(codes.iter().map(|set| set.iter().map(|&code| &self.classes()[code as usize]).collect()).collect())
    }
}
