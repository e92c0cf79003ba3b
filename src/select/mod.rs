//! Scoring candidates on folds, and choosing among them.

mod choose;
mod comparison;
mod controls;
mod nested;
mod rankable;
mod results;
mod rules;
mod scored;
mod selection;
mod selector;
mod settings;
mod threading;

pub use nested::FittedSelector;
pub use scored::{OutOfFold, Scored};
pub use selection::Selection;
pub use selector::{ModelSelector, cross_validate};

pub use crate::evaluate::{DropReason, Dropped, Effort, Event, Failure, FoldScore, Observer, Progress};
#[cfg(feature = "serde")]
pub use crate::search::ArrayTask;
pub use crate::search::{Halving, Racing, Search, Space};

pub(crate) use results::Results;
