//! The test set, which opens once, and its report.

mod align;
mod hold_out;
mod report;
mod sealed;

pub use report::Report;
pub use sealed::{EvaluateError, TestSet};
