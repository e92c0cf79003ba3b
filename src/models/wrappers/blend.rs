//! A weighted mean of several fitted models.

use ndarray::Array2;

use crate::data::{Inputs, Targets, Task};
use crate::error::{ModelError, Result};
use crate::metric::Predictions;
use crate::model::{AnyPredictor, Part, Predictor, predict_checked};

/// The weight of each member of a blend. They add up to 1.
pub(crate) struct BlendWeights(pub Vec<f64>);

pub(crate) struct FittedBlend<'m, T: Task> {
    pub weights: BlendWeights,
    pub members: Vec<AnyPredictor<'m, T>>,
}

impl<T: Task> Predictor<T> for FittedBlend<'_, T> {
    fn predict(&self, inputs: &Inputs<'_>) -> Result<Predictions<T>> {
        let predict = |member: &AnyPredictor<'_, T>| predict_checked(&**member, &inputs.wanting_scores(true));
        let each: Vec<Predictions<T>> = self.members.iter().map(predict).collect::<Result<_>>()?;
        if !each.iter().all(can_be_averaged) {
            return Err(ModelError::NoProbabilities { model: "a member of the blend".to_owned() }.into());
        }
        Ok(weighted_mean(self.weights.0.iter().copied().zip(&each)))
    }

    fn part(&self) -> Option<Part<'_, T>> {
        Part::new(&self.weights, self.members.iter().map(|member| &**member as _).collect())
    }
}

/// Whether these are values or probabilities, and not classes alone or scores on a scale of their own.
pub(crate) fn can_be_averaged<T: Task>(predictions: &Predictions<T>) -> bool {
    predictions.are_probabilities || matches!(T::targets(&[]), Targets::Values(_))
}

/// The mean of the values or the probabilities of some predictions of the same rows. The weights add up to 1.
pub(crate) fn weighted_mean<'a, T: Task>(each: impl IntoIterator<Item = (f64, &'a Predictions<T>)>) -> Predictions<T> {
    let (mut sums, mut shape) = (Vec::new(), None);
    for (weight, predictions) in each {
        shape = predictions.scores.as_ref().map(Array2::dim);
        let numbers = match T::targets(predictions.values()) {
            Targets::Values(values) => values,
            Targets::Classes(_) => {
                predictions.scores.as_ref().and_then(|all| all.as_slice()).expect("it can be averaged")
            }
        };
        sums.resize(numbers.len(), 0.0);
        sums.iter_mut().zip(numbers).for_each(|(sum, number)| *sum += weight * number);
    }
    if shape.is_some() {
        sums.iter_mut().for_each(|probability| *probability = probability.min(1.0));
    }
    Predictions::of_numbers(sums, shape.map_or(0, |(_, classes)| classes), true)
}
