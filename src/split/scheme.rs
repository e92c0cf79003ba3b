//! What a way of cutting rows must do.

use super::{Folds, Split};
use crate::data::Structure;
use crate::error::Result;

/// One cut of the rows in two.
///
/// ```
/// use heldout::{prelude::*, split::Split};
///
/// struct LastRows(usize);
///
/// impl Splitter for LastRows {
///     fn split(&self, rows: &Structure) -> heldout::Result<Split> {
///         let first = rows.len().saturating_sub(self.0);
///         Ok(Split::new(0..first, first..rows.len()))
///     }
/// }
///
/// assert_eq!(LastRows(2).split(&Structure::rows(5))?.held_out.to_vec(), [3, 4]);
/// # Ok::<(), heldout::Error>(())
/// ```
pub trait Splitter {
    /// Chooses the rows to keep and the rows to hold out.
    ///
    /// # Errors
    /// If the rows cannot be cut this way, or the cut would ignore their structure.
    fn split(&self, rows: &Structure) -> Result<Split>;
}

/// A sequence of folds, each with training and validation rows.
///
/// A selector [verifies](Folds::verify) every scheme's folds. It refuses an empty side, a row that is out of range, on
/// both sides or validated twice in a fold, a divided group, and training rows that are not earlier than those judged.
///
/// ```
/// use heldout::{prelude::*, split::{Fold, Folds}};
///
/// /// Validates on consecutive blocks of rows.
/// struct Blocks(usize);
///
/// impl CrossValidator for Blocks {
///     fn folds(&self, rows: &Structure) -> heldout::Result<Folds> {
///         let (blocks, rows) = (self.0, rows.len());
///         Ok(Folds::from_fn(blocks, move |block| {
///             let (start, end) = (block * rows / blocks, (block + 1) * rows / blocks);
///             Fold { training: (0..start).chain(end..rows).collect(), validation: (start..end).into() }
///         }))
///     }
/// }
///
/// assert_eq!(Blocks(3).folds(&Structure::rows(9))?.len(), 3);
/// # Ok::<(), heldout::Error>(())
/// ```
pub trait CrossValidator {
    /// Lays out the folds.
    ///
    /// # Errors
    /// If the rows cannot be divided this way, or the folds would ignore their structure.
    fn folds(&self, rows: &Structure) -> Result<Folds>;

    /// The time left unused before each validation set. A selector's `run` leaves it before the test set too.
    fn time_gap(&self) -> u64 {
        0
    }
}

impl Splitter for Split {
    fn split(&self, rows: &Structure) -> Result<Split> {
        self.verify(rows).map(|()| self.clone())
    }
}

/// Folds that are already laid out serve as a scheme for the rows that they were made for.
impl CrossValidator for Folds {
    fn folds(&self, rows: &Structure) -> Result<Folds> {
        self.verify(rows).map(|()| self.clone())
    }
}
