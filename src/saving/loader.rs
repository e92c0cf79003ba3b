//! Reading a saved model, with the user's own types in it.

use std::fmt;
use std::fs::File;
use std::io::BufReader;
use std::marker::PhantomData;
use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;
use serde::de::DeserializeOwned;

use super::{PredictedBy, envelope, parts};
use crate::data::{Inputs, Schema, Task};
use crate::description::Description;
use crate::error::{LoadError, LoadProblem, Result, catch_panic};
use crate::metric::Predictions;
use crate::model::{AnyFitted, AnyPredictor, FittedModel, Local, Predictor, Shared};
use crate::models::{ThreadBound, restored_closure};
use crate::preprocess::Transform;
use crate::store::{Loaded, StoredState};

type Members<T> = Vec<AnyPredictor<'static, T>>;
type RestoreModel<T> = Box<dyn Fn(&StoredState, Members<T>) -> Loaded<AnyPredictor<'static, T>> + Send + Sync>;
type RestoreStep = fn(&StoredState) -> Loaded<Box<dyn Transform>>;

/// Loads saved models that have a model or step of your own in them. Give it each type, with the name it was saved under.
///
/// ```
/// use heldout::model::{FittedModel, Loader, State};
/// use heldout::prelude::*;
///
/// struct Highest;
///
/// #[derive(serde::Serialize, serde::Deserialize)]
/// struct FittedHighest(f64);
///
/// impl Model<Regression> for Highest {
///     type Fitted = FittedHighest;
///     fn describe(&self) -> Description {
///         Description::new("Highest")
///     }
///     fn fit(&self, rows: &Rows<Regression>) -> heldout::Result<FittedHighest> {
///         Ok(FittedHighest(rows.y().iter().copied().fold(f64::MIN, f64::max)))
///     }
/// }
///
/// impl Predictor<Regression> for FittedHighest {
///     fn predict(&self, inputs: &Inputs) -> heldout::Result<Predictions<Regression>> {
///         Ok(Predictions::new(vec![self.0; inputs.len()]))
///     }
///     fn saved(&self) -> Option<State> {
///         Some(State::new("Highest", self))
///     }
/// }
///
/// let (data, _) = Csv::open("examples/data/windsor_houses.csv")?.keep(["lotsize"]).regression("price")?;
/// let bytes = ModelSelector::new(MeanSquaredError).candidate(Highest).select(&data)?.model().to_bytes()?;
///
/// let model: FittedModel<Regression> = Loader::new().model::<FittedHighest>("Highest").load_bytes(&bytes)?;
/// assert_eq!(model.predict_record([("lotsize", "4000")])?, 190_000.0);
/// # Ok::<(), heldout::Error>(())
/// ```
///
/// The preprocessing, columns, labels, calibration, threshold and ranges around your model are saved and loaded as they
/// are around a built-in one. If a name is given twice, the later counts.
pub struct Loader<T: Task, K = Shared> {
    own: OwnTypes<T>,
    threading: PhantomData<K>,
}

pub(super) struct OwnTypes<T: Task> {
    models: HashMap<String, RestoreModel<T>>,
    steps: HashMap<String, RestoreStep>,
}

impl<T: Task> Loader<T> {
    /// A loader that knows only the built-in models and steps.
    pub fn new() -> Self {
        Self { own: OwnTypes { models: HashMap::default(), steps: HashMap::default() }, threading: PhantomData }
    }
}

impl<T: Task> Default for Loader<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Task, K> Loader<T, K> {
    /// Names a fitted model that [saved](Predictor::saved) the whole of itself.
    pub fn model<P: Predictor<T> + DeserializeOwned + Send + Sync + 'static>(self, name: &str) -> Self {
        self.rebuilt(name, |model: P, _| Ok(model))
    }

    /// Names a fitted step that [saved](Transform::saved) the whole of itself.
    pub fn step<F: Transform + DeserializeOwned>(mut self, name: &str) -> Self {
        self.own.steps.insert(name.to_owned(), |state| Ok(Box::new(state.read::<F>()?)));
        self
    }

    /// Names the state of an [`FnModel`](crate::model::FnModel::saved_as), with the closure that predicts from it.
    ///
    /// It serves an [`IdModel`](crate::model::IdModel) too, whose ids are [`Inputs::ids`].
    pub fn closure<S: serde::Serialize + DeserializeOwned + Send + Sync + 'static>(
        self,
        name: &str,
        predict: impl Fn(&S, &Inputs<'_>) -> Result<Predictions<T>> + Send + Sync + 'static,
    ) -> Self {
        let (saved_as, predict) = (Arc::<str>::from(name), Arc::new(predict));
        self.rebuilt(name, move |state: S, _| Ok(restored_closure(saved_as.clone(), state, predict.clone())))
    }

    /// Names the model of an adapter that was [`saved_as`](crate::model::Adapter::saved_as) `name`.
    ///
    /// Make `adapter` with the same constructor and probabilities. Its hyperparameters are not read.
    #[cfg(any(feature = "linfa", feature = "smartcore"))]
    pub fn adapter<M, X: 'static>(self, name: &str, adapter: crate::model::Adapter<T, M, X>) -> Self
    where
        M: serde::Serialize + DeserializeOwned + Send + Sync + 'static,
        crate::model::FittedAdapter<T, M, X>: Predictor<T>,
    {
        let adapter = adapter.saved_as(name);
        self.rebuilt(name, move |learned, _| Ok(adapter.restored(learned)))
    }

    /// Names a fitted model that `rebuild` makes from its saved state and its [`members`](Predictor::members).
    ///
    /// It is for a wrapper, for a network that saved only its weights, and for a state from an older version of your type.
    ///
    /// ```
    /// use heldout::model::{Loader, State};
    /// use heldout::{conformance::check_saving, prelude::*};
    ///
    /// /// The mean of a model's fits on the training rows of five inner folds.
    /// struct Averaged<M>(M);
    /// struct Fits<P>(Vec<P>);
    ///
    /// impl<M: Model<Regression>> Model<Regression> for Averaged<M> {
    ///     type Fitted = Fits<M::Fitted>;
    ///     fn describe(&self) -> Description {
    ///         self.0.describe().wrapped_in(Description::new("Averaged").with("averaged", 5))
    ///     }
    ///     fn fit(&self, rows: &Rows<Regression>) -> heldout::Result<Self::Fitted> {
    ///         let fits = rows.inner_k_fold(5)?.into_iter().map(|fold| self.0.fit(&rows.take(fold.training)?));
    ///         fits.collect::<heldout::Result<_>>().map(Fits)
    ///     }
    /// }
    ///
    /// impl<P: Predictor<Regression>> Predictor<Regression> for Fits<P> {
    ///     fn predict(&self, inputs: &Inputs) -> heldout::Result<Predictions<Regression>> {
    ///         let each = self.0.iter().map(|fit| fit.predict(inputs)).collect::<heldout::Result<Vec<_>>>()?;
    ///         let mean = |row: usize| each.iter().map(|one| one.values()[row]).sum::<f64>() / each.len() as f64;
    ///         Ok((0..inputs.len()).map(mean).collect())
    ///     }
    ///     fn members(&self) -> Vec<&dyn Predictor<Regression>> {
    ///         self.0.iter().map(|fit| fit as _).collect()
    ///     }
    ///     fn saved(&self) -> Option<State> {
    ///         Some(State::new("Averaged", &())) // It learned nothing but its members.
    ///     }
    /// }
    ///
    /// let loader = Loader::new().rebuilt("Averaged", |(), members| Ok(Fits(members)));
    /// let (data, _) = Csv::open("examples/data/windsor_houses.csv")?.regression("price")?;
    /// check_saving(Averaged(Tree::new()), &data, &loader)?;
    /// # Ok::<(), heldout::Error>(())
    /// ```
    pub fn rebuilt<S: DeserializeOwned, P: Predictor<T> + Send + Sync + 'static>(
        mut self,
        name: &str,
        rebuild: impl Fn(S, Vec<AnyFitted<'static, T>>) -> Result<P> + Send + Sync + 'static,
    ) -> Self {
        let restore = move |state: &StoredState, members: Members<T>| {
            let (own, members) = (state.read()?, members.into_iter().map(AnyFitted::new).collect());
            let model = catch_panic(|| rebuild(own, members)).map_err(|cause| state.misfit(cause.to_string()))?;
            Ok(Arc::new(model) as _)
        };
        self.own.models.insert(name.to_owned(), Box::new(restore));
        self
    }

    /// [`rebuilt`](Self::rebuilt) for a model that is not `Send` or `Sync`. What is then loaded stays on its thread.
    pub fn rebuilt_local<S: DeserializeOwned, P: Predictor<T> + 'static>(
        self,
        name: &str,
        rebuild: impl Fn(S, Vec<AnyFitted<'static, T>>) -> Result<P> + Send + Sync + 'static,
    ) -> Loader<T, Local> {
        let own = self.rebuilt(name, move |state, members| rebuild(state, members).map(ThreadBound::new)).own;
        Loader { own, threading: PhantomData }
    }

    /// Loads the model that was [saved](FittedModel::save) at `path`.
    ///
    /// # Errors
    /// As [`FittedModel::load`], or if it holds a type that was not named, or a state that does not fit its type.
    pub fn load<L>(&self, path: impl AsRef<Path>) -> Result<FittedModel<'static, T, L, K>>
    where
        L: PredictedBy<T> + DeserializeOwned,
    {
        let path = path.as_ref();
        let read = || envelope::open(&mut BufReader::new(File::open(path)?))?.restore(&self.own);
        Ok(read().map_err(|problem| LoadError { path: Some(path.to_owned()), problem })?)
    }

    /// Loads a model from the content of its file.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn load_bytes<L>(&self, mut bytes: &[u8]) -> Result<FittedModel<'static, T, L, K>>
    where
        L: PredictedBy<T> + DeserializeOwned,
    {
        let model = envelope::open(&mut bytes).and_then(|document| document.restore(&self.own));
        Ok(model.map_err(|problem| LoadError { path: None, problem })?)
    }

    /// `model`, which reads the columns of `schema`, as it comes back from being saved.
    pub(crate) fn round_trip(
        &self,
        model: &dyn Predictor<T>,
        description: &Description,
        schema: &Arc<Schema>,
    ) -> Result<AnyPredictor<'static, T>> {
        let loaded = parts::restore(parts::store(model, description)?, schema, &self.own);
        Ok(loaded.map_err(|problem| LoadError { path: None, problem })?)
    }
}

impl<T: Task> OwnTypes<T> {
    pub fn model(&self, state: &StoredState, members: Members<T>) -> Loaded<AnyPredictor<'static, T>> {
        self.models.get(&state.name).ok_or_else(|| unnamed("model", state))?(state, members)
    }

    pub fn step(&self, state: &StoredState) -> Loaded<Box<dyn Transform>> {
        self.steps.get(&state.name).ok_or_else(|| unnamed("step", state))?(state)
    }
}

fn unnamed(what: &'static str, state: &StoredState) -> LoadProblem {
    LoadProblem::UnnamedType { what, name: state.name.clone() }
}

impl<T: Task, K> fmt::Debug for Loader<T, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Loader")
            .field("models", &self.own.models.keys())
            .field("steps", &self.own.steps.keys())
            .finish()
    }
}
