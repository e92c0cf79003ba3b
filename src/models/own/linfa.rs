//! linfa's models as candidates. linfa is on an older ndarray than this crate, so arrays are copied across.

use std::sync::Arc;

use linfa::DatasetBase;
use linfa::traits::{Fit, PredictInplace};
use linfa_ndarray::{Array1, Array2};

use super::Adapter;
use crate::data::{Classification, Regression};
use crate::description::Description;
use crate::error::{Error, Result};

type Matrix = Array2<f64>;

impl<M> Adapter<Regression, M, Matrix> {
    /// A linfa regressor, from its hyperparameters.
    ///
    /// Weights are passed on, but few linfa models read them. If yours does, say so with
    /// [`Description::uses_weights`].
    pub fn linfa_regressor<P, E>(description: impl Into<Description>, parameters: P) -> Self
    where
        P: Fit<Matrix, Array1<f64>, E, Object = M> + Send + Sync + 'static,
        M: PredictInplace<Matrix, Array1<f64>>,
        E: std::error::Error + From<linfa::Error>,
    {
        Self {
            description: description.into(),
            matrix,
            fit: Arc::new(move |x, y, weights| fit(&parameters, x, y.into(), weights)),
            predict: |model, x| Ok(predict(model, x).to_vec()),
            probabilities: None,
        }
    }
}

impl<M> Adapter<Classification, M, Matrix> {
    /// A linfa classifier, from its hyperparameters. Weights are as for [`linfa_regressor`](Adapter::linfa_regressor).
    ///
    /// ```
    /// use heldout::model::Adapter;
    /// use linfa_logistic::LogisticRegression;
    ///
    /// let logistic = Adapter::linfa_classifier("linfa logistic", LogisticRegression::default().alpha(0.5))
    ///     .binary_probabilities(|model, x| model.predict_probabilities(x));
    /// ```
    pub fn linfa_classifier<P, E>(description: impl Into<Description>, parameters: P) -> Self
    where
        P: Fit<Matrix, Array1<usize>, E, Object = M> + Send + Sync + 'static,
        M: PredictInplace<Matrix, Array1<usize>>,
        E: std::error::Error + From<linfa::Error>,
    {
        Self {
            description: description.into(),
            matrix,
            fit: Arc::new(move |x, y, weights| {
                fit(&parameters, x, y.iter().map(|&code| code as usize).collect(), weights)
            }),
            predict: |model, x| Ok(predict(model, x).iter().map(|&code| code as u32).collect()),
            probabilities: None,
        }
    }

    /// Takes probabilities from a function that gives rows × classes, with the classes in sorted order.
    pub fn probabilities(self, probabilities: impl Fn(&M, &Matrix) -> Matrix + Send + Sync + 'static) -> Self {
        let copied = move |model: &M, x: &Matrix, _: &[u32]| {
            let own = probabilities(model, x);
            Ok(ndarray::Array2::from_shape_fn(own.dim(), |cell| own[cell]))
        };
        Self { probabilities: Some(Arc::new(copied)), ..self }
    }

    /// Takes probabilities from a function that gives one number per row, for either of two classes.
    ///
    /// linfa's binary logistic regression reports on the commoner training class, which can change from fold to fold.
    /// So the number is taken to be about the class that the model predicts where it is above one half.
    pub fn binary_probabilities(
        self,
        probability: impl Fn(&M, &Matrix) -> Array1<f64> + Send + Sync + 'static,
    ) -> Self {
        let both = move |model: &M, x: &Matrix, predicted: &[u32]| {
            let own = probability(model, x);
            let surest =
                own.iter().zip(predicted).max_by(|(a, _), (b, _)| (*a - 0.5).abs().total_cmp(&(*b - 0.5).abs()));
            let subject = surest.map_or(0, |(&p, &class)| usize::from((p > 0.5) == (class == 1)));
            let of_class = |(row, class): (usize, usize)| if class == subject { own[row] } else { 1.0 - own[row] };
            Ok(ndarray::Array2::from_shape_fn((own.len(), 2), of_class))
        };
        Self { probabilities: Some(Arc::new(both)), ..self }
    }
}

fn matrix(x: ndarray::ArrayView2<'_, f64>) -> Matrix {
    Matrix::from_shape_fn(x.dim(), |cell| x[cell])
}

fn fit<Y, P, E>(parameters: &P, x: Matrix, y: Array1<Y>, weights: Option<&[f64]>) -> Result<P::Object>
where
    P: Fit<Matrix, Array1<Y>, E>,
    E: std::error::Error + From<linfa::Error>,
{
    // linfa's weights are `f32` with 1 as the usual value, and some of its limits count weight as rows.
    let weights = weights.unwrap_or_default();
    let mean = weights.iter().sum::<f64>() / weights.len() as f64;
    let data = DatasetBase::new(x, y).with_weights(weights.iter().map(|weight| (weight / mean) as f32).collect());
    // Not every linfa error can cross threads, so only its message is kept.
    parameters.fit(&data).map_err(|error| Error::custom(error.to_string()))
}

fn predict<Y>(model: &impl PredictInplace<Matrix, Y>, x: &Matrix) -> Y {
    let mut y = model.default_target(x);
    model.predict_inplace(x, &mut y);
    y
}
