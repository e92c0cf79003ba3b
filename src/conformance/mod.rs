//! Checks that your own model, family, metric or cross-validator keeps the rules that a selector relies on.
//!
//! Call them from your tests, on a small dataset that suits what you check. Each stops at the first [`Check`] that
//! fails. Passing them does not show that a model is any good.
//!
//! ```
//! use heldout::conformance::{check_cross_validator, check_metric, check_model};
//! use heldout::{ndarray::Array2, prelude::*};
//!
//! let x = Array2::from_shape_fn((30, 1), |(row, _)| row as f64);
//! let data = Dataset::regression(&x, x.column(0).sqrt())?;
//! check_model(Constant, &data)?;
//! check_metric(MeanSquaredError, &data)?;
//! check_cross_validator(KFold::new(5), data.structure())?;
//! # Ok::<(), heldout::Error>(())
//! ```

mod cross_validator;
mod metric;
mod model;
#[cfg(feature = "serde")]
mod saving;

pub use cross_validator::check_cross_validator;
pub use metric::check_metric;
pub use model::{check_family, check_model};
#[cfg(feature = "serde")]
pub use saving::check_saving;

use crate::error::{Check, ConformanceError, Error, ModelError, Result, catch_panic};

/// The fewest rows that the checks can divide into the parts that they compare.
const LEAST_ROWS: usize = 12;

fn check_size(rows: usize) -> Result<()> {
    match rows {
        LEAST_ROWS.. => Ok(()),
        found => {
            Err(ModelError::TooFewRows { model: "a conformance check".to_owned(), needed: LEAST_ROWS, found }.into())
        }
    }
}

/// Runs one check of `subject`. Any error or panic fails it.
fn run<R>(subject: &str, check: Check, work: impl FnOnce() -> Result<R>) -> Result<R> {
    let failed = |cause: Error| ConformanceError { subject: subject.to_owned(), check, detail: cause.to_string() };
    Ok(catch_panic(work).map_err(failed)?)
}

fn ensure(holds: bool, otherwise: impl FnOnce() -> String) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::custom(otherwise())) }
}

/// The result of `work`, or `None` if it refuses with an error, as it may. A panic is no refusal.
fn unless_refused<R>(work: impl FnOnce() -> Result<R>) -> Result<Option<R>> {
    catch_panic(|| Ok(work().ok()))
}
