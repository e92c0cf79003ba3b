//! Metrics and curves of how well scores put one class above the rest.

mod areas;
mod buckets;
mod calibration;
mod curves;
mod fold_check;
mod pairs;
mod ranked;

pub use areas::{AveragePrecision, RocAuc};
pub use calibration::{Bins, CalibrationCurve};
pub use curves::{PrecisionRecallCurve, RocCurve};
