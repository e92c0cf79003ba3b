use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use super::exposed::HasState;
use crate::data::{Classification, Inputs, Regression, Rows, Task};
use crate::description::Description;
use crate::error::Result;
use crate::metric::Predictions;
use crate::model::{Model, Predictor};

/// A model from two closures: one learns a state from the training rows, and the other predicts from that state.
///
/// ```
/// use heldout::{model::FnModel, ndarray::array, prelude::*};
///
/// let through_origin = FnModel::regression(
///     "Proportional",
///     |rows| Ok(rows.y().iter().sum::<f64>() / rows.x()?.sum()),
///     |slope, inputs| Ok(inputs.x()?.iter().map(|x| slope * x).collect()),
/// );
/// let data = Dataset::regression(array![[1.0], [2.0], [4.0]], vec![3.0, 6.0, 12.0])?;
/// assert_eq!(cross_validate(through_origin, &data, LeaveOneOut, MeanSquaredError)?.validation_score(), 0.0);
/// # Ok::<(), heldout::Error>(())
/// ```
#[derive(Clone)]
pub struct FnModel<T, F, P> {
    description: Description,
    fit: F,
    predict: Arc<P>,
    task: PhantomData<fn() -> T>,
}

/// A fitted [`FnModel`].
pub struct FittedFnModel<S, P> {
    pub(super) state: S,
    pub(super) predict: Arc<P>,
}

impl<F, P> FnModel<Regression, F, P> {
    /// A model that predicts numbers. `description` is a name, or a [`Description`] with hyperparameters.
    pub fn regression<S>(description: impl Into<Description>, fit: F, predict: P) -> Self
    where
        F: Fn(&Rows<Regression>) -> Result<S>,
        P: Fn(&S, &Inputs<'_>) -> Result<Predictions<Regression>>,
    {
        Self { description: description.into(), fit, predict: Arc::new(predict), task: PhantomData }
    }
}

impl<F, P> FnModel<Classification, F, P> {
    /// A model that predicts class codes, or their probabilities.
    pub fn classification<S>(description: impl Into<Description>, fit: F, predict: P) -> Self
    where
        F: Fn(&Rows<Classification>) -> Result<S>,
        P: Fn(&S, &Inputs<'_>) -> Result<Predictions<Classification>>,
    {
        Self { description: description.into(), fit, predict: Arc::new(predict), task: PhantomData }
    }
}

impl<T: Task, S, F, P> Model<T> for FnModel<T, F, P>
where
    F: Fn(&Rows<T>) -> Result<S>,
    P: Fn(&S, &Inputs<'_>) -> Result<Predictions<T>>,
{
    type Fitted = FittedFnModel<S, P>;

    fn describe(&self) -> Description {
        self.description.clone()
    }

    fn fit(&self, rows: &Rows<T>) -> Result<Self::Fitted> {
        Ok(FittedFnModel { state: (self.fit)(rows)?, predict: self.predict.clone() })
    }
}

impl<T: Task, S, P: Fn(&S, &Inputs<'_>) -> Result<Predictions<T>>> Predictor<T> for FittedFnModel<S, P> {
    fn predict(&self, inputs: &Inputs<'_>) -> Result<Predictions<T>> {
        (self.predict)(&self.state, inputs)
    }
}

impl<S, P> HasState for FittedFnModel<S, P> {
    type State = S;

    fn state(&self) -> &S {
        &self.state
    }
}

impl<T, F, P> fmt::Debug for FnModel<T, F, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "FnModel({})", self.description)
    }
}
