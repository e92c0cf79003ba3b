use std::any::Any;

use ndarray::Array2;

use crate::data::{Inputs, Rows, Targets, Task};
use crate::description::Description;
use crate::error::Result;
use crate::metric::Predictions;
use crate::model::{Model, Predictor};
use crate::numeric::moments::power_of_two_below;
use crate::numeric::order::first_largest;

/// Ignores the features: predicts the mean target, or the commonest class with the class shares as probabilities.
#[derive(Debug, Clone, Copy)]
#[doc(alias("DummyRegressor", "DummyClassifier"))]
pub struct Constant;

/// A fitted [`Constant`].
#[derive(Debug, Clone, PartialEq)]
pub struct FittedConstant {
    /// The mean, or the class code.
    pub(crate) prediction: f64,
    /// Empty for regression.
    pub(crate) shares: Vec<f64>,
}

impl<T: Task> Model<T> for Constant {
    type Fitted = FittedConstant;

    fn describe(&self) -> Description {
        Description::built_in("Constant")
    }

    fn fit(&self, rows: &Rows<T>) -> Result<FittedConstant> {
        rows.check_total_weight()?;
        let weights = rows.weights();
        let total = weights.map_or(rows.len() as f64, |weights| weights.iter().sum());
        // Weights that add up to less than 1 keep the sums finite, and a power of two changes no digit.
        let unit = 0.5 / power_of_two_below(total);
        let (weight, total) = (|row: usize| unit * weights.map_or(1.0, |weights| weights[row]), unit * total);
        Ok(match T::targets(rows.y()) {
            Targets::Values(values) => {
                // A second pass removes the rounding of the first.
                let refine = |mean: f64| {
                    mean + values.iter().enumerate().map(|(row, y)| weight(row) * (y - mean)).sum::<f64>() / total
                };
                FittedConstant { prediction: refine(refine(0.0)), shares: Vec::new() }
            }
            Targets::Classes(codes) => {
                let mut shares = vec![0.0; rows.schema().classes().len()];
                codes.iter().enumerate().for_each(|(row, &code)| shares[code as usize] += weight(row));
                let commonest = first_largest(shares.iter().copied());
                shares.iter_mut().for_each(|share| *share /= total);
                FittedConstant { prediction: commonest as f64, shares }
            }
        })
    }
}

impl<T: Task> Predictor<T> for FittedConstant {
    fn predict(&self, inputs: &Inputs<'_>) -> Result<Predictions<T>> {
        let scores = (inputs.wants_scores() && !self.shares.is_empty())
            .then(|| Array2::from_shape_fn((inputs.len(), self.shares.len()), |(_, class)| self.shares[class]));
        Ok(Predictions {
            values: vec![T::from_f64(self.prediction); inputs.len()],
            are_probabilities: scores.is_some(),
            scores,
        })
    }

    fn is_built_in(&self) -> bool {
        true
    }

    fn as_any(&self) -> Option<&dyn Any> {
        Some(self)
    }
}
