use std::path::PathBuf;
use std::sync::Arc;

/// A journal cannot be used.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message shows what its fields hold")]
pub enum JournalError {
    /// Reading or writing failed. The records already written are intact.
    #[error("cannot use the journal at {path:?}: {cause}")]
    Io { path: PathBuf, cause: Arc<std::io::Error> },
    /// The journal belongs to another run.
    #[error("the journal at {path:?} was written with other {what}; use another folder, or delete this one")]
    OtherRun { path: PathBuf, what: &'static str },
    /// The journal is in a format that this release does not read.
    #[error("the journal at {path:?} has format version {found}; this release reads version {supported}")]
    UnknownVersion { path: PathBuf, found: u64, supported: u64 },
    /// A candidate gives no version, so an edit to its code would go unnoticed.
    #[error("{model} has no version, so its stored scores could be stale; give one with `Description::with_version`")]
    NoVersion { model: String },
    /// Two candidates would share their records.
    #[error("two candidates are both described as {model}; a journal needs their names or hyperparameters to differ")]
    SameDescription { model: String },
    /// A task's index is not below the number of tasks.
    #[error("there is no task {index} among {count}; indices start at 0")]
    NoSuchTask { index: usize, count: usize },
    /// A task was run with nowhere to put its results.
    #[error("a task of a job array needs a shared folder; set one with `journal`")]
    TaskNeedsJournal,
    /// A task was run with racing or halving.
    #[error("tasks of a job array cannot race or halve, since each round needs every task's results")]
    TaskCannotDrop,
}
