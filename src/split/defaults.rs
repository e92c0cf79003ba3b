//! The schemes of a selector that is given none.

use super::{CrossValidator, Folds, Holdout, KFold, TimeWindows};
use crate::data::Structure;
use crate::error::{Error, Result, SplitError};

const DEFAULT_FOLDS: usize = 5;

/// The folds of a selector that is given no cross-validator.
pub(crate) fn default_folds(rows: &Structure) -> Result<Folds> {
    let folds = match rows.binding_times() {
        Some(_) => TimeWindows::expanding(DEFAULT_FOLDS).folds(rows),
        None => KFold::new(DEFAULT_FOLDS).folds(rows),
    };
    folds.map_err(|error| match error {
        Error::Split(SplitError::TooManyFolds { folds, available, units }) => {
            SplitError::TooFewForDefault { folds, needed: folds, available, units }.into()
        }
        Error::Split(SplitError::TooManyWindows { folds, times }) => {
            SplitError::TooFewForDefault { folds, needed: folds + 1, available: times, units: "distinct times" }.into()
        }
        other => other,
    })
}

/// The test split of a selector that is given no splitter.
pub(crate) fn default_splitter() -> Holdout {
    Holdout::fraction(0.2)
}
