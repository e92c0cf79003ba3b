//! The stored form of a [`FittedConstant`].

use serde::{Deserialize, Serialize};

use super::FittedConstant;
use crate::data::Schema;
use crate::error::SaveError;
use crate::store::{Loaded, Number, Numbers, Save, SavedPart, Tag, check_count, check_target};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StoredConstant {
    prediction: Number,
    shares: Numbers,
}

impl Save for FittedConstant {
    fn save(&self) -> Result<SavedPart, SaveError> {
        let stored = StoredConstant { prediction: Number(self.prediction), shares: self.shares[..].into() };
        Ok(SavedPart::new(Tag::Constant, &stored))
    }
}

impl StoredConstant {
    pub fn restore(self, schema: &Schema) -> Loaded<FittedConstant> {
        check_count("class shares", self.shares.0.len(), schema.classes().len())?;
        check_target(self.prediction.0, schema)?;
        Ok(FittedConstant { prediction: self.prediction.0, shares: self.shares.0 })
    }
}
