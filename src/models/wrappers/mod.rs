//! Models around other models. They change the features, the fitting or the decision, never the scoring.

mod blend;
mod chosen;
mod class_weighted;
mod forward;
mod log_target;
mod mean_factor;
mod pipeline;
mod resampled;
#[cfg(feature = "serde")]
mod stored;
mod threshold;
mod thresholds;
mod unweighted;

pub use class_weighted::ClassWeighted;
pub use log_target::{FittedLogTarget, LogTarget};
pub use pipeline::{FittedPipeline, Pipeline};
pub use resampled::Resampled;
#[cfg(feature = "serde")]
pub(crate) use stored::{StoredBlend, StoredLogTarget, StoredThreshold};
pub use threshold::{FittedThreshold, Threshold};
pub use thresholds::Thresholds;
pub use unweighted::Unweighted;

pub(crate) use blend::{BlendWeights, FittedBlend, can_be_averaged, weighted_mean};
pub(crate) use chosen::Chosen;
pub(crate) use log_target::Exponential;
pub(crate) use threshold::{Rule, mark as mark_threshold, threshold_of};
pub(crate) use thresholds::usual_thresholds;
