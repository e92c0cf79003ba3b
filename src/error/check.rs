/// New rows cannot be checked against a model, or cannot be scored.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message shows what its fields hold")]
pub enum CheckError {
    /// The model was loaded from a file that an earlier release wrote.
    #[error("the model's file holds no summary of its training rows; select and save it again with this release")]
    NoSummary,
    /// A column differs in name or kind.
    #[error("column {position} is {expected} in the model, and {found} in the new rows")]
    ColumnMismatch { position: usize, expected: String, found: String },
    /// The rows came as a matrix, or from a source without the target's column.
    #[error("the new rows have no targets; give them to `check_dataset`, or in their column to `check_source`")]
    NoTargets,
    /// The model reads earlier targets, which a source alone does not give.
    #[error("the model has lags; add them to the new rows with `with_lags`, and call `check_dataset`")]
    NeedsLags,
    /// The model cannot predict a class of the new rows.
    #[error("the new rows have the class {class:?}, which the training rows did not")]
    UnknownClass { class: String },
    /// A weighted score and a plain one measure different things.
    #[error("only the {side} rows have weights, so the two scores do not compare")]
    WeightsOnOneSide { side: &'static str },
    /// The metric is not built in, or another was given.
    #[error("the expected score is by {metric:?}; give the model that metric with `with_metric`")]
    NeedsMetric { metric: String },
    /// The model's score had no interval when it was chosen.
    #[error("the model has no expected score, since its own was infinite, missed a bound or rested on too few rows")]
    NoExpectedScore,
}
