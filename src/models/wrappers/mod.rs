//! Models around other models. They change the features, the fitting or the decision, never the scoring.

mod blend;
mod chosen;
mod class_weighted;
mod forward;
mod pipeline;
mod resampled;
#[cfg(feature = "serde")]
mod stored;
mod threshold;
mod thresholds;
mod unweighted;

pub use class_weighted::ClassWeighted;
pub use pipeline::{FittedPipeline, Pipeline};
pub use resampled::Resampled;
#[cfg(feature = "serde")]
pub(crate) use stored::{StoredBlend, StoredThreshold};
pub use threshold::{FittedThreshold, Threshold};
pub use thresholds::Thresholds;
pub use unweighted::Unweighted;

pub(crate) use blend::{BlendWeights, FittedBlend, can_be_averaged, weighted_mean};
pub(crate) use chosen::Chosen;
pub(crate) use threshold::threshold_of;
