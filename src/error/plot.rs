use std::path::PathBuf;
use std::sync::Arc;

/// A plot or page cannot be made or saved.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message shows what its fields hold")]
pub enum PlotError {
    /// A curve was asked for along a column that holds categories, or only gaps.
    #[error("cannot draw a curve along {column:?}, which holds no numbers")]
    NoNumbers { column: String },
    /// The file cannot be written.
    #[error("cannot write {path:?}: {cause}")]
    Unwritable { path: PathBuf, cause: Arc<std::io::Error> },
}
