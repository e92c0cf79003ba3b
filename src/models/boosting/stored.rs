//! The stored form of a [`FittedBoosting`].

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::fitted::{FittedBoosting, Link};
use super::objective::Loss;
use crate::data::Schema;
use crate::error::SaveError;
use crate::models::ensemble::StoredEnsemble;
use crate::store::{Loaded, Number, Numbers, Save, SavedPart, Tag, check_count, require};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StoredBoosting {
    ensemble: StoredEnsemble,
    start: Numbers,
    is_exponential: bool,
    scale: Number,
}

impl Save for FittedBoosting {
    fn save(&self) -> Result<SavedPart, SaveError> {
        Ok(SavedPart::new(Tag::Boosting, &StoredBoosting::of(self)))
    }
}

impl StoredBoosting {
    pub fn of(model: &FittedBoosting) -> Self {
        let Link { ref start, is_exponential, scale } = model.link;
        let ensemble = StoredEnsemble::of(&model.ensemble, model.trees());
        Self { ensemble, start: start[..].into(), is_exponential, scale: Number(scale) }
    }

    pub fn restore(self, schema: &Arc<Schema>) -> Loaded<FittedBoosting> {
        let outputs = Loss::new(None, schema.classes().len()).outputs();
        check_count("starting margins", self.start.0.len(), outputs)?;
        let ensemble = self.ensemble.restore(schema, outputs, false)?;
        require(ensemble.trees.len() % outputs == 0, "each round must have a tree for each margin")?;
        let link = Link { start: self.start.0.into(), is_exponential: self.is_exponential, scale: self.scale.0 };
        Ok(FittedBoosting { rounds: ensemble.trees.len() / outputs, ensemble: Arc::new(ensemble), link })
    }
}
