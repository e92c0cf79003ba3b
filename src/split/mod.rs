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
mod cut;
mod folds;
mod group_holdout;
mod groups;
mod hash_holdout;
mod holdout;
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

use crate::data::Structure;
use crate::error::{Error, Result, SplitError};

const DEFAULT_FOLDS: usize = 5;

/// Folds, groups and their sizes are numbered in 32 bits.
const MOST_ROWS: usize = u32::MAX as usize;

/// No scheme is repeated more often than this.
const MOST_REPEATS: usize = 1_000_000;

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

fn check_repeats(repeats: usize, most: usize) -> Result<(), SplitError> {
    if (1..=most).contains(&repeats) { Ok(()) } else { Err(SplitError::InvalidRepeats { repeats, most }) }
}

fn check_fraction(fraction: f64) -> Result<(), SplitError> {
    if fraction > 0.0 && fraction < 1.0 { Ok(()) } else { Err(SplitError::InvalidFraction { fraction }) }
}

fn check_size(rows: usize) -> Result<(), SplitError> {
    if rows <= MOST_ROWS { Ok(()) } else { Err(SplitError::TooManyRows { rows, limit: MOST_ROWS }) }
}

fn check_splittable(available: usize, units: &'static str) -> Result<(), SplitError> {
    check_size(available)?;
    if available >= 2 { Ok(()) } else { Err(SplitError::TooFewToSplit { available, units }) }
}

/// Refuses timed rows, for a `scheme` that mixes past and future.
fn refuse_times(rows: &Structure, scheme: &'static str, instead: &'static str) -> Result<(), SplitError> {
    rows.binding_times().map_or(Ok(()), |_| Err(SplitError::WouldIgnore { scheme, what: "times", instead }))
}

/// "1 fold", "2 folds".
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
