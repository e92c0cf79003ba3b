use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use crate::text::{inert, on_lines};

/// A ledger does not let the test set open. The set is handed back unopened.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message shows what its fields hold")]
pub enum LedgerError {
    /// Test rows have been opened for another selection, or as part of another test set.
    #[error(
        "the ledger {path:?} shows that these {rows} test rows are not fresh:{}\nanother look makes the score optimistic; use new rows, or `reopen` to have the look counted",
        on_lines(openings)
    )]
    AlreadyOpened { path: PathBuf, rows: usize, openings: Vec<Opening> },
    /// The file could not be read, locked or written.
    #[error("cannot use the ledger {path:?}: {cause}")]
    Io { path: PathBuf, cause: Arc<std::io::Error> },
    /// The path holds something else.
    #[error("{path:?} is not a ledger; give a path of its own")]
    NotALedger { path: PathBuf },
    /// The file is in a format that this release does not know.
    #[error("the ledger {path:?} has format {found}, and this release reads format {supported}; upgrade heldout")]
    UnknownVersion { path: PathBuf, found: u64, supported: u64 },
    /// A finished record has changed, so an opening may have been lost.
    #[error(
        "line {line} of the ledger {path:?} is damaged; restore the file, or delete the line to forget that opening"
    )]
    Damaged { path: PathBuf, line: usize },
    /// The file ends in the middle of a line, so an opening may have been lost.
    #[error(
        "line {line} of the ledger {path:?} is unfinished; restore the file if it was cut short, or delete the line if a run was killed while writing it"
    )]
    Unfinished { path: PathBuf, line: usize },
}

/// An opening in a ledger that had rows in common with a test set.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Opening {
    /// The model that was tested.
    pub winner: String,
    /// When, in UTC, such as `2025-03-01T09:30:00Z`.
    pub time: String,
    /// The number of rows that it opened.
    pub rows: usize,
    /// How many of them are in the test set at hand.
    pub shared_rows: usize,
    /// Whether `shared_rows` is estimated, because the ledger holds a sample of a large test set.
    pub is_estimate: bool,
}

impl fmt::Display for Opening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { winner, time, shared_rows, is_estimate, .. } = self;
        let about = if *is_estimate { "about " } else { "" };
        write!(f, "{about}{shared_rows} of them tested {winner:?} at {}", inert(time))
    }
}
