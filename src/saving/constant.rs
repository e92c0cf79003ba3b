//! The stored form of a [`FittedConstant`].

use serde::{Deserialize, Serialize};

use crate::data::Schema;
use crate::models::FittedConstant;
use crate::store::{Loaded, Number, Numbers, check_count, check_target};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredConstant {
    prediction: Number,
    shares: Numbers,
}

impl StoredConstant {
    pub fn of(model: &FittedConstant) -> Self {
        Self { prediction: Number(model.prediction), shares: model.shares[..].into() }
    }

    pub fn restore(self, schema: &Schema) -> Loaded<FittedConstant> {
        check_count("class shares", self.shares.0.len(), schema.classes().len())?;
        check_target(self.prediction.0, schema)?;
        Ok(FittedConstant { prediction: self.prediction.0, shares: self.shares.0 })
    }
}
