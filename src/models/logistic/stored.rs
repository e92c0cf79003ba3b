//! The stored form of a [`FittedLogistic`].

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::FittedLogistic;
use super::design::Basis;
use super::link::margins_for;
use crate::data::Schema;
use crate::error::SaveError;
use crate::store::{Loaded, Number, Numbers, Save, SavedPart, Tag, check_count, check_position, require};

/// Each margin is `Σ slope × (x − centre) × scale + intercept`.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StoredLogistic {
    /// The codes of the classes that had training rows.
    classes: Vec<u32>,
    centres: Numbers,
    scales: Numbers,
    /// For each margin, its slopes and then its intercept.
    coefficients: Numbers,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    means: Option<Numbers>,
    penalty: Number,
}

impl Save for FittedLogistic {
    fn save(&self) -> Result<SavedPart, SaveError> {
        Ok(SavedPart::new(Tag::Logistic, &StoredLogistic::of(self)))
    }
}

impl StoredLogistic {
    fn of(model: &FittedLogistic) -> Self {
        Self {
            classes: model.classes.clone(),
            centres: model.basis.centres[..].into(),
            scales: model.basis.scales[..].into(),
            coefficients: model.coefficients[..].into(),
            means: model.means.as_deref().map(Numbers::from),
            penalty: Number(model.penalty),
        }
    }

    pub fn restore(self, schema: &Schema) -> Loaded<FittedLogistic> {
        let Self { classes, centres: Numbers(centres), scales: Numbers(scales), coefficients, means, penalty } = self;
        let columns = schema.columns().len();
        require(!classes.is_empty() && classes.is_sorted_by(|a, b| a < b), "the model must list classes, in order")?;
        check_position("a class code", classes[classes.len() - 1] as usize, schema.classes().len())?;
        check_count("centres", centres.len(), columns)?;
        check_count("scales", scales.len(), columns)?;
        check_count("coefficients", coefficients.0.len(), margins_for(classes.len()).saturating_mul(columns + 1))?;
        let means: Option<Arc<[f64]>> = means.map(|means| means.0.into());
        means.iter().try_for_each(|means| check_count("means", means.len(), columns))?;
        let basis = Arc::new(Basis { centres, scales });
        Ok(FittedLogistic { basis, coefficients: coefficients.0, means, classes, penalty: penalty.0 })
    }
}
