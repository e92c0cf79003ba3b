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
#[cfg(feature = "serde")]
use crate::store::State;

/// From the features and targets in the library's form, and the rows that they came from, to the fitted model.
type Fit<T, M, X> = dyn Fn(X, Vec<<T as Task>::Target>, &Rows<T>) -> Result<M> + Send + Sync;

/// From the fitted model, the features and its predicted classes, to rows × training classes.
type Probabilities<M, X> = dyn Fn(&M, &X, &[u32]) -> Result<Array2<f64>> + Send + Sync;

#[cfg(feature = "serde")]
type Save<M> = dyn Fn(&Learned<M>) -> State + Send + Sync;
#[cfg(not(feature = "serde"))]
type Save<M> = dyn Fn(&Learned<M>) + Send + Sync;

/// A model of linfa 0.8 or smartcore 0.7, as a candidate. `M` is the library's fitted model, and `X` its matrix.
///
/// | Constructor | For | Row weights |
/// |---|---|---|
/// | [`linfa_regressor`](Self::linfa_regressor) | Linear models, `Svm<_, f64>` | Passed on |
/// | [`linfa_classifier`](Self::linfa_classifier) | Logistic regression, trees | Passed on |
/// | [`linfa_binary_classifier`](Self::linfa_binary_classifier) | `Svm<_, bool>`, `Svm<_, Pr>` | Refused |
/// | [`linfa_ensemble`](Self::linfa_ensemble) | Bagging, forests, AdaBoost | Refused |
/// | [`smartcore_regressor`](Self::smartcore_regressor) | `XGRegressor`, linear models, neighbours | Refused |
/// | [`smartcore_weighted_regressor`](Self::smartcore_weighted_regressor) | Trees, forests, extra trees | Used |
/// | [`smartcore_classifier`](Self::smartcore_classifier) | Trees, forests, logistic regression, neighbours | Refused |
/// | [`smartcore_svr`](Self::smartcore_svr) | `SVR` | Refused |
/// | [`smartcore_svc`](Self::smartcore_svc) | `SVC`, `MultiClassSVC` | Refused |
///
/// Ask for 0.8 of each linfa crate. Its trees, ensembles, support vector machines and linear models have no later
/// release, and a model of linfa 0.9 has other traits.
///
/// Each fit and prediction copies its rows into the library's matrix.
/// [`FittedModel::downcast_ref`](crate::model::FittedModel::downcast_ref) gives the winner back as an `M`, except for
/// smartcore's support vector machines.
///
/// ```
/// # #[cfg(feature = "linfa")] {
/// use heldout::model::Adapter;
/// use linfa::dataset::Pr;
/// use linfa_ensemble::AdaBoostParams;
/// use linfa_logistic::MultiLogisticRegression;
/// use linfa_svm::Svm;
/// use linfa_trees::DecisionTree;
///
/// let svr = Adapter::linfa_regressor("SVR", Svm::<_, f64>::params().c_svr(10.0, None).gaussian_kernel(30.0));
/// let logistic = Adapter::linfa_classifier("Logistic", MultiLogisticRegression::default())
///     .probabilities(|model, x| model.predict_probabilities(x));
/// let svm = Adapter::linfa_binary_classifier("SVM", Svm::<_, Pr>::params().gaussian_kernel(30.0));
/// let boosted = Adapter::linfa_ensemble("AdaBoost", |generator| {
///     AdaBoostParams::new_fixed_rng(DecisionTree::params().max_depth(Some(1)), generator)
/// });
/// # }
/// ```
///
/// ```
/// # #[cfg(feature = "smartcore")] {
/// use heldout::model::Adapter;
/// use smartcore::ensemble::random_forest_regressor::RandomForestRegressor;
/// use smartcore::neighbors::knn_classifier::KNNClassifier;
/// use smartcore::svm::{Kernels, svc::SVCParameters, svr::SVRParameters};
/// use smartcore::xgboost::XGRegressor;
///
/// let boosted = Adapter::smartcore_regressor("Boosting", XGRegressor::fit, Default::default());
/// let forest =
///     Adapter::smartcore_weighted_regressor("Forest", RandomForestRegressor::fit_with_weights, Default::default());
/// let neighbours = Adapter::smartcore_classifier("Neighbours", KNNClassifier::fit, Default::default())
///     .probabilities(KNNClassifier::predict_proba);
/// let svr = Adapter::smartcore_svr("SVR", || SVRParameters::default().with_kernel(Kernels::linear()));
/// let svc = Adapter::smartcore_svc("SVC", || SVCParameters::default().with_kernel(Kernels::linear()));
/// # }
/// ```
///
/// # Classes
///
/// A classifier is fitted on the classes of its training rows, numbered from 0 in sorted order, and its predictions
/// come back as your labels. A class that those rows lack gets probability 0, so no column shifts. A model for two
/// classes fails on any other number, and so do probabilities without one column for each training class.
///
/// There are probabilities only from `Svm<_, Pr>`, or from a function given to `probabilities` or
/// `binary_probabilities`. Among smartcore's classifiers only `KNNClassifier` estimates them: the tree's
/// `predict_proba` is 1 for the predicted class and 0 for the others, and the rest have no such method.
///
/// # Weights
///
/// Where the table says "refused", weighted rows are an error, whatever the description says. Wrap the adapter in
/// [`Unweighted`](crate::model::Unweighted) to fit without the weights and still score with them.
///
/// Where it says "passed on", they are an error unless the description says
/// [`uses_weights`](Description::uses_weights), since linfa hands weights to any model and few read them. Its
/// `DecisionTree` and `IsotonicRegression` do. Its other linear models, logistic regression and `Svm` do not. The
/// weights are scaled to a mean of 1.
///
/// # Repeating a run
///
/// smartcore takes its seeds from the parameters, and not from the selector, so the same parameters give the same
/// model. A seed of `None` means 0, unless smartcore's `std_rand` or `js` feature is on. The generator of
/// `linfa_ensemble` starts from [`Rows::seed`].
///
/// Three things follow the order of a `HashMap`, which no seed fixes, so their scores can differ between runs:
///
/// - linfa's `DecisionTree`, alone or in an ensemble, where classes tie in a leaf or splits tie to within rounding;
/// - a tied vote in a linfa ensemble;
/// - a tied vote in `smartcore_svc`, which takes three classes or more.
///
/// A tied vote can also fall differently each time that one fitted model predicts.
pub struct Adapter<T: Task, M, X> {
    description: Description,
    matrix: fn(ArrayView2<'_, f64>) -> X,
    fit: Arc<Fit<T, M, X>>,
    passes_weights: bool,
    predict: fn(&M, &X) -> Result<Vec<T::Target>>,
    probabilities: Option<Arc<Probabilities<M, X>>>,
    save: Option<Arc<Save<M>>>,
}

/// A fitted [`Adapter`].
pub struct FittedAdapter<T: Task, M, X> {
    adapter: Adapter<T, M, X>,
    learned: Learned<M>,
}

/// This is also its stored form.
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Learned<M> {
    model: M,
    columns: usize,
    /// The dataset's code for each class of the training rows. Empty for regression.
    classes: Vec<u32>,
}

impl<T: Task, M, X> Adapter<T, M, X> {
    /// One that passes no weights on, gives no probabilities and cannot be saved.
    pub(super) fn new(
        description: Description,
        matrix: fn(ArrayView2<'_, f64>) -> X,
        fit: impl Fn(X, Vec<T::Target>, &Rows<T>) -> Result<M> + Send + Sync + 'static,
        predict: fn(&M, &X) -> Result<Vec<T::Target>>,
    ) -> Self {
        Self {
            description,
            matrix,
            fit: Arc::new(fit),
            passes_weights: false,
            predict,
            probabilities: None,
            save: None,
        }
    }

    /// Declares that `fit` hands the rows' weights to the library.
    pub(super) fn passing_weights(self) -> Self {
        Self { passes_weights: true, ..self }
    }

    /// With `probabilities` from the fitted model, the features and its predicted classes.
    pub(super) fn with_probabilities(
        self,
        probabilities: impl Fn(&M, &X, &[u32]) -> Result<Array2<f64>> + Send + Sync + 'static,
    ) -> Self {
        Self { probabilities: Some(Arc::new(probabilities)), ..self }
    }

    fn fit_to(&self, rows: &Rows<T>, y: Vec<T::Target>, classes: Vec<u32>) -> Result<FittedAdapter<T, M, X>> {
        if rows.has_weights() && !self.passes_weights {
            return Err(ModelError::WeightsNotPassed { model: self.description.to_string() }.into());
        }
        let x = rows.x()?;
        let model = (self.fit)((self.matrix)(x), y, rows)?;
        Ok(FittedAdapter { adapter: self.clone(), learned: Learned { model, columns: x.ncols(), classes } })
    }
}

#[cfg(feature = "serde")]
impl<T: Task, M: serde::Serialize, X> Adapter<T, M, X> {
    /// Lets a winner be saved, with the library's model under `name`. [`Loader::adapter`](crate::model::Loader::adapter)
    /// reads it back.
    ///
    /// It takes the library's own `serde` feature, which linfa has on each of its crates. linfa's ensembles and
    /// smartcore's support vector machines cannot be saved.
    pub fn saved_as(self, name: &str) -> Self {
        let name = name.to_owned();
        Self { save: Some(Arc::new(move |learned| State::new(&name, learned))), ..self }
    }

    pub(crate) fn restored(&self, learned: Learned<M>) -> FittedAdapter<T, M, X> {
        FittedAdapter { adapter: self.clone(), learned }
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
        let x = (self.adapter.matrix)(inputs.x_of_width(self.learned.columns)?);
        Ok(Predictions::new((self.adapter.predict)(&self.learned.model, &x)?))
    }

    fn as_any(&self) -> Option<&dyn Any> {
        Some(&self.learned.model)
    }

    #[cfg(feature = "serde")]
    fn saved(&self) -> Option<State> {
        self.adapter.save.as_ref().map(|save| save(&self.learned))
    }
}

impl<M: 'static, X> Predictor<Classification> for FittedAdapter<Classification, M, X> {
    fn predict(&self, inputs: &Inputs<'_>) -> Result<Predictions<Classification>> {
        let x = (self.adapter.matrix)(inputs.x_of_width(self.learned.columns)?);
        let own_codes = (self.adapter.predict)(&self.learned.model, &x)?;
        let code = |(row, &own): (usize, &u32)| {
            let invalid = || ModelError::InvalidPrediction { row: inputs.id(row), value: own.into() };
            self.learned.classes.get(own as usize).copied().ok_or_else(invalid)
        };
        let codes = own_codes.iter().enumerate().map(code).collect::<Result<Vec<u32>, _>>()?;
        let Some(probabilities) = self.adapter.probabilities.as_ref().filter(|_| inputs.wants_scores()) else {
            return Ok(Predictions::new(codes));
        };
        let own = probabilities(&self.learned.model, &x, &own_codes)?;
        ModelError::check_count("probabilities per row", own.ncols(), self.learned.classes.len())?;
        let all = with_absent_classes(own, &self.learned.classes, inputs.schema().classes().len());
        Ok(Predictions::from_probabilities(all).with_classes(codes))
    }

    fn as_any(&self) -> Option<&dyn Any> {
        Some(&self.learned.model)
    }

    #[cfg(feature = "serde")]
    fn saved(&self) -> Option<State> {
        self.adapter.save.as_ref().map(|save| save(&self.learned))
    }
}

impl<T: Task, M, X> Clone for Adapter<T, M, X> {
    fn clone(&self) -> Self {
        Self {
            description: self.description.clone(),
            fit: self.fit.clone(),
            probabilities: self.probabilities.clone(),
            save: self.save.clone(),
            ..*self
        }
    }
}

impl<T: Task, M, X> fmt::Debug for Adapter<T, M, X> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Adapter({})", self.description)
    }
}
