//! A fitted model's tree of parts, as a list in which each comes before those inside it.

use std::any::Any;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use crate::data::{Classification, Regression, Schema, Task};
use crate::description::{Description, StoredDescription};
use crate::error::SaveError;
use crate::model::{AnyPredictor, Part, Predictor};
use crate::models::constant::StoredConstant;
use crate::models::finish::{StoredCalibration, StoredSets, finished};
use crate::models::wrappers::{Chosen, FittedBlend, FittedLogTarget, StoredBlend, StoredLogTarget, StoredThreshold};
use crate::models::{FittedPipeline, FittedThreshold};
use crate::preprocess::StoredStage;
use crate::store::{Loaded, SavedPart, Tag, invalid, require};
#[cfg(feature = "models")]
use {
    crate::models::{boosting::StoredBoosting, finish::StoredRanges, forest::StoredForest},
    crate::models::{knn::StoredKnn, linear::StoredLinear, logistic::StoredLogistic, tree::StoredTree},
};

/// Each takes some of the stack while predicting.
const MOST_WRAPPERS: usize = 64;

/// `description` names the model in an error.
pub(super) fn store<'a, T: Task>(
    model: &'a dyn Predictor<T>,
    mut description: &'a Description,
) -> Result<Vec<SavedPart>, SaveError> {
    let (mut parts, mut wrappers) = (Vec::new(), 0);
    for Part { value, state, inner } in Part::all_of(model) {
        parts.push(state.ok_or_else(|| SaveError::OwnModel { model: description.to_string() })?.save()?);
        description = value.and_then(<dyn Any>::downcast_ref).unwrap_or(description);
        wrappers += usize::from(!inner.is_empty());
    }
    if wrappers > MOST_WRAPPERS {
        let (found, limit) = (wrappers as u64, MOST_WRAPPERS as u64);
        return Err(SaveError::TooLarge { what: "nested pipelines and thresholds", found, limit });
    }
    Ok(parts)
}

pub(super) fn restore<T: Task>(parts: Vec<SavedPart>, schema: &Arc<Schema>) -> Loaded<AnyPredictor<'static, T>> {
    let mut parts = parts.into_iter();
    let model = restore_next(&mut parts, schema, 0)?;
    require(parts.next().is_none(), "it has a part that nothing uses")?;
    Ok(model)
}

/// Takes one part, with all those inside it, from the front. `schema` has the columns that reach it.
fn restore_next<T: Task>(
    parts: &mut std::vec::IntoIter<SavedPart>,
    schema: &Arc<Schema>,
    depth: usize,
) -> Loaded<AnyPredictor<'static, T>> {
    require(depth <= MOST_WRAPPERS, "too many pipelines and thresholds are nested")?;
    let mut tagged = parts.next().ok_or_else(|| invalid("a part is missing"))?.0;
    let (tag, state) =
        tagged.pop_first().filter(|_| tagged.is_empty()).ok_or_else(|| invalid("a part needs one tag"))?;
    match tag {
        Tag::Selection => {
            let winner = read::<StoredDescription>(&state)?.restore();
            Ok(Arc::new(Chosen { winner, model: restore_next(parts, schema, depth + 1)? }))
        }
        Tag::Pipeline => {
            let (chain, schema) = StoredStage::restore_chain(read(&state)?, schema)?;
            Ok(Arc::new(FittedPipeline { chain: chain.into(), model: restore_next::<T>(parts, &schema, depth + 1)? }))
        }
        Tag::Threshold => {
            let rule = read::<StoredThreshold>(&state)?.restore(schema)?;
            let model = Arc::new(restore_next::<Classification>(parts, schema, depth + 1)?);
            for_task::<Classification, T>(Arc::new(FittedThreshold { model, rule }))
        }
        Tag::Blend => {
            let weights = read::<StoredBlend>(&state)?.restore()?;
            let members = weights.0.iter().map(|_| restore_next(parts, schema, depth + 1)).collect::<Loaded<_>>()?;
            Ok(Arc::new(FittedBlend { weights, members }))
        }
        Tag::LogTarget => {
            let back = read::<StoredLogTarget>(&state)?.restore()?;
            let model = restore_next::<Regression>(parts, schema, depth + 1)?;
            for_task::<Regression, T>(Arc::new(FittedLogTarget { model, back }))
        }
        Tag::Calibration => {
            let calibration = Arc::new(read::<StoredCalibration>(&state)?.restore(schema)?);
            for_task::<Classification, T>(finished(calibration, restore_next(parts, schema, depth + 1)?))
        }
        Tag::Sets => {
            let sets = Arc::new(read::<StoredSets>(&state)?.restore(schema)?);
            for_task::<Classification, T>(finished(sets, restore_next(parts, schema, depth + 1)?))
        }
        #[cfg(feature = "models")]
        Tag::Ranges => {
            let ranges = Arc::new(read::<StoredRanges>(&state)?.restore(schema)?);
            for_task::<Regression, T>(finished(ranges, restore_next(parts, schema, depth + 1)?))
        }
        Tag::Constant => Ok(Arc::new(read::<StoredConstant>(&state)?.restore(schema)?)),
        #[cfg(feature = "models")]
        Tag::Linear => for_task::<Regression, T>(Arc::new(read::<StoredLinear>(&state)?.restore(schema)?)),
        #[cfg(feature = "models")]
        Tag::Logistic => for_task::<Classification, T>(Arc::new(read::<StoredLogistic>(&state)?.restore(schema)?)),
        #[cfg(feature = "models")]
        Tag::Tree => Ok(Arc::new(read::<StoredTree>(&state)?.restore(schema)?)),
        #[cfg(feature = "models")]
        Tag::Knn => Ok(Arc::new(read::<StoredKnn>(&state)?.restore::<T>(schema)?)),
        #[cfg(feature = "models")]
        Tag::Boosting => Ok(Arc::new(read::<StoredBoosting>(&state)?.restore(schema)?)),
        #[cfg(feature = "models")]
        Tag::Forest => Ok(Arc::new(read::<StoredForest>(&state)?.restore(schema)?)),
        #[cfg(not(feature = "models"))]
        Tag::Linear | Tag::Logistic | Tag::Tree | Tag::Knn | Tag::Boosting | Tag::Forest | Tag::Ranges => {
            Err(crate::error::LoadProblem::NeedsModels)
        }
    }
}

fn read<S: DeserializeOwned>(state: &RawValue) -> Loaded<S> {
    serde_json::from_str(state.get()).map_err(invalid)
}

/// A model that serves the task `Own` only, if that is `T`.
fn for_task<Own: Task, T: Task>(model: AnyPredictor<'static, Own>) -> Loaded<AnyPredictor<'static, T>> {
    let same = (&model as &dyn Any).downcast_ref().cloned();
    same.ok_or_else(|| invalid(format!("a part of it is for {} only", Own::NAME)))
}
