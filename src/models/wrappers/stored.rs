//! The stored forms of what the wrappers learn.

use serde::{Deserialize, Serialize};

use super::BlendWeights;
use super::log_target::Exponential;
use super::threshold::Rule;
use crate::data::Schema;
use crate::error::SaveError;
use crate::store::{Loaded, Number, Numbers, Save, SavedPart, Tag, check_position, invalid, require};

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
pub(crate) struct StoredBlend {
    weights: Numbers,
}

impl Save for BlendWeights {
    fn save(&self) -> Result<SavedPart, SaveError> {
        Ok(SavedPart::new(Tag::Blend, &StoredBlend { weights: self.0[..].into() }))
    }
}

impl StoredBlend {
    pub fn restore(self) -> Loaded<BlendWeights> {
        let weights = self.weights.0;
        let adds_up = (weights.iter().sum::<f64>() - 1.0).abs() <= weights.len() as f64 * f64::EPSILON;
        require(adds_up && weights.iter().all(|&weight| weight > 0.0), "a blend's weights must be shares of 1")?;
        Ok(BlendWeights(weights))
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
