//! The classes, in the user's own type.

use std::any::type_name;

use foldhash::HashSet;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::data::{Classification, Label, Regression, Task};
use crate::error::{LoadProblem, SaveError};
use crate::store::{Loaded, require};

/// A type that a loaded model of task `T` can predict: `f64` for regression, or any [`Label`] for classification.
#[diagnostic::on_unimplemented(
    message = "a model for `{T}` cannot predict `{Self}`",
    note = "load a classifier with its type of label, as in `FittedModel::<Classification, String>::load`"
)]
pub trait PredictedBy<T: Task>: Sized {
    #[doc(hidden)]
    fn decode(targets: &[T::Target], classes: &[Self]) -> Vec<Self>;
}

impl PredictedBy<Regression> for f64 {
    fn decode(values: &[f64], _: &[f64]) -> Vec<f64> {
        values.to_vec()
    }
}

#[diagnostic::do_not_recommend]
impl<L: Label> PredictedBy<Classification> for L {
    fn decode(codes: &[u32], classes: &[L]) -> Vec<L> {
        crate::data::labels_of(codes, classes)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredLabels {
    /// For errors only: any type that reads the labels will do.
    label_type: String,
    /// By code.
    classes: Vec<StoredClass>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredClass {
    name: String,
    label: Value,
}

impl StoredLabels {
    pub fn of<L: Serialize>(labels: &[L], names: &[String]) -> Result<Self, SaveError> {
        let mut seen = HashSet::default();
        let store = |(label, name): (&L, &String)| {
            let refuse = |cause: String| SaveError::Label { class: name.clone(), cause };
            let label = serde_json::to_value(label).map_err(|cause| refuse(cause.to_string()))?;
            match seen.insert(label.to_string()) {
                true => Ok(StoredClass { name: name.clone(), label }),
                false => Err(refuse(format!("it is written as {label}, and so is another"))),
            }
        };
        let classes = labels.iter().zip(names).map(store).collect::<Result<_, _>>()?;
        Ok(Self { label_type: type_name::<L>().to_owned(), classes })
    }

    /// The labels, and their names.
    pub fn restore<L: DeserializeOwned>(self) -> Loaded<(Vec<L>, Vec<String>)> {
        require(!self.classes.is_empty(), "a classifier must have a class")?;
        let mut seen = HashSet::default();
        require(self.classes.iter().all(|class| seen.insert(&class.label)), "no two classes may have one label")?;
        let restore = |StoredClass { name, label }| match L::deserialize(&label) {
            Ok(label) => Ok((label, name)),
            Err(_) => Err(LoadProblem::WrongLabelType {
                saved: self.label_type.clone(),
                expected: type_name::<L>(),
                label: label.to_string(),
            }),
        };
        self.classes.into_iter().map(restore).collect()
    }
}
