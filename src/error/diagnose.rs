/// A diagnosis cannot be made as asked.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message shows what its fields hold")]
pub enum DiagnoseError {
    /// Every row has the same target.
    #[error("every row has the same target, so shuffling the targets changes nothing")]
    ConstantTarget,
    /// The model or the metric failed on rows that had a column shuffled.
    #[error("with column {column:?} shuffled, {cause}")]
    FailedShuffled { column: String, cause: String },
}
