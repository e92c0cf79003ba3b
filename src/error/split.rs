/// The rows cannot be split as asked.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message shows what its fields hold")]
pub enum SplitError {
    /// The share to hold out is not strictly between 0 and 1.
    #[error("cannot hold out a fraction of {fraction}; use a value between 0 and 1")]
    InvalidFraction { fraction: f64 },
    /// There are more folds than things to put in them.
    #[error("cannot make {folds} folds from {available} {units}; use at most {available}")]
    TooManyFolds { folds: usize, available: usize, units: &'static str },
    /// There are fewer folds than the scheme needs.
    #[error("cannot cross-validate with {folds} folds; use at least {least}")]
    TooFewFolds { folds: usize, least: usize },
    /// One side of a fold has no rows.
    #[error("fold {fold} has no {side} rows")]
    EmptySide { fold: usize, side: &'static str },
}
