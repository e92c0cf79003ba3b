//! smartcore's models as candidates.

mod svm;

use ndarray::{Array2, ArrayView2};
use smartcore::api::{Predictor, PredictorBorrow, SupervisedEstimator};
use smartcore::error::Failed;
use smartcore::linalg::basic::arrays::Array;
use smartcore::linalg::basic::matrix::DenseMatrix;

use super::Adapter;
use crate::data::{Classification, Regression, Rows, Task};
use crate::description::Description;
use crate::error::{Error, Result};

type Matrix = DenseMatrix<f64>;

impl<M> Adapter<Regression, M, Matrix> {
    /// A smartcore regressor, from its `fit` function and its parameters.
    pub fn smartcore_regressor<P: Clone + Send + Sync + 'static, Via>(
        description: impl Into<Description>,
        fit: impl Fn(&Matrix, &Vec<f64>, P) -> Result<M, Failed> + Send + Sync + 'static,
        parameters: P,
    ) -> Self
    where
        M: Predicts<f64, Via>,
    {
        adapt(description.into(), move |x, y, _| fit(&x, &y, parameters.clone()))
    }

    /// A smartcore regressor that uses row weights, from its `fit_with_weights` function and its parameters.
    ///
    /// Rows without weights go to the model's own `fit`.
    pub fn smartcore_weighted_regressor<P: Clone + Send + Sync + 'static>(
        description: impl Into<Description>,
        fit_with_weights: impl Fn(&Matrix, &Vec<f64>, &[f64], P) -> Result<M, Failed> + Send + Sync + 'static,
        parameters: P,
    ) -> Self
    where
        M: SupervisedEstimator<Matrix, Vec<f64>, P>,
    {
        let fit = move |x, y, rows: &Rows<Regression>| match rows.weights() {
            Some(weights) => fit_with_weights(&x, &y, weights, parameters.clone()),
            None => M::fit(&x, &y, parameters.clone()),
        };
        adapt(description.into().uses_weights(), fit).passing_weights()
    }
}

impl<M: Predictor<Matrix, Vec<u32>>> Adapter<Classification, M, Matrix> {
    /// A smartcore classifier, from its `fit` function and its parameters. It gets integers, whatever your labels are.
    pub fn smartcore_classifier<P: Clone + Send + Sync + 'static>(
        description: impl Into<Description>,
        fit: impl Fn(&Matrix, &Vec<u32>, P) -> Result<M, Failed> + Send + Sync + 'static,
        parameters: P,
    ) -> Self {
        adapt(description.into(), move |x, y, _| fit(&x, &y, parameters.clone()))
    }

    /// Takes probabilities from the model's `predict_proba`, which gives a `DenseMatrix` or a `Vec` of rows.
    ///
    /// Use it for `KNNClassifier`. The tree's `predict_proba` gives only 0 and 1.
    pub fn probabilities<R: ProbabilityRows>(
        self,
        probabilities: impl Fn(&M, &Matrix) -> Result<R, Failed> + Send + Sync + 'static,
    ) -> Self {
        let copied =
            move |model: &M, x: &Matrix, _: &[u32]| probabilities(model, x).map_err(Error::custom)?.into_array();
        self.with_probabilities(copied)
    }
}

fn adapt<T: Task, M: Predicts<T::Target, Via>, Via>(
    description: Description,
    fit: impl Fn(Matrix, Vec<T::Target>, &Rows<T>) -> Result<M, Failed> + Send + Sync + 'static,
) -> Adapter<T, M, Matrix> {
    let fit = move |x, y, rows: &Rows<T>| fit(x, y, rows).map_err(Error::custom);
    Adapter::new(description, matrix, fit, |model, x| model.predictions(x).map_err(Error::custom))
}

/// Column-major, as smartcore's own constructors make it.
fn matrix(x: ArrayView2<'_, f64>) -> Matrix {
    Matrix::new(x.nrows(), x.ncols(), x.t().iter().copied().collect(), true).expect("there is a value for each cell")
}

/// A model with either of smartcore's two traits for predicting. It cannot be named outside the crate.
///
/// `Via` is inferred, and keeps the two implementations from overlapping.
pub trait Predicts<Y, Via> {
    fn predictions(&self, x: &Matrix) -> Result<Vec<Y>, Failed>;
}

pub enum ViaPredictor {}

pub enum ViaPredictorBorrow {}

impl<Y, M: Predictor<Matrix, Vec<Y>>> Predicts<Y, ViaPredictor> for M {
    fn predictions(&self, x: &Matrix) -> Result<Vec<Y>, Failed> {
        self.predict(x)
    }
}

impl<Y, M: for<'x> PredictorBorrow<'x, Matrix, Y>> Predicts<Y, ViaPredictorBorrow> for M {
    fn predictions(&self, x: &Matrix) -> Result<Vec<Y>, Failed> {
        self.predict(x)
    }
}

/// The two types in which smartcore gives probabilities. It cannot be named outside the crate.
pub trait ProbabilityRows {
    fn into_array(self) -> Result<Array2<f64>>;
}

impl ProbabilityRows for Matrix {
    fn into_array(self) -> Result<Array2<f64>> {
        Ok(Array2::from_shape_fn(self.shape(), |cell| *self.get(cell)))
    }
}

impl ProbabilityRows for Vec<Vec<f64>> {
    fn into_array(self) -> Result<Array2<f64>> {
        Array2::from_shape_vec((self.len(), self.first().map_or(0, Vec::len)), self.concat()).map_err(Error::custom)
    }
}
