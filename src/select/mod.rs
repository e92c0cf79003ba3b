//! Scoring candidates on folds, and choosing among them.

#[cfg(feature = "models")]
mod auto;
mod checks;
mod controls;
mod finish;
#[cfg(feature = "serde")]
mod job_array;
mod nested;
mod one_standard_error;
mod out_of_fold;
mod refits;
mod results;
mod run;
mod scored;
mod selection;
mod selector;
mod settings;
mod threading;
mod uncertainty;
mod winner;

pub use nested::FittedSelector;
pub use out_of_fold::OutOfFold;
pub use scored::Scored;
pub use selection::Selection;
pub use selector::{ModelSelector, cross_validate};
pub use winner::Winner;

pub use crate::evaluate::{DropReason, Dropped, Effort, Event, Failure, FoldScore, Observer, Progress};
#[cfg(feature = "serde")]
pub use crate::search::ArrayTask;
pub use crate::search::{Halving, Racing, Search, Space};

pub(crate) use results::Results;
