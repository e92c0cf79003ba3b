//! The stored forms of what is added after the choice.

use serde::{Deserialize, Serialize};

use super::{Calibration, Sets};
use crate::data::Schema;
use crate::error::SaveError;
use crate::store::{Loaded, Number, Numbers, Save, SavedPart, Tag, check_count, require};
#[cfg(feature = "models")]
use {super::Ranges, crate::models::boosting::StoredBoosting};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StoredCalibration {
    floor: Option<Number>,
    slope: Number,
    biases: Numbers,
    keeps_classes: bool,
}

impl Save for Calibration {
    fn save(&self) -> Result<SavedPart, SaveError> {
        let Self { floor, slope, ref biases, keeps_classes } = *self;
        let stored = StoredCalibration {
            floor: floor.map(Number),
            slope: Number(slope),
            biases: biases[..].into(),
            keeps_classes,
        };
        Ok(SavedPart::new(Tag::Calibration, &stored))
    }
}

impl StoredCalibration {
    pub fn restore(self, schema: &Schema) -> Loaded<Calibration> {
        let Self { floor, slope: Number(slope), biases: Numbers(biases), keeps_classes } = self;
        check_count("biases", biases.len(), schema.classes().len())?;
        Ok(Calibration { floor: floor.map(|floor| floor.0), slope, biases, keeps_classes })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StoredSets {
    coverage: Number,
    limit: Number,
}

impl Save for Sets {
    fn save(&self) -> Result<SavedPart, SaveError> {
        Ok(SavedPart::new(Tag::Sets, &StoredSets { coverage: Number(self.coverage), limit: Number(self.limit) }))
    }
}

impl StoredSets {
    pub fn restore(self) -> Loaded<Sets> {
        require(self.limit.0 >= 0.0, "the limit of a set must be at least 0")?;
        Ok(Sets { coverage: self.coverage.0, limit: self.limit.0 })
    }
}

#[cfg(feature = "models")]
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StoredRanges {
    coverage: Number,
    factor: Number,
    spread: StoredBoosting,
}

#[cfg(feature = "models")]
impl Save for Ranges {
    fn save(&self) -> Result<SavedPart, SaveError> {
        let (coverage, factor) = (Number(self.coverage), Number(self.factor));
        Ok(SavedPart::new(Tag::Ranges, &StoredRanges { coverage, factor, spread: StoredBoosting::of(&self.spread) }))
    }
}

#[cfg(feature = "models")]
impl StoredRanges {
    pub fn restore(self, schema: &Schema) -> Loaded<Ranges> {
        let (Self { coverage: Number(coverage), factor: Number(factor), spread }, schema) =
            (self, Ranges::schema_after(schema));
        require(factor >= 0.0 && factor.is_finite(), "the factor of a range must be finite and at least 0")?;
        Ok(Ranges { coverage, factor, spread: spread.restore(&schema)?, schema })
    }
}
