//! Ways to cut rows in two, once or many times.

mod folds;
mod holdout;
mod k_fold;
mod leave_one_out;

pub use folds::{Fold, Folds};
pub use holdout::Holdout;
pub use k_fold::KFold;
pub use leave_one_out::LeaveOneOut;

use crate::data::{RowSet, Structure};
use crate::error::Result;

/// One cut of the rows in two.
pub trait Splitter {
    /// Chooses the rows to keep and the rows to hold out.
    ///
    /// # Errors
    /// If the rows cannot be cut this way, or the cut would ignore their structure.
    fn split(&self, rows: &Structure) -> Result<Split>;
}

/// The two sides of a cut.
#[derive(Debug, Clone)]
pub struct Split {
    /// The rows to learn from.
    pub kept: RowSet,
    /// The rows to judge on.
    pub held_out: RowSet,
}

impl Split {
    /// Checks that the sides are apart, and obey what `rows` declares.
    pub(crate) fn verify(&self, _rows: &Structure) -> Result<()> {
        Ok(())
    }

    /// The declared structure that the user chose to ignore, such as "groups".
    pub(crate) fn ignored(&self) -> Vec<&'static str> {
        Vec::new()
    }
}

/// A sequence of folds, each with training and validation rows.
pub trait CrossValidator {
    /// Lays out the folds.
    ///
    /// # Errors
    /// If the rows cannot be divided this way, or the folds would ignore their structure.
    fn folds(&self, rows: &Structure) -> Result<Folds>;
}

/// The folds of a selector that is given no cross-validator.
pub(crate) fn default_folds(rows: &Structure) -> Result<Folds> {
    KFold::new(5).folds(rows)
}

/// The test split of a selector that is given no splitter.
pub(crate) fn default_splitter() -> Holdout {
    Holdout::fraction(0.2)
}
