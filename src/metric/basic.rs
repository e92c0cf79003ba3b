use super::{Additive, Direction, Metric, Outcomes, Pooling, SquaredError, Tally};
use crate::data::{Classification, Regression, Task};
use crate::error::{MetricError, Result};

fn weighted_sums<T: Task>(outcomes: &Outcomes<'_, T>, value: impl Fn(T::Target, T::Target) -> f64) -> Tally {
    let values = outcomes.truth().iter().zip(outcomes.predicted()).map(|(&truth, &predicted)| value(truth, predicted));
    Tally(match outcomes.weights() {
        Some(weights) => vec![values.zip(weights).map(|(value, weight)| value * weight).sum(), weights.iter().sum()],
        None => vec![values.sum(), outcomes.len() as f64],
    })
}

fn mean(metric: String, tally: &Tally) -> Result<f64> {
    if tally.0[1] > 0.0 {
        return Ok(tally.0[0] / tally.0[1]);
    }
    Err(MetricError::Undefined { metric, reason: "every weight is zero".to_owned() }.into())
}

/// The mean of (truth − prediction)².
#[derive(Debug, Clone, Copy)]
pub struct MeanSquaredError;

impl Metric<Regression> for MeanSquaredError {
    fn name(&self) -> String {
        "MSE".to_owned()
    }

    fn direction(&self) -> Direction {
        Direction::Minimise
    }

    fn score(&self, outcomes: &Outcomes<'_, Regression>) -> Result<f64> {
        self.finish(&self.tally(outcomes)?, &[])
    }

    fn pooling(&self) -> Pooling<'_, Regression> {
        Pooling::Tallies(self)
    }

    fn row_losses(&self, outcomes: &Outcomes<'_, Regression>) -> Option<Vec<f64>> {
        Some(
            outcomes
                .truth()
                .iter()
                .zip(outcomes.predicted())
                .map(|(truth, predicted)| (truth - predicted).powi(2))
                .collect(),
        )
    }
}

impl Additive<Regression> for MeanSquaredError {
    fn tally(&self, outcomes: &Outcomes<'_, Regression>) -> Result<Tally> {
        Ok(weighted_sums(outcomes, |truth, predicted| (truth - predicted).powi(2)))
    }

    fn finish(&self, tally: &Tally, _: &[String]) -> Result<f64> {
        mean(self.name(), tally)
    }

    fn tally_squared_error(&self, sums: &SquaredError) -> Option<Tally> {
        Some(Tally(vec![sums.squared_error, sums.weight]))
    }
}

/// The share of rows whose class is predicted correctly.
#[derive(Debug, Clone, Copy)]
pub struct Accuracy;

impl Metric<Classification> for Accuracy {
    fn name(&self) -> String {
        "accuracy".to_owned()
    }

    fn direction(&self) -> Direction {
        Direction::Maximise
    }

    fn score(&self, outcomes: &Outcomes<'_, Classification>) -> Result<f64> {
        self.finish(&self.tally(outcomes)?, &[])
    }

    fn pooling(&self) -> Pooling<'_, Classification> {
        Pooling::Tallies(self)
    }

    fn row_losses(&self, outcomes: &Outcomes<'_, Classification>) -> Option<Vec<f64>> {
        Some(
            outcomes
                .truth()
                .iter()
                .zip(outcomes.predicted())
                .map(|(truth, predicted)| f64::from(truth != predicted))
                .collect(),
        )
    }
}

impl Additive<Classification> for Accuracy {
    fn tally(&self, outcomes: &Outcomes<'_, Classification>) -> Result<Tally> {
        Ok(weighted_sums(outcomes, |truth, predicted| f64::from(truth == predicted)))
    }

    fn finish(&self, tally: &Tally, _: &[String]) -> Result<f64> {
        mean(self.name(), tally)
    }
}
