//! Wrappers for rare classes. They change fitting or the decision, never the scoring.

mod class_weighted;
mod resampled;
#[cfg(feature = "serde")]
mod stored;
mod threshold;
mod thresholds;

pub use class_weighted::ClassWeighted;
pub use resampled::Resampled;
#[cfg(feature = "serde")]
pub(super) use stored::StoredThreshold;
pub use threshold::{FittedThreshold, Threshold};
pub use thresholds::Thresholds;
