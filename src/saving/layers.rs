//! A model and the wrappers around it, as a flat list.

use std::any::Any;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::constant::StoredConstant;
use super::task_name;
use crate::data::{Classification, Inputs, Regression, Schema, Task};
use crate::description::Description;
use crate::error::{Result, SaveError};
use crate::metric::Predictions;
use crate::model::{AnyPredictor, Predictor};
use crate::models::knn::StoredKnn;
use crate::models::linear::StoredLinear;
use crate::models::logistic::StoredLogistic;
use crate::models::tree::StoredTree;
use crate::models::wrappers::StoredThreshold;
use crate::models::{FittedPipeline, FittedThreshold};
use crate::preprocess::StoredStage;
use crate::store::{Loaded, invalid, require};

/// Each takes some of the stack while predicting.
const MOST_WRAPPERS: usize = 64;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum StoredWrapper {
    Pipeline(Vec<StoredStage>),
    Threshold(StoredThreshold),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum StoredModel {
    Constant(StoredConstant),
    Linear(StoredLinear),
    Logistic(StoredLogistic),
    Tree(StoredTree),
    Knn(StoredKnn),
}

impl StoredModel {
    fn of(model: &dyn Any) -> Option<Self> {
        (model.downcast_ref().map(StoredConstant::of).map(Self::Constant))
            .or_else(|| model.downcast_ref().map(StoredLinear::of).map(Self::Linear))
            .or_else(|| model.downcast_ref().map(StoredLogistic::of).map(Self::Logistic))
            .or_else(|| model.downcast_ref().map(StoredTree::of).map(Self::Tree))
            .or_else(|| model.downcast_ref().map(StoredKnn::of).map(Self::Knn))
    }

    fn restore<T: Task>(self, schema: &Arc<Schema>) -> Loaded<AnyPredictor<'static, T>> {
        match self {
            Self::Constant(model) => Ok(Arc::new(model.restore(schema)?)),
            Self::Linear(model) => for_task::<Regression, T>(Arc::new(model.restore(schema)?)),
            Self::Logistic(model) => for_task::<Classification, T>(Arc::new(model.restore(schema)?)),
            Self::Tree(model) => Ok(Arc::new(model.restore(schema)?)),
            Self::Knn(model) => Ok(Arc::new(model.restore::<T>(schema)?)),
        }
    }
}

/// The wrappers from the outermost in, and the model. A nested selector adds nothing to its winner, and is left out.
pub(super) fn store<'a, T: Task>(
    outermost: &'a dyn Predictor<T>,
    mut description: &'a Description,
) -> Result<(Vec<StoredWrapper>, StoredModel), SaveError> {
    let layers = std::iter::successors(Some(outermost), |layer| layer.inner());
    let (mut wrappers, mut model) = (Vec::new(), None);
    for layer in layers.take_while(|layer| layer.is_built_in()).filter_map(Predictor::as_any) {
        if let Some(chain) = layer.downcast_ref() {
            wrappers.push(StoredWrapper::Pipeline(StoredStage::of_chain(chain)?));
        } else if let Some(rule) = layer.downcast_ref() {
            wrappers.push(StoredWrapper::Threshold(StoredThreshold::of(rule)));
        } else if let Some(winner) = layer.downcast_ref() {
            description = winner;
        } else {
            model = StoredModel::of(layer);
        }
    }
    if wrappers.len() > MOST_WRAPPERS {
        let (found, limit) = (wrappers.len() as u64, MOST_WRAPPERS as u64);
        return Err(SaveError::TooLarge { what: "nested pipelines and thresholds", found, limit });
    }
    Ok((wrappers, model.ok_or_else(|| SaveError::OwnModel { model: description.to_string() })?))
}

pub(super) fn restore<T: Task>(
    wrappers: Vec<StoredWrapper>,
    model: StoredModel,
    schema: &Arc<Schema>,
) -> Loaded<AnyPredictor<'static, T>> {
    require(wrappers.len() <= MOST_WRAPPERS, "too many pipelines and thresholds are nested")?;
    wrap(wrappers.into_iter(), model, schema)
}

fn wrap<T: Task>(
    mut wrappers: std::vec::IntoIter<StoredWrapper>,
    model: StoredModel,
    schema: &Arc<Schema>,
) -> Loaded<AnyPredictor<'static, T>> {
    match wrappers.next() {
        None => model.restore(schema),
        Some(StoredWrapper::Pipeline(stages)) => {
            let (chain, schema) = StoredStage::restore_chain(stages, schema)?;
            let model = Inner(wrap::<T>(wrappers, model, &schema)?);
            Ok(Arc::new(FittedPipeline { chain: Arc::new(chain), model }))
        }
        Some(StoredWrapper::Threshold(rule)) => {
            let rule = rule.restore(schema)?;
            let model = Arc::new(Inner(wrap::<Classification>(wrappers, model, schema)?));
            for_task::<Classification, T>(Arc::new(FittedThreshold { model, rule }))
        }
    }
}

/// A model that serves the task `Own` only, if that is `T`.
fn for_task<Own: Task, T: Task>(model: AnyPredictor<'static, Own>) -> Loaded<AnyPredictor<'static, T>> {
    let same = (&model as &dyn Any).downcast_ref().cloned();
    same.ok_or_else(|| invalid(format!("a part of it is for {} only", task_name::<Own>())))
}

/// Whatever a loaded wrapper holds.
struct Inner<T: Task>(AnyPredictor<'static, T>);

impl<T: Task> Predictor<T> for Inner<T> {
    fn predict(&self, inputs: &Inputs<'_>) -> Result<Predictions<T>> {
        self.0.predict(inputs)
    }

    fn is_built_in(&self) -> bool {
        true
    }

    fn inner(&self) -> Option<&dyn Predictor<T>> {
        Some(&*self.0)
    }
}
