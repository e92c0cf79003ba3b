//! The stored forms of a threshold's [`Rule`], and of [`BlendWeights`].

use serde::{Deserialize, Serialize};

use super::BlendWeights;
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
