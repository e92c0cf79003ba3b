use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use ndarray::Array1;

use super::exposed::HasState;
use crate::data::{Classification, Inputs, Regression, Rows, Task};
use crate::description::Description;
use crate::error::Result;
use crate::metric::Predictions;
use crate::model::{FittedModel, Model, Predictor, predict_checked};

/// A model from two closures that get row ids and no features, for text, images or tensors that you keep yourself.
///
/// A row's id is its position in the dataset as you built it, which needs no columns. The first closure gets the
/// training rows' ids and targets. The second gets the state that the first returned, and the ids to predict.
///
/// The closures can reach every row, test rows included. Learn only from the ids that you are given: a vocabulary
/// built from all the texts is a leak.
///
/// ```
/// use heldout::{model::IdModel, ndarray::Array2, prelude::*};
///
/// // The last text has no target, and is in no fold.
/// let texts = ["a", "bb", "ccc", "dddd", "eeeee", "ffffff"];
/// let length = |id: &usize| texts[*id].len() as f64;
/// let per_letter = IdModel::regression(
///     "PerLetter",
///     |ids, seconds| Ok(seconds.iter().sum::<f64>() / ids.iter().map(length).sum::<f64>()),
///     |rate, ids| Ok(ids.iter().map(|id| rate * length(id)).collect()),
/// );
/// let data = Dataset::regression(Array2::<f64>::zeros((5, 0)), vec![2.0, 4.0, 6.0, 8.0, 10.0])?;
/// let selection = ModelSelector::new(MeanSquaredError).candidate(per_letter).select(&data)?;
/// assert_eq!(selection.model().predict_ids(&[5])?[0], 12.0);
/// # Ok::<(), heldout::Error>(())
/// ```
#[derive(Clone)]
pub struct IdModel<T, F, P> {
    description: Description,
    fit: F,
    predict: Arc<P>,
    task: PhantomData<fn() -> T>,
}

/// A fitted [`IdModel`].
pub struct FittedIdModel<S, P> {
    state: S,
    predict: Arc<P>,
}

impl<F, P> IdModel<Regression, F, P> {
    /// A model that predicts numbers. `description` is a name, or a [`Description`] with hyperparameters.
    pub fn regression<S>(description: impl Into<Description>, fit: F, predict: P) -> Self
    where
        F: Fn(&[usize], &[f64]) -> Result<S>,
        P: Fn(&S, &[usize]) -> Result<Predictions<Regression>>,
    {
        Self { description: description.into(), fit, predict: Arc::new(predict), task: PhantomData }
    }
}

impl<F, P> IdModel<Classification, F, P> {
    /// A model that predicts class codes, or their probabilities. A code is a position among the sorted labels.
    pub fn classification<S>(description: impl Into<Description>, fit: F, predict: P) -> Self
    where
        F: Fn(&[usize], &[u32]) -> Result<S>,
        P: Fn(&S, &[usize]) -> Result<Predictions<Classification>>,
    {
        Self { description: description.into(), fit, predict: Arc::new(predict), task: PhantomData }
    }
}

impl<T: Task, S, F, P> Model<T> for IdModel<T, F, P>
where
    F: Fn(&[usize], &[T::Target]) -> Result<S>,
    P: Fn(&S, &[usize]) -> Result<Predictions<T>>,
{
    type Fitted = FittedIdModel<S, P>;

    fn describe(&self) -> Description {
        // Features that nobody reads need no imputing or encoding.
        self.description.clone().reads_raw_features()
    }

    fn fit(&self, rows: &Rows<T>) -> Result<Self::Fitted> {
        Ok(FittedIdModel { state: (self.fit)(rows.ids(), rows.y())?, predict: self.predict.clone() })
    }
}

impl<T: Task, S, P: Fn(&S, &[usize]) -> Result<Predictions<T>>> Predictor<T> for FittedIdModel<S, P> {
    fn predict(&self, inputs: &Inputs<'_>) -> Result<Predictions<T>> {
        (self.predict)(&self.state, inputs.ids()?)
    }
}

impl<S, P> HasState for FittedIdModel<S, P> {
    type State = S;

    fn state(&self) -> &S {
        &self.state
    }
}

impl<T, F, P> fmt::Debug for IdModel<T, F, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "IdModel({})", self.description)
    }
}

impl<T: Task, L, K> FittedModel<'_, T, L, K> {
    /// Predicts the rows that have these ids, with a model that reads no features, such as an [`IdModel`].
    ///
    /// The ids go to the model as they are, so they may name rows that were never in the dataset.
    ///
    /// # Errors
    /// If the model reads features, or fails.
    pub fn predict_ids(&self, ids: &[usize]) -> Result<Array1<L>> {
        let inputs = Inputs::of_ids(ids, &self.schema).wanting_scores(false);
        Ok(self.labels.decode(predict_checked(&*self.predictor, &inputs)?.values()))
    }
}
