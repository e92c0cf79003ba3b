//! The one way in which a built-in model is written, and how a selector pools those that one fit can serve.
//!
//! The types are `pub` because they appear in hidden methods of public traits. They cannot be named outside.

use std::any::{Any, TypeId};
use std::hash::Hash;

use xxhash_rust::xxh3::Xxh3Default;

use super::{Fits, Predictor, Setup, Shortcut, fits_of};
use crate::data::{Inputs, Rows, Task};
use crate::description::Description;
use crate::error::Result;
use crate::metric::Predictions;
use crate::preprocess::Stage;
use crate::store::Save;

/// A model's settings. The macros in `models` derive the public traits from this.
pub trait BuiltIn<T: Task>: Clone + Send + Sync + 'static {
    type Fitted: Predictor<T> + Save + Send + Sync;

    fn description(&self) -> Description;

    /// The settings in which models must agree for one fit to serve them.
    fn fit_settings(&self) -> impl Hash;

    /// Fits `models`, which have equal [`fit_settings`](Self::fit_settings). Each predicts as it would if fitted alone.
    fn fit_together(models: &[Self], rows: &Rows<T>) -> Result<Vec<Result<Self::Fitted>>>;

    /// Neighbours in `fitted` that were fitted together share their work.
    fn predict_together(fitted: &[&Self::Fitted], inputs: &Inputs<'_>) -> Result<Vec<Predictions<T>>>;

    /// Prepares to share work across folds, for `models` with equal settings as above.
    fn shortcut<'a>(models: &'a [Self], setup: &Setup<'a, T>) -> Option<Box<dyn Shortcut<T> + 'a>>;
}

/// The [`BuiltIn::shortcut`] of a model whose folds have no work to share.
pub(crate) fn no_shortcut<'a, M, T: Task>(_: &'a [M], _: &Setup<'a, T>) -> Option<Box<dyn Shortcut<T> + 'a>> {
    None
}

/// The models at `members`.
pub(crate) fn pick<M: Clone>(models: &[M], members: &[usize]) -> Vec<M> {
    members.iter().map(|&member| models[member].clone()).collect()
}

/// Built-in models that were fitted together, ready to be scored.
pub(crate) fn fits<'a, T: Task, M: BuiltIn<T>>(fitted: Vec<Result<M::Fitted>>) -> Box<dyn Fits<T> + 'a> {
    fits_of(fitted, |usable, inputs| Ok(M::predict_together(usable, inputs)?.into_iter().map(Ok).collect()))
}

/// A built-in model of any type, behind any steps.
pub struct Poolable<T: Task> {
    /// Equal for those that one fit can serve.
    pub(crate) key: u128,
    pub(crate) steps: Vec<Stage<T>>,
    /// The model alone.
    pub(crate) pool: Box<dyn Pool<T>>,
}

impl<T: Task> Poolable<T> {
    pub(crate) fn new<M: BuiltIn<T>>(model: &M) -> Self {
        let key = hash((TypeId::of::<M>(), model.fit_settings()));
        Self { key, steps: Vec::new(), pool: Box::new(vec![model.clone()]) }
    }

    /// The model behind `steps`, unless there are none or it is behind others already.
    pub(crate) fn behind(self, steps: &[Stage<T>]) -> Option<Self> {
        let key = steps.iter().fold(self.key, |key, step| hash((key, step.identity())));
        (self.steps.is_empty() && !steps.is_empty()).then(|| Self { key, steps: steps.to_vec(), ..self })
    }
}

fn hash(value: impl Hash) -> u128 {
    let mut hasher = Xxh3Default::new();
    value.hash(&mut hasher);
    hasher.digest128()
}

/// Built-in models of one type that one fit can serve.
pub(crate) trait Pool<T: Task>: Any + Send + Sync {
    /// Adds the models of a pool with the same key.
    fn absorb(&mut self, other: Box<dyn Pool<T>>);
    fn len(&self) -> usize;
    fn reads_raw_features(&self) -> bool;
    fn fit(&self, rows: &Rows<T>, members: &[usize]) -> Box<dyn Fits<T>>;
    fn shortcut<'a>(&'a self, setup: &Setup<'a, T>) -> Option<Box<dyn Shortcut<T> + 'a>>;
}

impl<T: Task, M: BuiltIn<T>> Pool<T> for Vec<M> {
    fn absorb(&mut self, other: Box<dyn Pool<T>>) {
        self.extend(*(other as Box<dyn Any>).downcast::<Self>().expect("the key holds the type"));
    }

    fn len(&self) -> usize {
        Vec::len(self)
    }

    fn reads_raw_features(&self) -> bool {
        self[0].description().reads_raw_features
    }

    fn fit(&self, rows: &Rows<T>, members: &[usize]) -> Box<dyn Fits<T>> {
        let models = pick(self, members);
        // What is too much for one model, such as a high degree, must not fail those that it was pooled with.
        let alone = |model: &M| {
            rows.check_cancelled()?;
            M::fit_together(std::slice::from_ref(model), rows)?.remove(0)
        };
        fits::<T, M>(match M::fit_together(&models, rows) {
            Ok(fitted) => fitted,
            Err(cause) if models.len() == 1 => vec![Err(cause)],
            Err(_) => models.iter().map(alone).collect(),
        })
    }

    fn shortcut<'a>(&'a self, setup: &Setup<'a, T>) -> Option<Box<dyn Shortcut<T> + 'a>> {
        M::shortcut(self, setup)
    }
}
