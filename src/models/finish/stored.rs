//! The stored forms of what is added after the choice.

use serde::{Deserialize, Serialize};

use super::{Calibration, Sets};
use crate::data::Schema;
use crate::error::SaveError;
use crate::store::{Loaded, Number, Numbers, Save, SavedPart, Tag, check_count, require};
#[cfg(feature = "models")]
use {super::Ranges, crate::models::boosting::StoredBoosting, crate::store::StoredColumns, std::sync::Arc};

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
    shares: Numbers,
}

impl Save for Sets {
    fn save(&self) -> Result<SavedPart, SaveError> {
        let (coverage, limit) = (Number(self.coverage), Number(self.limit));
        Ok(SavedPart::new(Tag::Sets, &StoredSets { coverage, limit, shares: self.shares[..].into() }))
    }
}

impl StoredSets {
    pub fn restore(self, schema: &Schema) -> Loaded<Sets> {
        check_count("shares of classes", self.shares.0.len(), schema.classes().len())?;
        require(self.limit.0 >= 0.0, "the limit of a set must be at least 0")?;
        Ok(Sets { coverage: self.coverage.0, limit: self.limit.0, shares: self.shares.0 })
    }
}

#[cfg(feature = "models")]
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StoredRanges {
    coverage: Number,
    factor: Number,
    spread: StoredBoosting,
    /// After a refit on all rows, the model may know levels that `spread` does not.
    columns: StoredColumns,
}

#[cfg(feature = "models")]
impl Save for Ranges {
    fn save(&self) -> Result<SavedPart, SaveError> {
        let (coverage, factor) = (Number(self.coverage), Number(self.factor));
        let (spread, columns) = (StoredBoosting::of(&self.spread), StoredColumns::of(&self.schema));
        Ok(SavedPart::new(Tag::Ranges, &StoredRanges { coverage, factor, spread, columns }))
    }
}

#[cfg(feature = "models")]
impl StoredRanges {
    pub fn restore(self, schema: &Schema) -> Loaded<Ranges> {
        let Self { coverage: Number(coverage), factor: Number(factor), spread, columns } = self;
        let (width, schema) = (schema.columns().len() + 1, Arc::new(columns.restore(schema)));
        check_count("columns that ranges follow", schema.columns().len(), width)?;
        require(factor >= 0.0 && factor.is_finite(), "the factor of a range must be finite and at least 0")?;
        Ok(Ranges { coverage, factor, spread: spread.restore(&schema)?, schema })
    }
}
