//! The stored form of a [`FittedForest`].

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::fitted::{Average, FittedForest, lists_classes};
use crate::data::Schema;
use crate::error::SaveError;
use crate::models::ensemble::StoredEnsemble;
use crate::store::{Loaded, Number, Numbers, Save, SavedPart, Tag, check_count, require};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StoredForest {
    ensemble: StoredEnsemble,
    average: StoredAverage,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum StoredAverage {
    Values { centre: Number, scale: Number },
    Classes { shares: Numbers },
}

impl Save for FittedForest {
    fn save(&self) -> Result<SavedPart, SaveError> {
        let average = match self.average {
            Average::Values { centre, scale } => StoredAverage::Values { centre: Number(centre), scale: Number(scale) },
            Average::Classes { ref shares } => StoredAverage::Classes { shares: shares[..].into() },
        };
        Ok(SavedPart::new(
            Tag::Forest,
            &StoredForest { ensemble: StoredEnsemble::of(&self.ensemble, self.trees), average },
        ))
    }
}

impl StoredForest {
    pub fn restore(self, schema: &Arc<Schema>) -> Loaded<FittedForest> {
        let classes = schema.classes().len();
        require(matches!(self.average, StoredAverage::Values { .. }) == (classes == 0), "a forest must suit the task")?;
        let average = match self.average {
            StoredAverage::Values { centre, scale } => Average::Values { centre: centre.0, scale: scale.0 },
            StoredAverage::Classes { shares: Numbers(shares) } => {
                check_count("shares of classes", shares.len(), classes)?;
                Average::Classes { shares: shares.into() }
            }
        };
        let ensemble = self.ensemble.restore(schema, average.outputs(), lists_classes(classes))?;
        require(!ensemble.trees.is_empty(), "a forest must have a tree")?;
        Ok(FittedForest { trees: ensemble.trees.len(), ensemble: Arc::new(ensemble), average })
    }
}
