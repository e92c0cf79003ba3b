//! The test set, which opens once, and its report.

mod align;
mod coverage;
mod hold_out;
mod interval;
mod judgement;
mod leaks;
#[cfg(feature = "serde")]
mod ledger;
mod opened;
mod rejoin;
mod report;
mod scorable;
mod sealed;
mod structure;
mod verdict;

pub use crate::error::ledger::Opening;
pub use coverage::Coverage;
#[cfg(feature = "serde")]
pub use ledger::Ledger;
pub use report::Report;
pub use sealed::{EvaluateError, TestSet};
pub use verdict::TestVerdict;

pub(crate) use align::{align_classes, align_columns};
pub(crate) use judgement::Judgement;
pub(crate) use opened::Opened;
