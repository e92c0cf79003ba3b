//! What makes two models the same, for journals and ledgers.

use super::{Description, Value};
use crate::store::Digest;

impl Digest {
    /// Adds the whole tree of parts, each with its version and its settings in full.
    pub fn description(&mut self, description: &Description) -> &mut Self {
        self.name_and_settings(description, description.version.as_deref().unwrap_or_default());
        if description.parts.is_empty() {
            return self;
        }
        description.parts.iter().fold(self, Self::description).positions(&[description.parts.len()])
    }

    /// Adds a description as if it had no parts, and had this `version`.
    pub fn name_and_settings(&mut self, description: &Description, version: &str) {
        self.text(description.model()).text(version);
        for (name, value) in description.hyperparameters() {
            match value {
                Value::Integer(value) => self.text(name).words([0, *value as u64]),
                Value::Real(value) => self.text(name).words([1, value.to_bits()]),
                Value::Flag(value) => self.text(name).words([2, u64::from(*value)]),
                Value::Text(value) => self.text(name).text(value).words([3]),
            };
        }
    }
}
