//! A fitted model's tree of parts, as a list in which each comes before those inside it.

use std::any::Any;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::loader::OwnTypes;
use crate::data::{Classification, Regression, Schema, Task};
use crate::description::{Description, StoredDescription};
use crate::error::SaveError;
use crate::model::{AnyPredictor, Part, Predictor};
use crate::models::constant::StoredConstant;
use crate::models::finish::{StoredCalibration, StoredSets, finished};
use crate::models::wrappers::{Chosen, FittedBlend, FittedLogTarget, StoredBlend, StoredLogTarget, StoredThreshold};
use crate::models::{FittedPipeline, FittedThreshold};
use crate::preprocess::StoredStage;
use crate::store::{Loaded, SavedPart, StoredState, Tag, invalid, require};
#[cfg(feature = "models")]
use {
    crate::models::{boosting::StoredBoosting, finish::StoredRanges, forest::StoredForest},
    crate::models::{knn::StoredKnn, linear::StoredLinear, logistic::StoredLogistic, tree::StoredTree},
};

/// The most wrappers inside one another. Each takes some of the stack while loading and predicting.
const MOST_WRAPPERS: usize = 64;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredOwn {
    own: StoredState,
    /// The number of models inside it.
    members: usize,
}

/// `description` names the model in an error.
pub(super) fn store<'a, T: Task>(
    model: &'a dyn Predictor<T>,
    description: &'a Description,
) -> Result<Vec<SavedPart>, SaveError> {
    let (mut parts, mut deepest, mut waiting) = (Vec::new(), 0, vec![(model, description, 0)]);
    while let Some((model, description, depth)) = waiting.pop() {
        let Part { value, state, own, inner } = Part::of(model);
        parts.push(match (state, own.and_then(Predictor::saved)) {
            (Some(state), _) => state.save()?,
            (_, Some(state)) => SavedPart::new(Tag::Own, &StoredOwn { own: state.0?, members: inner.len() }),
            _ => return Err(SaveError::OwnModel { model: description.to_string() }),
        });
        // Inside a nested selection, its winner has the more telling name.
        let description = value.and_then(<dyn Any>::downcast_ref).unwrap_or(description);
        waiting.extend(inner.into_iter().rev().map(|inner| (inner, description, depth + 1)));
        deepest = depth.max(deepest);
    }
    if deepest > MOST_WRAPPERS {
        let (found, limit) = (deepest as u64, MOST_WRAPPERS as u64);
        return Err(SaveError::TooLarge { what: "nested pipelines and thresholds", found, limit });
    }
    Ok(parts)
}

pub(super) fn restore<T: Task>(
    parts: Vec<SavedPart>,
    schema: &Arc<Schema>,
    own: &OwnTypes<T>,
) -> Loaded<AnyPredictor<'static, T>> {
    let mut parts = parts.into_iter();
    let model = restore_next(&mut parts, schema, own, 0)?;
    require(parts.next().is_none(), "it has a part that nothing uses")?;
    Ok(model)
}

/// Takes one part, with all those inside it, from the front. `schema` has the columns that reach it.
fn restore_next<T: Task>(
    parts: &mut std::vec::IntoIter<SavedPart>,
    schema: &Arc<Schema>,
    own: &OwnTypes<T>,
    depth: usize,
) -> Loaded<AnyPredictor<'static, T>> {
    require(depth <= MOST_WRAPPERS, "too many pipelines and thresholds are nested")?;
    let mut tagged = parts.next().ok_or_else(|| invalid("a part is missing"))?.0;
    let (tag, state) =
        tagged.pop_first().filter(|_| tagged.is_empty()).ok_or_else(|| invalid("a part needs one tag"))?;
    let mut inner = |schema: &Arc<Schema>| restore_next(parts, schema, own, depth + 1);
    match tag {
        Tag::Selection => {
            let winner = read::<StoredDescription>(&state)?.restore();
            Ok(Arc::new(Chosen { winner, model: inner(schema)? }))
        }
        Tag::Pipeline => {
            let (chain, schema) = StoredStage::restore_chain(read(&state)?, schema, &|state| own.step(state))?;
            Ok(Arc::new(FittedPipeline { chain: chain.into(), model: inner(&schema)? }))
        }
        Tag::Threshold => {
            let rule = read::<StoredThreshold>(&state)?.restore(schema)?;
            let model = Arc::new(as_task::<T, Classification>(inner(schema)?)?);
            as_task::<Classification, T>(Arc::new(FittedThreshold { model, rule }))
        }
        Tag::Blend => {
            let weights = read::<StoredBlend>(&state)?.restore()?;
            let members = weights.0.iter().map(|_| inner(schema)).collect::<Loaded<_>>()?;
            Ok(Arc::new(FittedBlend { weights, members }))
        }
        Tag::LogTarget => {
            let back = read::<StoredLogTarget>(&state)?.restore()?;
            let model = as_task::<T, Regression>(inner(schema)?)?;
            as_task::<Regression, T>(Arc::new(FittedLogTarget { model, back }))
        }
        Tag::Calibration => {
            let calibration = Arc::new(read::<StoredCalibration>(&state)?.restore(schema)?);
            as_task::<Classification, T>(finished(calibration, as_task(inner(schema)?)?))
        }
        Tag::Sets => {
            let sets = Arc::new(read::<StoredSets>(&state)?.restore(schema)?);
            as_task::<Classification, T>(finished(sets, as_task(inner(schema)?)?))
        }
        #[cfg(feature = "models")]
        Tag::Ranges => {
            let ranges = Arc::new(read::<StoredRanges>(&state)?.restore(schema)?);
            as_task::<Regression, T>(finished(ranges, as_task(inner(schema)?)?))
        }
        Tag::Own => {
            let StoredOwn { own: state, members } = read(&state)?;
            own.model(&state, (0..members).map(|_| inner(schema)).collect::<Loaded<_>>()?)
        }
        Tag::Constant => Ok(Arc::new(read::<StoredConstant>(&state)?.restore(schema)?)),
        #[cfg(feature = "models")]
        Tag::Linear => as_task::<Regression, T>(Arc::new(read::<StoredLinear>(&state)?.restore(schema)?)),
        #[cfg(feature = "models")]
        Tag::Logistic => as_task::<Classification, T>(Arc::new(read::<StoredLogistic>(&state)?.restore(schema)?)),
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

/// `model`, if the two tasks are the same. It passes between the file's task and that of a part which serves only one.
fn as_task<From: Task, To: Task>(model: AnyPredictor<'static, From>) -> Loaded<AnyPredictor<'static, To>> {
    let same = (&model as &dyn Any).downcast_ref().cloned();
    same.ok_or_else(|| invalid("a part of it is for the other task only"))
}
