//! Everything that can go wrong, as one enum per area inside [`Error`].

mod check;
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

use crate::text::inert;

pub use check::CheckError;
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
/// The message spells out control characters, such as those in a class's name, so it is safe to print or log.
/// `Debug` prints it too, so that `fn main() -> heldout::Result<()>` ends readably.
#[derive(Clone)]
#[non_exhaustive]
pub enum Error {
    /// The rows or columns are not valid.
    Data(DataError),
    /// A CSV file or a named record cannot be read.
    Csv(CsvError),
    /// A setting is outside its range.
    OutOfRange(OutOfRange),
    /// The rows cannot be split as asked.
    Split(SplitError),
    /// A score is undefined, or its input is not valid.
    Metric(MetricError),
    /// A model could not fit or predict.
    Model(ModelError),
    /// A step of a pipeline failed.
    Preprocess(PreprocessError),
    /// No model could be chosen.
    Select(SelectError),
    /// A search cannot be set up, or was cancelled too early.
    Search(SearchError),
    /// A journal cannot be used.
    Journal(JournalError),
    /// A diagnosis cannot be made as asked.
    Diagnose(DiagnoseError),
    /// The test set does not suit the selection.
    TestSet(TestSetError),
    /// The uncertainty of a score cannot be estimated.
    Stats(StatsError),
    /// A ledger does not let the test set open.
    Ledger(LedgerError),
    /// A model, metric or cross-validator failed a conformance check.
    Conformance(ConformanceError),
    /// A model cannot be saved.
    Save(SaveError),
    /// A saved model cannot be loaded.
    Load(LoadError),
    /// New rows cannot be checked against a model.
    Check(CheckError),
    /// A plot or page cannot be made or saved.
    Plot(PlotError),
    /// An error from your own code. `downcast_ref` gets its type back.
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

macro_rules! areas {
    ($($variant:ident($area:ty)),* $(,)?) => {
        $(impl From<$area> for Error {
            fn from(error: $area) -> Self {
                Self::$variant(error)
            }
        })*

        impl Error {
            fn area(&self) -> &dyn std::error::Error {
                match self {
                    $(Self::$variant(error) => error,)*
                    Self::Custom(error) => error,
                }
            }
        }
    };
}

areas! {
    Data(DataError), Csv(CsvError), OutOfRange(OutOfRange), Split(SplitError),
    Metric(MetricError), Model(ModelError), Preprocess(PreprocessError), Select(SelectError),
    Search(SearchError), Journal(JournalError), Diagnose(DiagnoseError), TestSet(TestSetError),
    Stats(StatsError), Ledger(LedgerError), Conformance(ConformanceError), Save(SaveError),
    Load(LoadError), Check(CheckError), Plot(PlotError),
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.area().source()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            // These two break lines on purpose, through `on_lines`, which makes each line inert.
            Self::Select(SelectError::AllFailed { .. }) | Self::Ledger(LedgerError::AlreadyOpened { .. }) => {
                write!(f, "{}", self.area())
            }
            _ => f.write_str(&inert(self.area())),
        }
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
