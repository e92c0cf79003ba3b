//! How far scores can be trusted: intervals, paired tests and the correction for choosing.
//!
//! Most programs reach these through [`Selection`](crate::select::Selection) and [`Report`](crate::test_set::Report).

mod blocks;
mod doubt;
mod estimate;
mod interval;
mod optimism;
mod paired;
mod panel;
mod rare_class;
mod reach;
mod reference;
mod shift;
mod shuffles;
mod unpaired;

pub use doubt::Doubt;
pub use paired::{Comparison, corrected_t_test};

pub(crate) use blocks::{Blocks, stretches};
pub(crate) use doubt::{allowance_for_skew, skewness};
pub(crate) use estimate::{ROUNDING, Variance, effective_groups, mean, normal_critical};
pub(crate) use interval::{LEVEL, Scoring, interval_from_variance};
pub(crate) use optimism::optimism;
pub(crate) use paired::corrected_variance;
pub(crate) use panel::{Cells, Panel};
pub(crate) use reach::Reach;
pub(crate) use reference::{Trained, distance_between, group_size, summarise};
pub(crate) use shift::{LEAST_EXPECTED, LEAST_SHIFT, SHIFT_SIGNIFICANCE, chi_squared, kolmogorov_tail, rank_sum};
pub(crate) use shuffles::Shuffles;
pub(crate) use unpaired::Measured;
