/// A score is undefined, or its input is not valid.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message shows what its fields hold")]
pub enum MetricError {
    /// The metric has no value on these rows.
    #[error("{metric} is undefined: {reason}")]
    Undefined { metric: String, reason: String },
    /// The metric needs more from the model than it gives.
    #[error("{metric} needs {needed}, and the model gives none")]
    MissingScores { metric: String, needed: &'static str },
    /// The metric is averaged over folds, and each fold has one row.
    #[error("{metric} is scored fold by fold, which leave-one-out does not allow; use `KFold`")]
    SingleRowFolds { metric: String },
}
