//! A model's name and hyperparameters.

use serde::{Deserialize, Serialize};

use crate::description::{Description, Value, WeightUse};
use crate::store::Number;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredDescription {
    model: String,
    hyperparameters: Vec<(String, StoredValue)>,
    complexity: Option<Number>,
    version: Option<String>,
    /// `None` if it was not stated.
    uses_weights: Option<bool>,
    reads_raw_features: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredValue {
    Integer(i64),
    Real(Number),
    Flag(bool),
    Text(String),
}

impl StoredDescription {
    pub fn of(description: &Description) -> Self {
        let store = |value: &Value| match value.clone() {
            Value::Integer(value) => StoredValue::Integer(value),
            Value::Real(value) => StoredValue::Real(Number(value)),
            Value::Flag(value) => StoredValue::Flag(value),
            Value::Text(value) => StoredValue::Text(value),
        };
        Self {
            model: description.model().to_owned(),
            hyperparameters: description
                .hyperparameters()
                .map(|(name, value)| (name.to_owned(), store(value)))
                .collect(),
            complexity: description.complexity.map(Number),
            version: description.version.as_deref().map(str::to_owned),
            uses_weights: (description.weights != WeightUse::Unstated)
                .then_some(description.weights == WeightUse::Used),
            reads_raw_features: description.reads_raw_features,
        }
    }

    pub fn restore(self) -> Description {
        let restore = |value| match value {
            StoredValue::Integer(value) => Value::Integer(value),
            StoredValue::Real(Number(value)) => Value::Real(value),
            StoredValue::Flag(value) => Value::Flag(value),
            StoredValue::Text(value) => Value::Text(value),
        };
        Description {
            model: self.model.into(),
            hyperparameters: self
                .hyperparameters
                .into_iter()
                .map(|(name, value)| (name.into(), restore(value)))
                .collect(),
            complexity: self.complexity.map(|complexity| complexity.0),
            version: self.version.map(Into::into),
            weights: match self.uses_weights {
                None => WeightUse::Unstated,
                Some(true) => WeightUse::Used,
                Some(false) => WeightUse::IgnoredOnPurpose,
            },
            reads_raw_features: self.reads_raw_features,
        }
    }
}
