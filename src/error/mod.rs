//! Everything that can go wrong, as one enum per area inside [`Error`].

mod conformance;
mod csv;
mod data;
mod diagnose;
mod journal;
pub(crate) mod ledger;
mod metric;
mod model;
mod plot;
mod preprocess;
mod saving;
mod search;
mod select;
mod setting;
mod split;
mod stats;
mod test_set;

use std::fmt;
use std::sync::Arc;

pub use conformance::{Check, ConformanceError};
pub use csv::{CellProblem, CsvError};
pub use data::DataError;
pub use diagnose::DiagnoseError;
pub use journal::JournalError;
pub use ledger::LedgerError;
pub use metric::MetricError;
pub use model::ModelError;
pub use plot::PlotError;
pub use preprocess::PreprocessError;
pub use saving::{LoadError, LoadProblem, SaveError};
pub use search::SearchError;
pub use select::SelectError;
pub use setting::OutOfRange;
pub use split::{Flaw, SplitError};
pub use stats::StatsError;
pub use test_set::TestSetError;

/// The result of a fallible call in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Any failure, with its cause.
///
/// `Debug` prints the message, so that `fn main() -> heldout::Result<()>` ends readably.
#[derive(Clone, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The rows or columns are not valid.
    #[error(transparent)]
    Data(#[from] DataError),
    /// A CSV file or a named record cannot be read.
    #[error(transparent)]
    Csv(#[from] CsvError),
    /// A setting is outside its range.
    #[error(transparent)]
    OutOfRange(#[from] OutOfRange),
    /// The rows cannot be split as asked.
    #[error(transparent)]
    Split(#[from] SplitError),
    /// A score is undefined, or its input is not valid.
    #[error(transparent)]
    Metric(#[from] MetricError),
    /// A model could not fit or predict.
    #[error(transparent)]
    Model(#[from] ModelError),
    /// A step of a pipeline failed.
    #[error(transparent)]
    Preprocess(#[from] PreprocessError),
    /// No model could be chosen.
    #[error(transparent)]
    Select(#[from] SelectError),
    /// A search cannot be set up, or was cancelled too early.
    #[error(transparent)]
    Search(#[from] SearchError),
    /// A journal cannot be used.
    #[error(transparent)]
    Journal(#[from] JournalError),
    /// A diagnosis cannot be made as asked.
    #[error(transparent)]
    Diagnose(#[from] DiagnoseError),
    /// The test set does not suit the selection.
    #[error(transparent)]
    TestSet(#[from] TestSetError),
    /// The uncertainty of a score cannot be estimated.
    #[error(transparent)]
    Stats(#[from] StatsError),
    /// A ledger does not let the test set open.
    #[error(transparent)]
    Ledger(#[from] LedgerError),
    /// A model, metric or cross-validator failed a conformance check.
    #[error(transparent)]
    Conformance(#[from] ConformanceError),
    /// A model cannot be saved.
    #[error(transparent)]
    Save(#[from] SaveError),
    /// A saved model cannot be loaded.
    #[error(transparent)]
    Load(#[from] LoadError),
    /// A plot or page cannot be made or saved.
    #[error(transparent)]
    Plot(#[from] PlotError),
    /// An error from your own code. `downcast_ref` gets its type back.
    #[error(transparent)]
    Custom(Arc<dyn std::error::Error + Send + Sync>),
}

impl Error {
    /// Wraps your own error, or a message.
    ///
    /// ```
    /// let parsed = "x".parse::<f64>().map_err(heldout::Error::custom);
    /// assert_eq!(parsed.unwrap_err().to_string(), "invalid float literal");
    /// ```
    pub fn custom(error: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::Custom(error.into().into())
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Runs a user's code, turning a panic into an error.
pub(crate) fn catch_panic<R>(work: impl FnOnce() -> Result<R>) -> Result<R> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let message = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message").to_owned();
        Err(ModelError::Panicked { message }.into())
    })
}
