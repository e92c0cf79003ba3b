//! linfa's models as candidates. linfa is on an older ndarray than this crate, so arrays are copied across.

use linfa::DatasetBase;
use linfa::dataset::Pr;
use linfa::traits::{Fit, PredictInplace};
use linfa_ndarray::{Array1, Array2};
use linfa_rand::SeedableRng;
use linfa_rand::rngs::StdRng;

use super::Adapter;
use crate::data::{Classification, Regression, Rows};
use crate::description::Description;
use crate::error::{Error, ModelError, Result};
use crate::numeric::order::code_bound;

type Matrix = Array2<f64>;

impl<M> Adapter<Regression, M, Matrix> {
    /// A linfa regressor, from its hyperparameters.
    pub fn linfa_regressor<P, E>(description: impl Into<Description>, parameters: P) -> Self
    where
        P: Fit<Matrix, Array1<f64>, E, Object = M> + Send + Sync + 'static,
        M: PredictInplace<Matrix, Array1<f64>>,
        E: std::error::Error + From<linfa::Error>,
    {
        let fit = move |x, y: Vec<f64>, rows: &Rows<Regression>| fit(&parameters, x, y.into(), rows.weights());
        Self::new(description.into(), matrix, fit, |model, x| Ok(predict(model, x).to_vec())).passing_weights()
    }
}

impl<M> Adapter<Classification, M, Matrix> {
    /// A linfa classifier that takes `usize` targets, from its hyperparameters.
    pub fn linfa_classifier<P, E>(description: impl Into<Description>, parameters: P) -> Self
    where
        P: Fit<Matrix, Array1<usize>, E, Object = M> + Send + Sync + 'static,
        M: PredictInplace<Matrix, Array1<usize>>,
        E: std::error::Error + From<linfa::Error>,
    {
        let fit = move |x, y: Vec<u32>, rows: &Rows<Classification>| fit(&parameters, x, labels(&y), rows.weights());
        Self::new(description.into(), matrix, fit, predict_codes).passing_weights()
    }

    /// A linfa classifier that takes `bool` targets, as linfa-svm's do, from its hyperparameters.
    ///
    /// The later of the two classes in sorted order is `true`, and so the positive one of `pos_neg_weights`. Fitting
    /// fails unless the training rows have exactly two classes.
    ///
    /// A model that predicts `bool` gives classes only. One that predicts `Pr` gives probabilities too, and its class
    /// is `true` above one half. linfa-svm fits those probabilities to the margins of its own training rows, so they
    /// are too sure where it overfits.
    ///
    /// Prefer `pos_neg_weights` to `nu_weight`, which in linfa-svm 0.8.1 can do no better than chance on classes that a
    /// line separates.
    pub fn linfa_binary_classifier<P, E, A>(description: impl Into<Description>, parameters: P) -> Self
    where
        P: Fit<Matrix, Array1<bool>, E, Object = M> + Send + Sync + 'static,
        M: PredictInplace<Matrix, Array1<A>>,
        E: std::error::Error + From<linfa::Error>,
        A: BinaryAnswer,
    {
        let description = description.into();
        let name = description.to_string();
        let fit = move |x, y: Vec<u32>, _: &Rows<Classification>| match code_bound(&y) {
            2 => fit(&parameters, x, y.iter().map(|&code| code == 1).collect(), None),
            found => Err(ModelError::NotTwoClasses { model: name.clone(), found }.into()),
        };
        let adapter = Self::new(description, matrix, fit, |model, x| {
            Ok(predict(model, x).iter().map(|answer| u32::from(answer.probability() > 0.5)).collect())
        });
        match A::IS_ESTIMATE {
            true => {
                adapter.with_probabilities(|model, x, _| Ok(both_classes(&predict(model, x).mapv(A::probability), 1)))
            }
            false => adapter,
        }
    }

    /// A classifier of linfa-ensemble, from a function that makes its hyperparameters for each fit.
    ///
    /// The function gets a generator that starts from [`Rows::seed`]. Give that to
    /// `new_fixed_rng`. `new` works too, but its generator has no seed, so each run draws other rows.
    pub fn linfa_ensemble<P, E>(
        description: impl Into<Description>,
        parameters: impl Fn(StdRng) -> P + Send + Sync + 'static,
    ) -> Self
    where
        P: Fit<Matrix, Array1<usize>, E, Object = M>,
        M: PredictInplace<Matrix, Array1<usize>>,
        E: std::error::Error + From<linfa::Error>,
    {
        // The ensembles drop weights when they resample, so they get none.
        let fit = move |x, y: Vec<u32>, rows: &Rows<Classification>| {
            fit(&parameters(StdRng::seed_from_u64(rows.seed())), x, labels(&y), None)
        };
        Self::new(description.into(), matrix, fit, predict_codes)
    }

    /// Takes probabilities from a function that gives rows × classes, with the classes in sorted order.
    pub fn probabilities(self, probabilities: impl Fn(&M, &Matrix) -> Matrix + Send + Sync + 'static) -> Self {
        let copied = move |model: &M, x: &Matrix, _: &[u32]| {
            let own = probabilities(model, x);
            Ok(ndarray::Array2::from_shape_fn(own.dim(), |cell| own[cell]))
        };
        self.with_probabilities(copied)
    }

    /// Takes probabilities from a function that gives one number per row, for either of two classes.
    ///
    /// linfa's binary logistic regression reports on the commoner training class, which can change from fold to fold.
    /// So the number is taken to be about the class that the model predicts where it is above one half.
    ///
    /// ```
    /// use heldout::model::Adapter;
    /// use linfa_logistic::LogisticRegression;
    ///
    /// let logistic = Adapter::linfa_classifier("linfa logistic", LogisticRegression::default().alpha(0.5))
    ///     .binary_probabilities(|model, x| model.predict_probabilities(x));
    /// ```
    pub fn binary_probabilities(
        self,
        probability: impl Fn(&M, &Matrix) -> Array1<f64> + Send + Sync + 'static,
    ) -> Self {
        let both = move |model: &M, x: &Matrix, predicted: &[u32]| {
            let own = probability(model, x);
            let surest =
                own.iter().zip(predicted).max_by(|(a, _), (b, _)| (*a - 0.5).abs().total_cmp(&(*b - 0.5).abs()));
            let subject = surest.map_or(0, |(&p, &class)| usize::from((p > 0.5) == (class == 1)));
            Ok(both_classes(&own, subject))
        };
        self.with_probabilities(both)
    }
}

/// What a linfa model of `bool` targets predicts. It cannot be named outside the crate.
pub trait BinaryAnswer: Copy {
    /// Whether the probability can be other than 0 or 1.
    const IS_ESTIMATE: bool;

    /// The probability of `true`.
    fn probability(self) -> f64;
}

impl BinaryAnswer for bool {
    const IS_ESTIMATE: bool = false;

    fn probability(self) -> f64 {
        self.into()
    }
}

impl BinaryAnswer for Pr {
    const IS_ESTIMATE: bool = true;

    fn probability(self) -> f64 {
        (*self).into()
    }
}

/// Rows × two classes, from each row's probability of the class `subject`.
fn both_classes(own: &Array1<f64>, subject: usize) -> ndarray::Array2<f64> {
    let of_class = |(row, class): (usize, usize)| if class == subject { own[row] } else { 1.0 - own[row] };
    ndarray::Array2::from_shape_fn((own.len(), 2), of_class)
}

fn labels(codes: &[u32]) -> Array1<usize> {
    codes.iter().map(|&code| code as usize).collect()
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

fn predict_codes(model: &impl PredictInplace<Matrix, Array1<usize>>, x: &Matrix) -> Result<Vec<u32>> {
    Ok(predict(model, x).iter().map(|&code| code as u32).collect())
}

fn predict<Y>(model: &impl PredictInplace<Matrix, Y>, x: &Matrix) -> Y {
    let mut y = model.default_target(x);
    model.predict_inplace(x, &mut y);
    y
}
