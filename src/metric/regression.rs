//! Mean losses of numeric predictions.

use std::ops::RangeInclusive;

use super::mean_loss::{MeanLoss, mean_loss_metric};
use super::{Direction, Outcomes};
use crate::data::Regression;
use crate::error::{OutOfRange, Result};
use crate::numeric::logarithm::{ln, ln_1p};
use crate::numeric::sum::{Fill, pairwise};

pub(super) fn squared_error(truth: f64, predicted: f64) -> f64 {
    (truth - predicted) * (truth - predicted)
}

pub(super) fn absolute_error(truth: f64, predicted: f64) -> f64 {
    (truth - predicted).abs()
}

pub(super) fn each_row(outcomes: &Outcomes<'_, Regression>, loss: impl Fn(f64, f64) -> f64 + Sync) -> impl Fill {
    pairwise(outcomes.truth(), outcomes.predicted(), loss)
}

/// The mean of (truth − prediction)².
#[derive(Debug, Clone, Copy)]
pub struct MeanSquaredError;

impl MeanLoss<Regression> for MeanSquaredError {
    const IS_SQUARED_ERROR: bool = true;

    fn title(&self) -> String {
        "MSE".to_owned()
    }

    fn losses(&self, outcomes: &Outcomes<'_, Regression>) -> Result<impl Fill> {
        Ok(each_row(outcomes, squared_error))
    }
}

/// The square root of [`MeanSquaredError`]. Folds are pooled before the root is taken.
#[derive(Debug, Clone, Copy)]
pub struct RootMeanSquaredError;

impl MeanLoss<Regression> for RootMeanSquaredError {
    const IS_SQUARED_ERROR: bool = true;

    fn title(&self) -> String {
        "RMSE".to_owned()
    }

    fn losses(&self, outcomes: &Outcomes<'_, Regression>) -> Result<impl Fill> {
        Ok(each_row(outcomes, squared_error))
    }

    fn scale(&self) -> (Direction, fn(f64) -> f64) {
        (Direction::Minimise, f64::sqrt)
    }
}

/// The mean of |truth − prediction|.
#[derive(Debug, Clone, Copy)]
pub struct MeanAbsoluteError;

impl MeanLoss<Regression> for MeanAbsoluteError {
    fn title(&self) -> String {
        "MAE".to_owned()
    }

    fn losses(&self, outcomes: &Outcomes<'_, Regression>) -> Result<impl Fill> {
        Ok(each_row(outcomes, absolute_error))
    }
}

/// The mean of |truth − prediction| / |truth|, as a fraction: 0.1 is 10%. A truth of zero is an error.
#[derive(Debug, Clone, Copy)]
pub struct MeanAbsolutePercentageError;

impl MeanLoss<Regression> for MeanAbsolutePercentageError {
    const RULE: &'static str = "it divides by the truth, which must not be zero";

    fn title(&self) -> String {
        "MAPE".to_owned()
    }

    fn losses(&self, outcomes: &Outcomes<'_, Regression>) -> Result<impl Fill> {
        Ok(each_row(
            outcomes,
            |truth, predicted| if truth == 0.0 { f64::NAN } else { ((truth - predicted) / truth).abs() },
        ))
    }
}

/// The mean of 2 |truth − prediction| / (|truth| + |prediction|), from 0 to 2. A row where both are zero has no error.
#[derive(Debug, Clone, Copy)]
pub struct SymmetricMeanAbsolutePercentageError;

impl MeanLoss<Regression> for SymmetricMeanAbsolutePercentageError {
    const RANGE: RangeInclusive<f64> = 0.0..=2.0;

    fn title(&self) -> String {
        "sMAPE".to_owned()
    }

    fn losses(&self, outcomes: &Outcomes<'_, Regression>) -> Result<impl Fill> {
        Ok(each_row(outcomes, |truth, predicted| {
            let size = truth.abs() + predicted.abs();
            if size == 0.0 { 0.0 } else { 2.0 * ((truth - predicted).abs() / size) }
        }))
    }
}

/// The mean of (ln(1 + truth) − ln(1 + prediction))². Both must be above −1.
#[derive(Debug, Clone, Copy)]
pub struct MeanSquaredLogError;

impl MeanLoss<Regression> for MeanSquaredLogError {
    const RULE: &'static str = "both must be above -1";

    fn title(&self) -> String {
        "MSLE".to_owned()
    }

    fn losses(&self, outcomes: &Outcomes<'_, Regression>) -> Result<impl Fill> {
        Ok(each_row(
            outcomes,
            #[inline(always)]
            |truth, predicted| {
                // ln(larger / smaller) takes one logarithm, and does not cancel.
                let smaller = 1.0 + truth.min(predicted);
                if smaller > 0.0 { ln_1p((truth - predicted).abs() / smaller).powi(2) } else { f64::NAN }
            },
        ))
    }
}

/// The mean of 2 (y ln(y / ŷ) − y + ŷ), for counts. The truth y must not be negative, and ŷ must be positive.
#[derive(Debug, Clone, Copy)]
pub struct PoissonDeviance;

impl MeanLoss<Regression> for PoissonDeviance {
    const RULE: &'static str = "the truth must not be negative, and the prediction must be positive";

    fn title(&self) -> String {
        "Poisson deviance".to_owned()
    }

    fn losses(&self, outcomes: &Outcomes<'_, Regression>) -> Result<impl Fill> {
        Ok(each_row(
            outcomes,
            #[inline(always)]
            |truth, predicted| {
                // Where the ratio is zero or underflows, y ln(y / ŷ) is nothing beside ŷ.
                let log = ln((truth / predicted).max(f64::MIN_POSITIVE));
                if truth >= 0.0 && predicted > 0.0 {
                    2.0 * (truth * log + (predicted - truth)).max(0.0)
                } else {
                    f64::NAN
                }
            },
        ))
    }
}

/// The mean of 2 (y / ŷ − 1 − ln(y / ŷ)), for amounts. The truth y and the prediction ŷ must be positive.
#[derive(Debug, Clone, Copy)]
pub struct GammaDeviance;

impl MeanLoss<Regression> for GammaDeviance {
    const RULE: &'static str = "both must be positive";

    fn title(&self) -> String {
        "gamma deviance".to_owned()
    }

    fn losses(&self, outcomes: &Outcomes<'_, Regression>) -> Result<impl Fill> {
        Ok(each_row(
            outcomes,
            #[inline(always)]
            |truth, predicted| {
                let ratio = (truth / predicted).min(f64::MAX);
                if truth > 0.0 && predicted > 0.0 { 2.0 * (ratio - 1.0 - ln(ratio)).max(0.0) } else { f64::NAN }
            },
        ))
    }
}

/// The loss that a quantile q minimises: q × the error where the truth is above the prediction, (1 − q) × it below.
#[derive(Debug, Clone, Copy)]
pub struct PinballLoss {
    quantile: f64,
}

impl PinballLoss {
    /// Scores predictions of this quantile, from 0 to 1.
    pub fn new(quantile: f64) -> Self {
        Self { quantile }
    }
}

impl MeanLoss<Regression> for PinballLoss {
    fn title(&self) -> String {
        format!("pinball loss (quantile {})", self.quantile)
    }

    fn losses(&self, outcomes: &Outcomes<'_, Regression>) -> Result<impl Fill> {
        Ok(each_row(outcomes, |truth, predicted| {
            (self.quantile * (truth - predicted)).max((1.0 - self.quantile) * (predicted - truth))
        }))
    }

    fn check(&self, _: &[String]) -> Result<()> {
        OutOfRange::check_share("the quantile", self.quantile)
    }
}

/// The mean of e² / 2 where the absolute error e is at most δ, and δ (e − δ / 2) beyond.
#[derive(Debug, Clone, Copy)]
pub struct HuberLoss {
    delta: f64,
}

impl HuberLoss {
    /// Turns from squared to linear at an error of `delta`, which is positive and in the target's units.
    pub fn new(delta: f64) -> Self {
        Self { delta }
    }
}

impl MeanLoss<Regression> for HuberLoss {
    fn title(&self) -> String {
        format!("Huber loss (delta {})", self.delta)
    }

    fn losses(&self, outcomes: &Outcomes<'_, Regression>) -> Result<impl Fill> {
        Ok(each_row(outcomes, |truth, predicted| {
            let error = absolute_error(truth, predicted);
            let capped = error.min(self.delta);
            capped * (error - capped / 2.0)
        }))
    }

    fn check(&self, _: &[String]) -> Result<()> {
        OutOfRange::check("delta", self.delta, self.delta > 0.0, "positive")
    }
}

mean_loss_metric!(Regression: MeanSquaredError, RootMeanSquaredError, MeanAbsoluteError);
mean_loss_metric!(Regression: MeanAbsolutePercentageError, SymmetricMeanAbsolutePercentageError);
mean_loss_metric!(Regression: MeanSquaredLogError, PoissonDeviance, GammaDeviance, PinballLoss, HuberLoss);
