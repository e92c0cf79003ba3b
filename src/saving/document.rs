//! A whole model.

use std::marker::PhantomData;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::labels::StoredLabels;
use super::loader::OwnTypes;
use super::{PredictedBy, parts};
use crate::data::{Classification, Labels, Regression, Schema, Task, compiled_here, distinct_names};
use crate::description::{Description, StoredDescription};
use crate::error::{LoadProblem, SaveError};
use crate::model::{AnyPredictor, FittedModel, LazyReference, Predictor, Reference};
use crate::store::{Loaded, SavedPart, StoredColumns, invalid};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Document {
    task: StoredTask,
    description: StoredDescription,
    input: StoredColumns,
    /// Whether the data came from a file, and so got its default steps.
    default_steps: bool,
    #[serde(default)]
    parts: Vec<SavedPart>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    reference: Option<Reference>,
    /// Format 1 has the same parts as these two fields.
    #[serde(default, skip_serializing)]
    wrappers: Vec<SavedPart>,
    #[serde(default, skip_serializing)]
    model: Option<SavedPart>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredTask {
    Regression,
    Classification(StoredLabels),
}

impl Document {
    pub fn of<T: Task, L: Serialize, K>(fitted: &FittedModel<'_, T, L, K>) -> Result<Self, SaveError> {
        let FittedModel { predictor, description, schema, labels, .. } = fitted;
        let parts = compiled_here!(
            parts::store as for<'a> fn(&'a dyn Predictor<T>, &'a Description) -> Result<Vec<SavedPart>, SaveError>
        )(&**predictor, description)?;
        let task = match T::NAME {
            Regression::NAME => StoredTask::Regression,
            _ => StoredTask::Classification(StoredLabels::of(labels.classes(), schema.classes())?),
        };
        let (description, input) = (StoredDescription::of(description), StoredColumns::of(schema));
        Ok(Self {
            task,
            description,
            input,
            default_steps: schema.preprocesses_by_default,
            parts,
            reference: fitted.reference.get().cloned(),
            wrappers: Vec::new(),
            model: None,
        })
    }

    pub fn restore<T: Task, L: PredictedBy<T> + DeserializeOwned, K>(
        self,
        own: &OwnTypes<T>,
    ) -> Loaded<FittedModel<'static, T, L, K>> {
        let (labels, classes) = match (self.task, T::NAME) {
            (StoredTask::Regression, Regression::NAME) => (Vec::new(), Vec::new()),
            (StoredTask::Classification(labels), Classification::NAME) => labels.restore()?,
            (StoredTask::Regression, expected) => {
                return Err(LoadProblem::WrongTask { found: Regression::NAME, expected });
            }
            (_, expected) => return Err(LoadProblem::WrongTask { found: Classification::NAME, expected }),
        };
        let bare = Schema { preprocesses_by_default: self.default_steps, ..Schema::numbered(0, classes.into(), false) };
        let schema = Arc::new(self.input.restore(&bare));
        distinct_names(schema.columns().iter().map(|column| column.name())).map_err(invalid)?;
        self.reference.iter().try_for_each(|reference| reference.check(&schema))?;
        let parts = self.wrappers.into_iter().chain(self.model).chain(self.parts).collect();
        let restore = compiled_here!(
            parts::restore as fn(Vec<SavedPart>, &Arc<Schema>, &OwnTypes<T>) -> Loaded<AnyPredictor<'static, T>>
        );
        Ok(FittedModel {
            predictor: restore(parts, &schema, own)?,
            description: self.description.restore(),
            schema,
            labels: Labels::new(labels, L::decode),
            reference: LazyReference::loaded(self.reference),
            threading: PhantomData,
        })
    }
}
