//! The stored forms of a threshold's [`Rule`] and a log target's [`Exponential`].

use serde::{Deserialize, Serialize};

use super::log_target::Exponential;
use super::threshold::Rule;
use crate::data::Schema;
use crate::error::SaveError;
use crate::store::{Loaded, Number, Save, SavedPart, Tag, check_position, invalid, require};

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

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StoredLogTarget {
    log_factor: Number,
    shift: Number,
}

impl Save for Exponential {
    fn save(&self) -> Result<SavedPart, SaveError> {
        let stored = StoredLogTarget { log_factor: Number(self.log_factor), shift: Number(self.shift) };
        Ok(SavedPart::new(Tag::LogTarget, &stored))
    }
}

impl StoredLogTarget {
    pub fn restore(self) -> Loaded<Exponential> {
        let Self { log_factor: Number(log_factor), shift: Number(shift) } = self;
        require(log_factor.is_finite() && shift.is_finite(), "a log target's factor and shift must be finite")?;
        Ok(Exponential { log_factor, shift })
    }
}
