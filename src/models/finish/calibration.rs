use ndarray::Array2;

use super::Finish;
use crate::data::{Classification, Inputs};
use crate::error::{ModelError, Result};
use crate::metric::Predictions;
use crate::model::{Predictor, predict_checked};

/// No class falls further behind the likeliest than e to this power, so the log loss stays finite.
const LEAST_EXPONENT: f64 = -600.0;

/// The softmax of slope × evidence + a bias for each class. For two classes, that is Platt's scaling of the log odds.
#[derive(Debug, Clone)]
pub(crate) struct Calibration {
    /// A class's evidence is ln(probability + floor). Without a floor, it is the model's score.
    pub floor: Option<f64>,
    pub slope: f64,
    pub biases: Vec<f64>,
    /// Whether the predicted classes stay the model's, and do not become the likeliest.
    pub keeps_classes: bool,
}

impl Calibration {
    #[inline]
    pub fn evidence(&self, score: f64) -> f64 {
        self.floor.map_or(score, |floor| (score + floor).ln())
    }

    /// Writes one row's probabilities.
    pub fn softmax(&self, evidence: impl Iterator<Item = f64>, probabilities: &mut [f64]) {
        for ((margin, evidence), bias) in probabilities.iter_mut().zip(evidence).zip(&self.biases) {
            *margin = (self.slope * evidence + bias).clamp(f64::MIN / 2.0, f64::MAX / 2.0);
        }
        let top = probabilities.iter().copied().fold(f64::MIN, f64::max);
        probabilities.iter_mut().for_each(|margin| *margin = (*margin - top).max(LEAST_EXPONENT).exp());
        let total: f64 = probabilities.iter().sum();
        probabilities.iter_mut().for_each(|odds| *odds /= total);
    }

    /// `None` unless `raw` has the kind of scores that it was fitted on.
    pub fn apply(&self, raw: Predictions<Classification>) -> Option<Predictions<Classification>> {
        let scores = if self.floor.is_some() { raw.probabilities() } else { raw.scores() }?;
        let mut all = Array2::zeros(scores.dim());
        for (scores, mut probabilities) in scores.rows().into_iter().zip(all.rows_mut()) {
            self.softmax(scores.iter().map(|&score| self.evidence(score)), probabilities.as_slice_mut()?);
        }
        let calibrated = Predictions::from_probabilities(all);
        Some(if self.keeps_classes { calibrated.with_classes(raw.values) } else { calibrated })
    }
}

impl Finish<Classification> for Calibration {
    fn predict(
        &self,
        model: &dyn Predictor<Classification>,
        inputs: &Inputs<'_>,
    ) -> Result<Predictions<Classification>> {
        let calibrated = self.apply(predict_checked(model, &inputs.wanting_scores(true))?);
        Ok(calibrated.ok_or_else(|| ModelError::NoProbabilities { model: "the calibrated model".to_owned() })?)
    }
}
