//! Scoring candidates on folds, and choosing among them.

mod candidate;
mod comparison;
mod constant;
mod contest;
mod controls;
mod dropped;
mod entrant;
mod executor;
mod halving;
#[cfg(feature = "serde")]
mod journal;
mod monitor;
mod observer;
mod racing;
mod record;
mod rescore;
mod round;
mod rules;
mod scored;
mod search;
mod selection;
mod selector;
mod study;
mod subsample;
mod threading;
mod tournament;
mod uncertainty;

pub use dropped::{DropReason, Dropped};
pub use halving::{Effort, Halving};
#[cfg(feature = "serde")]
pub use journal::ArrayTask;
pub use observer::{Event, Observer, Progress};
pub use racing::Racing;
pub use scored::{Failure, FoldScore, OutOfFold, Scored};
pub use search::{Search, Space};
pub use selection::Selection;
pub use selector::{ModelSelector, cross_validate};

pub(crate) use record::checked_score;
pub(crate) use uncertainty::Uncertainty;
