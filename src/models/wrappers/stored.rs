//! The stored form of a threshold's [`Rule`].

use serde::{Deserialize, Serialize};

use super::threshold::Rule;
use crate::data::Schema;
use crate::error::SaveError;
use crate::store::{Loaded, Number, Save, SavedPart, Tag, check_position, invalid};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StoredThreshold {
    /// The name of the model inside, for errors.
    model: String,
    positive: u32,
    threshold: Number,
}

impl Save for Rule {
    fn save(&self) -> Result<SavedPart, SaveError> {
        Ok(SavedPart::new(Tag::Threshold, &StoredThreshold::of(self)))
    }
}

impl StoredThreshold {
    fn of(rule: &Rule) -> Self {
        Self { model: rule.model.clone(), positive: rule.positive, threshold: Number(rule.threshold) }
    }

    pub fn restore(self, schema: &Schema) -> Loaded<Rule> {
        check_position("the positive class", self.positive as usize, schema.classes().len())?;
        Rule::new(&self.model.into(), self.positive, self.threshold.0).map_err(invalid)
    }
}
