//! Choose a model, and know honestly how good it is.

#![cfg_attr(docsrs, feature(doc_cfg))]

pub mod conformance;
pub mod data;
pub mod diagnose;
pub mod error;
pub mod guide;
pub mod metric;
pub mod model;
mod numeric;
pub mod prelude;
mod random;
mod report;
pub mod select;
mod simd;
pub mod split;
pub mod stats;
#[cfg(feature = "serde")]
mod store;
pub mod test_set;
mod text;

pub use error::{Error, Result};
pub use ndarray;
#[cfg(feature = "plot")]
pub use report::plot;
#[cfg(feature = "indicatif")]
pub use report::progress_bar::ProgressBar;
