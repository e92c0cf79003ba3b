//! What the adapters for other libraries share.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use ndarray::{Array2, ArrayView2};

use crate::data::{Classification, Inputs, Regression, Rows, Task};
use crate::description::Description;
use crate::error::{ModelError, Result};
use crate::metric::{Predictions, with_absent_classes};
use crate::model::{Model, Predictor};

type Fit<T, M, X> = dyn Fn(X, Vec<<T as Task>::Target>, Option<&[f64]>) -> Result<M> + Send + Sync;

/// From the fitted model, the features and its predicted classes, to rows × training classes.
pub(super) type Probabilities<M, X> = dyn Fn(&M, &X, &[u32]) -> Result<Array2<f64>> + Send + Sync;

/// A model of linfa or smartcore, as a candidate. `M` is the library's fitted model, and `X` its matrix.
///
/// A classifier is fitted on the classes of its training rows, numbered from 0 in sorted order.
/// [`FittedModel::downcast_ref`](crate::model::FittedModel::downcast_ref) gives the winner back as an `M`.
/// The [guide](crate::guide::own_models) has examples.
pub struct Adapter<T: Task, M, X> {
    pub(super) description: Description,
    pub(super) matrix: fn(ArrayView2<'_, f64>) -> X,
    pub(super) fit: Arc<Fit<T, M, X>>,
    pub(super) predict: fn(&M, &X) -> Result<Vec<T::Target>>,
    pub(super) probabilities: Option<Arc<Probabilities<M, X>>>,
}

/// A fitted [`Adapter`].
pub struct FittedAdapter<T: Task, M, X> {
    adapter: Adapter<T, M, X>,
    model: M,
    columns: usize,
    /// The dataset's code for each class of the training rows. Empty for regression.
    classes: Vec<u32>,
}

impl<T: Task, M, X> Adapter<T, M, X> {
    fn fit_to(&self, rows: &Rows<T>, y: Vec<T::Target>, classes: Vec<u32>) -> Result<FittedAdapter<T, M, X>> {
        let x = rows.x()?;
        let model = (self.fit)((self.matrix)(x), y, rows.weights())?;
        Ok(FittedAdapter { adapter: self.clone(), model, columns: x.ncols(), classes })
    }
}

impl<M: 'static, X> Model<Regression> for Adapter<Regression, M, X> {
    type Fitted = FittedAdapter<Regression, M, X>;

    fn describe(&self) -> Description {
        self.description.clone()
    }

    fn fit(&self, rows: &Rows<Regression>) -> Result<Self::Fitted> {
        self.fit_to(rows, rows.y().to_vec(), Vec::new())
    }
}

impl<M: 'static, X> Model<Classification> for Adapter<Classification, M, X> {
    type Fitted = FittedAdapter<Classification, M, X>;

    fn describe(&self) -> Description {
        self.description.clone()
    }

    fn fit(&self, rows: &Rows<Classification>) -> Result<Self::Fitted> {
        let (y, classes) = crate::data::encode_labels(rows.y().iter().copied());
        self.fit_to(rows, y, classes)
    }
}

impl<M: 'static, X> Predictor<Regression> for FittedAdapter<Regression, M, X> {
    fn predict(&self, inputs: &Inputs<'_>) -> Result<Predictions<Regression>> {
        let x = (self.adapter.matrix)(inputs.x_of_width(self.columns)?);
        Ok(Predictions::new((self.adapter.predict)(&self.model, &x)?))
    }

    fn as_any(&self) -> Option<&dyn Any> {
        Some(&self.model)
    }
}

impl<M: 'static, X> Predictor<Classification> for FittedAdapter<Classification, M, X> {
    fn predict(&self, inputs: &Inputs<'_>) -> Result<Predictions<Classification>> {
        let x = (self.adapter.matrix)(inputs.x_of_width(self.columns)?);
        let own_codes = (self.adapter.predict)(&self.model, &x)?;
        let code = |(row, &own): (usize, &u32)| {
            let invalid = || ModelError::InvalidPrediction { row: inputs.id(row), value: own.into() };
            self.classes.get(own as usize).copied().ok_or_else(invalid)
        };
        let codes = own_codes.iter().enumerate().map(code).collect::<Result<Vec<u32>, _>>()?;
        let Some(probabilities) = self.adapter.probabilities.as_ref().filter(|_| inputs.wants_scores()) else {
            return Ok(Predictions::new(codes));
        };
        let own = probabilities(&self.model, &x, &own_codes)?;
        ModelError::check_count("probabilities per row", own.ncols(), self.classes.len())?;
        let all = with_absent_classes(own, &self.classes, inputs.schema().classes().len());
        Ok(Predictions::from_probabilities(all).with_classes(codes))
    }

    fn as_any(&self) -> Option<&dyn Any> {
        Some(&self.model)
    }
}

impl<T: Task, M, X> Clone for Adapter<T, M, X> {
    fn clone(&self) -> Self {
        Self {
            description: self.description.clone(),
            fit: self.fit.clone(),
            probabilities: self.probabilities.clone(),
            ..*self
        }
    }
}

impl<T: Task, M, X> fmt::Debug for Adapter<T, M, X> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Adapter({})", self.description)
    }
}
