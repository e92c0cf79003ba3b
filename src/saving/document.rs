//! A whole model.

use std::marker::PhantomData;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::description::StoredDescription;
use super::labels::StoredLabels;
use super::layers::{StoredModel, StoredWrapper};
use super::{PredictedBy, layers};
use crate::data::{Labels, Schema, Targets, Task, distinct_names};
use crate::error::{LoadProblem, SaveError};
use crate::model::FittedModel;
use crate::store::{Loaded, StoredColumns, invalid};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Document {
    task: StoredTask,
    description: StoredDescription,
    input: StoredColumns,
    /// Whether the data came from a file, and so got its default steps.
    default_steps: bool,
    /// From the outermost in.
    wrappers: Vec<StoredWrapper>,
    model: StoredModel,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredTask {
    Regression,
    Classification(StoredLabels),
}

const REGRESSION: &str = "regression";
const CLASSIFICATION: &str = "classification";

pub(crate) fn task_name<T: Task>() -> &'static str {
    match T::targets(&[]) {
        Targets::Values(_) => REGRESSION,
        Targets::Classes(_) => CLASSIFICATION,
    }
}

impl Document {
    pub fn of<T: Task, L: Serialize, K>(fitted: &FittedModel<'_, T, L, K>) -> Result<Self, SaveError> {
        let FittedModel { predictor, description, schema, labels, .. } = fitted;
        let (wrappers, model) = layers::store(&**predictor, description)?;
        let task = match task_name::<T>() {
            REGRESSION => StoredTask::Regression,
            _ => StoredTask::Classification(StoredLabels::of(labels.classes(), schema.classes())?),
        };
        let (description, input) = (StoredDescription::of(description), StoredColumns::of(schema));
        Ok(Self { task, description, input, default_steps: schema.preprocesses_by_default, wrappers, model })
    }

    pub fn restore<T: Task, L: PredictedBy<T> + DeserializeOwned>(self) -> Loaded<FittedModel<'static, T, L>> {
        let (labels, classes) = match (self.task, task_name::<T>()) {
            (StoredTask::Regression, REGRESSION) => (Vec::new(), Vec::new()),
            (StoredTask::Classification(labels), CLASSIFICATION) => labels.restore()?,
            (StoredTask::Regression, expected) => return Err(LoadProblem::WrongTask { found: REGRESSION, expected }),
            (_, expected) => return Err(LoadProblem::WrongTask { found: CLASSIFICATION, expected }),
        };
        let bare = Schema { preprocesses_by_default: self.default_steps, ..Schema::numbered(0, classes.into(), false) };
        let schema = Arc::new(self.input.restore(&bare));
        distinct_names(schema.columns().iter().map(|column| column.name())).map_err(invalid)?;
        Ok(FittedModel {
            predictor: layers::restore(self.wrappers, self.model, &schema)?,
            description: self.description.restore(),
            schema,
            labels: Labels::new(labels, L::decode),
            threading: PhantomData,
        })
    }
}
