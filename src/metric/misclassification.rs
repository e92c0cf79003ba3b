//! The shares of right and wrong predicted classes.

use std::ops::RangeInclusive;

use super::mean_loss::{MeanLoss, mean_loss_metric};
use super::sampling_form::trials;
use super::{Direction, Outcomes, SamplingForm};
use crate::data::Classification;
use crate::error::Result;
use crate::numeric::sum::{Fill, pairwise};

fn mistakes(metric: &impl MeanLoss<Classification>, outcomes: &Outcomes<'_, Classification>) -> Result<impl Fill> {
    let predicted = outcomes.predicted_for(|| metric.title())?;
    Ok(pairwise(outcomes.truth(), predicted, |truth, predicted| f64::from(truth != predicted)))
}

/// The share of rows whose class is predicted correctly.
#[derive(Debug, Clone, Copy)]
pub struct Accuracy;

impl MeanLoss<Classification> for Accuracy {
    const RANGE: RangeInclusive<f64> = 0.0..=1.0;
    const COUNTS_HITS: bool = true;

    fn title(&self) -> String {
        "accuracy".to_owned()
    }

    fn losses(&self, outcomes: &Outcomes<'_, Classification>) -> Result<impl Fill> {
        mistakes(self, outcomes)
    }

    fn scale(&self) -> (Direction, fn(f64) -> f64) {
        (Direction::Maximise, |loss| 1.0 - loss)
    }

    fn form(&self, outcomes: &Outcomes<'_, Classification>) -> SamplingForm {
        SamplingForm::Proportion(trials(outcomes, |truth, predicted| Some(truth == predicted)))
    }
}

/// The share of rows whose class is predicted wrongly: 1 − [`Accuracy`].
#[derive(Debug, Clone, Copy)]
#[doc(alias = "zero_one_loss", alias = "ErrorRate")]
pub struct MisclassificationRate;

impl MeanLoss<Classification> for MisclassificationRate {
    const RANGE: RangeInclusive<f64> = 0.0..=1.0;

    fn title(&self) -> String {
        "misclassification rate".to_owned()
    }

    fn losses(&self, outcomes: &Outcomes<'_, Classification>) -> Result<impl Fill> {
        mistakes(self, outcomes)
    }

    fn form(&self, outcomes: &Outcomes<'_, Classification>) -> SamplingForm {
        SamplingForm::Proportion(trials(outcomes, |truth, predicted| Some(truth != predicted)))
    }
}

mean_loss_metric!(Classification: Accuracy, MisclassificationRate);
