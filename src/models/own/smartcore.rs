//! smartcore's models as candidates.

use std::sync::Arc;

use ndarray::{Array2, ArrayView2};
use smartcore::api::Predictor;
use smartcore::error::Failed;
use smartcore::linalg::basic::arrays::Array;
use smartcore::linalg::basic::matrix::DenseMatrix;

use super::Adapter;
use crate::data::{Classification, Regression, Task};
use crate::description::Description;
use crate::error::{Error, Result};

type Matrix = DenseMatrix<f64>;

impl<M: Predictor<Matrix, Vec<f64>>> Adapter<Regression, M, Matrix> {
    /// A smartcore regressor, from its `fit` function and its parameters. smartcore takes no row weights.
    pub fn smartcore_regressor<P: Clone + Send + Sync + 'static>(
        description: impl Into<Description>,
        fit: impl Fn(&Matrix, &Vec<f64>, P) -> Result<M, Failed> + Send + Sync + 'static,
        parameters: P,
    ) -> Self {
        adapt(description.into(), fit, parameters)
    }
}

impl<M: Predictor<Matrix, Vec<u32>>> Adapter<Classification, M, Matrix> {
    /// A smartcore classifier, from its `fit` function and its parameters. It gets integers, whatever your labels are.
    ///
    /// ```
    /// use heldout::model::Adapter;
    /// use smartcore::tree::decision_tree_classifier::DecisionTreeClassifier;
    ///
    /// let tree = Adapter::smartcore_classifier("smartcore tree", DecisionTreeClassifier::fit, Default::default())
    ///     .probabilities(DecisionTreeClassifier::predict_proba);
    /// ```
    pub fn smartcore_classifier<P: Clone + Send + Sync + 'static>(
        description: impl Into<Description>,
        fit: impl Fn(&Matrix, &Vec<u32>, P) -> Result<M, Failed> + Send + Sync + 'static,
        parameters: P,
    ) -> Self {
        adapt(description.into(), fit, parameters)
    }

    /// Takes probabilities from the model's `predict_proba`, which gives a `DenseMatrix` or a `Vec` of rows.
    pub fn probabilities<R: ProbabilityRows>(
        self,
        probabilities: impl Fn(&M, &Matrix) -> Result<R, Failed> + Send + Sync + 'static,
    ) -> Self {
        let copied =
            move |model: &M, x: &Matrix, _: &[u32]| probabilities(model, x).map_err(Error::custom)?.into_array();
        Self { probabilities: Some(Arc::new(copied)), ..self }
    }
}

fn adapt<T: Task, M: Predictor<Matrix, Vec<T::Target>>, P: Clone + Send + Sync + 'static>(
    description: Description,
    fit: impl Fn(&Matrix, &Vec<T::Target>, P) -> Result<M, Failed> + Send + Sync + 'static,
    parameters: P,
) -> Adapter<T, M, Matrix> {
    Adapter {
        description,
        matrix,
        fit: Arc::new(move |x, y, _| fit(&x, &y, parameters.clone()).map_err(Error::custom)),
        predict: |model, x| model.predict(x).map_err(Error::custom),
        probabilities: None,
    }
}

/// Column-major, as smartcore's own constructors make it.
fn matrix(x: ArrayView2<'_, f64>) -> Matrix {
    Matrix::new(x.nrows(), x.ncols(), x.t().iter().copied().collect(), true).expect("there is a value for each cell")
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
