//! Which candidates to try, and how far: spaces and their points, and the strategies that the scheduler follows.

mod axes;
mod bayesian;
mod exhaustive;
mod family;
mod halving;
#[cfg(feature = "serde")]
mod job_array;
mod racing;
mod shape;
mod space;
mod subsample;

pub use family::Search;
pub use halving::Halving;
#[cfg(feature = "serde")]
pub use job_array::ArrayTask;
pub use racing::Racing;
pub use space::Space;

pub(crate) use bayesian::InBatches;
pub(crate) use exhaustive::Exhaustive;
