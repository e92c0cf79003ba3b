use std::any::Any;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use ndarray::{Array1, Array2, ArrayView2, AsArray, Ix2};

use super::{AnyPredictor, LazyReference, Part, predict_checked};
use crate::data::{Classification, Column, Inputs, Labels, Schema, Task};
use crate::description::Description;
use crate::error::{ModelError, Result};
use crate::metric::Predictions;
use crate::preprocess::{Chain, Transform};

/// Marks a selector, and what comes from it, whose models can all cross threads.
#[derive(Debug, Clone, Copy)]
pub struct Shared;

/// Marks a selector, and what comes from it, that holds a model bound to one thread.
#[derive(Debug, Clone, Copy)]
pub struct Local(PhantomData<*const ()>);

/// A chosen model, fitted, that predicts in your own label type. Cheap to clone.
///
/// `'m` is `'static` unless a candidate borrows. It keeps its selection's rows alive, to summarise them when it is saved or
/// [checked](Self::check). A loaded model has only the summary.
pub struct FittedModel<'m, T: Task, L = f64, K = Shared> {
    pub(crate) predictor: AnyPredictor<'m, T>,
    pub(crate) description: Description,
    pub(crate) schema: Arc<Schema>,
    pub(crate) labels: Labels<T, L>,
    pub(crate) reference: LazyReference<'m, T>,
    pub(crate) threading: PhantomData<K>,
}

impl<T: Task, L, K> FittedModel<'_, T, L, K> {
    /// Predicts each row of `x`, which has the columns of the training data in the same order.
    ///
    /// In a categorical column, the code after the last level stands for any level that training did not see. If
    /// the data was read from named columns, NaN is a gap, and is filled from the training rows.
    ///
    /// # Errors
    /// If the number of columns differs, a value is not allowed by the schema, or the model fails.
    pub fn predict<'x>(&self, x: impl AsArray<'x, f64, Ix2>) -> Result<Array1<L>> {
        Ok(self.labels.decode(self.predictions(x.into(), false)?.values()))
    }

    pub(super) fn predictions(&self, x: ArrayView2<'_, f64>, scores: bool) -> Result<Predictions<T>> {
        self.with_inputs(x, |inputs| predict_checked(&*self.predictor, &inputs.wanting_scores(scores)))
    }

    /// Checks the user's `x`, and shows it to `work` as the model takes it.
    pub(crate) fn with_inputs<R>(
        &self,
        x: ArrayView2<'_, f64>,
        work: impl FnOnce(Inputs<'_>) -> Result<R>,
    ) -> Result<R> {
        let x = x.as_standard_layout();
        let schema = self.schema.admitting(x.view());
        schema.check(x.view())?;
        work(Inputs::of_matrix(x.view(), &schema))
    }

    /// The model's name and hyperparameters.
    pub fn description(&self) -> &Description {
        &self.description
    }

    /// The columns and classes that it was fitted on.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The fitted model as its own type, if that is `F`. It looks inside pipelines and other wrappers, but not into a blend
    /// or any other model with several [`members`](super::Predictor::members).
    pub fn downcast_ref<F: 'static>(&self) -> Option<&F> {
        self.values().find_map(<dyn Any>::downcast_ref)
    }

    /// The columns as they reach the model, after all preprocessing. Its coefficients and rules refer to these.
    pub fn transformed_columns(&self) -> &[Column] {
        self.chains().filter_map(Chain::columns).last().unwrap_or(self.schema.columns())
    }

    /// The first fitted preprocessing step of type `F`, such as [`FittedScale`](super::FittedScale).
    ///
    /// The default steps count as a [`FittedOneHot`](super::FittedOneHot) of the categories and a
    /// [`FittedImpute`](super::FittedImpute) of the numeric columns.
    pub fn step<F: Transform>(&self) -> Option<&F> {
        self.chains().find_map(Chain::step)
    }

    fn chains(&self) -> impl Iterator<Item = &Chain> {
        self.values().filter_map(<dyn Any>::downcast_ref)
    }

    /// The parts that show their type, from the outermost in. It stops at one with several members, as a blend has,
    /// since none of those speaks for the whole.
    fn values(&self) -> impl Iterator<Item = &dyn Any> {
        let parts = std::iter::successors(Some(Part::of(&*self.predictor)), |part| match part.inner[..] {
            [only] => Some(Part::of(only)),
            _ => None,
        });
        parts.filter_map(|part| part.value)
    }

    /// The model's ranges or sets. Those inside a wrapper do not count, since it changes the columns or predictions
    /// that they were learned for.
    pub(crate) fn coverage<F: 'static>(&self) -> Result<&F> {
        Ok(Part::of(&*self.predictor).value.and_then(<dyn Any>::downcast_ref).ok_or(ModelError::NoCoverage)?)
    }
}

impl<L, K> FittedModel<'_, Classification, L, K> {
    /// The labels, in the order of the columns of [`predict_probabilities`](Self::predict_probabilities).
    pub fn classes(&self) -> &[L] {
        self.labels.classes()
    }

    /// Rows × classes of probabilities.
    ///
    /// # Errors
    /// As [`predict`](Self::predict), or if the model gives no probabilities.
    pub fn predict_probabilities<'x>(&self, x: impl AsArray<'x, f64, Ix2>) -> Result<Array2<f64>> {
        let Predictions { scores, are_probabilities, .. } = self.predictions(x.into(), true)?;
        let missing = || ModelError::NoProbabilities { model: self.description.to_string() }.into();
        scores.filter(|_| are_probabilities).ok_or_else(missing)
    }
}

impl<T: Task, L, K> Clone for FittedModel<'_, T, L, K> {
    fn clone(&self) -> Self {
        Self {
            predictor: self.predictor.clone(),
            description: self.description.clone(),
            schema: self.schema.clone(),
            labels: self.labels.clone(),
            reference: self.reference.clone(),
            threading: PhantomData,
        }
    }
}

impl<T: Task, L, K> fmt::Debug for FittedModel<'_, T, L, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "FittedModel({})", self.description)
    }
}
