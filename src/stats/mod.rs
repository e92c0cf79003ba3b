//! How far scores can be trusted: intervals, paired tests and the correction for choosing.
//!
//! Most programs reach these through [`Selection`](crate::select::Selection) and [`Report`](crate::test_set::Report).

mod blocks;
mod estimate;
mod interval;
mod optimism;
mod paired;
mod panel;

pub use paired::{Comparison, corrected_t_test};

pub(crate) use blocks::Blocks;
pub(crate) use estimate::{ROUNDING, Variance, mean};
pub(crate) use interval::{LEVEL, Scoring, interval_from_variance};
pub(crate) use optimism::optimism;
pub(crate) use paired::corrected_variance;
pub(crate) use panel::{Cells, Panel};
