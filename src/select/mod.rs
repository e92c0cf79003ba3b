//! Scoring candidates on folds, and choosing among them.

mod candidate;
mod contest;
mod executor;
mod record;
mod scored;
mod selection;
mod selector;
mod study;

pub use scored::{Failure, FoldScore, OutOfFold, Scored};
pub use selection::Selection;
pub use selector::{ModelSelector, cross_validate};

pub(crate) use record::checked_score;
