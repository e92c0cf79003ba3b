//! The model that ignores the features.

#[cfg(feature = "models")]
mod explain;
mod shared;
#[cfg(feature = "serde")]
mod stored;

#[cfg(feature = "serde")]
pub(crate) use stored::StoredConstant;

use std::hash::Hash;

use ndarray::Array2;

use super::derive::{for_both_tasks, model, predictor};
use crate::data::{Inputs, Rows, Targets, Task};
use crate::description::Description;
use crate::error::Result;
use crate::metric::Predictions;
use crate::model::BuiltIn;
use crate::numeric::moments::{Moments, power_of_two_below};
use crate::numeric::order::first_largest;
use crate::numeric::weights::weight_of;

/// Ignores the features: predicts the mean target, or the commonest class with the class shares as probabilities.
#[derive(Debug, Clone, Copy)]
#[doc(alias("DummyRegressor", "DummyClassifier"))]
pub struct Constant;

/// A fitted [`Constant`].
#[derive(Debug, Clone, PartialEq)]
pub struct FittedConstant {
    /// The mean, or the class code.
    prediction: f64,
    /// Empty for regression.
    shares: Vec<f64>,
}

impl<T: Task> BuiltIn<T> for Constant {
    type Fitted = FittedConstant;

    fn description(&self) -> Description {
        Description::built_in("Constant")
    }

    fn fit_settings(&self) -> impl Hash {}

    for_both_tasks!(Constant => FittedConstant, fit: fit_together, predict: predict_together, shortcut: shared::prepare);
}

model!(Constant as Constant => FittedConstant, for T where T: Task);
predictor!(Constant => FittedConstant, for T where T: Task);

fn fit_together<T: Task>(models: &[Constant], rows: &Rows<T>) -> Result<Vec<Result<FittedConstant>>> {
    Ok(vec![FittedConstant::of(rows); models.len()])
}

fn predict_together<T: Task>(fitted: &[&FittedConstant], inputs: &Inputs<'_>) -> Result<Vec<Predictions<T>>> {
    let predict = |&FittedConstant { prediction, shares }: &&FittedConstant| {
        let scores = (inputs.wants_scores() && !shares.is_empty())
            .then(|| Array2::from_shape_fn((inputs.len(), shares.len()), |(_, class)| shares[class]));
        Predictions {
            values: vec![T::from_f64(*prediction); inputs.len()],
            are_probabilities: scores.is_some(),
            scores,
        }
    };
    Ok(fitted.iter().map(predict).collect())
}

impl FittedConstant {
    fn of<T: Task>(rows: &Rows<T>) -> Result<Self> {
        rows.check_total_weight()?;
        let weights = rows.weights();
        let total = weights.map_or(rows.len() as f64, |weights| weights.iter().sum());
        // Weights that add up to less than 1 keep the sums finite, and a power of two changes no digit.
        let unit = 0.5 / power_of_two_below(total);
        let (weight, total) = (|row: usize| unit * weight_of(weights, row), unit * total);
        Ok(match T::targets(rows.y()) {
            Targets::Values(values) => {
                let moments = Moments::of(values.iter().enumerate().map(|(row, &y)| (y, weight(row))));
                FittedConstant { prediction: moments.mean(), shares: Vec::new() }
            }
            Targets::Classes(codes) => {
                let mut shares = vec![0.0; rows.schema().classes().len()];
                codes.iter().enumerate().for_each(|(row, &code)| shares[code as usize] += weight(row));
                Self::of_classes(shares, total)
            }
        })
    }

    /// From the weight of each class, and of all.
    fn of_classes(weights: Vec<f64>, total: f64) -> Self {
        let commonest = first_largest(weights.iter().copied());
        Self { prediction: commonest as f64, shares: weights.iter().map(|weight| weight / total).collect() }
    }
}
