//! Which candidates to try, and how far: spaces and their points, and the strategies that the scheduler follows.

#[cfg(feature = "serde")]
mod array;
mod axes;
mod exhaustive;
mod halving;
mod points;
mod racing;
mod shape;
mod space;
mod subsample;

#[cfg(feature = "serde")]
pub use array::ArrayTask;
pub use halving::Halving;
pub use points::Search;
pub use racing::Racing;
pub use space::Space;

pub(crate) use exhaustive::Exhaustive;
