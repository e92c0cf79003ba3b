//! The stored form of a [`Description`].

use serde::{Deserialize, Serialize};

use super::{Complexity, Description, Value, WeightUse};
use crate::error::SaveError;
use crate::store::{Number, Save, SavedPart, Tag};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StoredDescription {
    model: String,
    hyperparameters: Vec<(String, StoredValue)>,
    /// Format 1 has this, on no stated scale, in place of `complexities`.
    #[serde(default, skip_serializing)]
    complexity: Option<Number>,
    #[serde(default)]
    complexities: Vec<(String, Number)>,
    version: Option<String>,
    /// `None` if it was not stated.
    uses_weights: Option<bool>,
    reads_raw_features: bool,
    #[serde(default)]
    parts: Vec<StoredDescription>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredValue {
    Integer(i64),
    Real(Number),
    Flag(bool),
    Text(String),
}

/// As a part of a fitted model, a description names the winner of a nested selection.
impl Save for Description {
    fn save(&self) -> Result<SavedPart, SaveError> {
        Ok(SavedPart::new(Tag::Selection, &StoredDescription::of(self)))
    }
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
            complexity: None,
            complexities: description
                .complexity
                .0
                .iter()
                .map(|(scale, own)| (scale.to_string(), Number(*own)))
                .collect(),
            parts: description.parts.iter().map(Self::of).collect(),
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
        let complexities = self.complexity.map(|only| (String::new(), only)).into_iter().chain(self.complexities);
        Description {
            model: self.model.into(),
            hyperparameters: self
                .hyperparameters
                .into_iter()
                .map(|(name, value)| (name.into(), restore(value)))
                .collect(),
            complexity: Complexity(complexities.map(|(scale, own)| (scale.into(), own.0)).collect()),
            parts: self.parts.into_iter().map(Self::restore).collect(),
            version: self.version.map(Into::into),
            weights: match self.uses_weights {
                None => WeightUse::Unstated,
                Some(true) => WeightUse::Used,
                Some(false) => WeightUse::IgnoredOnPurpose,
            },
            reads_raw_features: self.reads_raw_features,
            earlier_choices: super::EarlierChoices::default(),
        }
    }
}
