//! Ways to cut rows in two, once or many times.
//!
//! Every scheme obeys what the data declares: it keeps class shares, keeps groups whole and trains on the past.
//! One that cannot refuses, unless it is wrapped in [`Ignoring`]. Schemes need no dataset, only a [`Structure`]:
//!
//! ```
//! use heldout::{data::Structure, prelude::*};
//!
//! let speakers = ["ann", "ann", "bo", "bo", "cy", "cy"];
//! let recordings = Structure::rows(6).with_groups(speakers)?;
//! for fold in KFold::new(3).folds(&recordings)?.iter() {
//!     let validation: Vec<usize> = fold.validation.to_vec();
//!     assert_eq!(speakers[validation[0]], speakers[validation[1]]);
//! }
//! # Ok::<(), heldout::Error>(())
//! ```

mod bootstrap;
mod checks;
mod cut;
mod defaults;
mod folds;
mod group_holdout;
mod groups;
mod hash_holdout;
mod holdout;
mod ignored;
mod ignoring;
mod inner;
mod k_fold;
mod leave_one_out;
mod predefined;
mod repeated_holdout;
mod strata;
mod summary;
mod time_windows;
mod timeline;
mod verify;

pub use bootstrap::Bootstrap;
pub use cut::Split;
pub use folds::{Fold, Folds};
pub use hash_holdout::HashHoldout;
pub use holdout::Holdout;
pub use ignoring::Ignoring;
pub use k_fold::KFold;
pub use leave_one_out::{LeaveOneGroupOut, LeaveOneOut};
pub use predefined::Predefined;
pub use repeated_holdout::RepeatedHoldout;
pub use summary::{FoldSummary, FoldsSummary};
pub use time_windows::TimeWindows;

pub(crate) use defaults::{default_folds, default_splitter};

use crate::data::Structure;
use crate::error::Result;

/// One cut of the rows in two.
///
/// ```
/// use heldout::{data::Structure, prelude::*, split::Split};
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
/// ```
/// use heldout::{data::Structure, prelude::*, split::{Fold, Folds}};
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
