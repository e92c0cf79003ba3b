/// The test set does not suit the selection.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message shows what its fields hold")]
pub enum TestSetError {
    /// The selection was made on data that holds test rows.
    #[error(
        "the selection has seen {seen} of the {rows} test rows; select on the development rows that `hold_out` returned"
    )]
    AlreadySeen { seen: usize, rows: usize },
    /// The test rows have another number of columns.
    #[error("the selection was made on {expected} columns, and the test set has {found}")]
    ColumnCount { expected: usize, found: usize },
    /// A column differs in name or kind.
    #[error("column {position} is {expected} in the selection, and {found} in the test set")]
    ColumnMismatch { position: usize, expected: String, found: String },
    /// The test set has a class that the selection does not know.
    #[error("the test set has the class {class:?}, which the selection's data does not")]
    UnknownClass { class: String },
    /// Only one of the two sides has weights.
    #[error("only the {side} rows have weights; give weights to both or neither")]
    WeightsOnOneSide { side: &'static str },
    /// The test set allows missing values, and the selection's data did not.
    #[error("the test set has missing values, and the selection's data allows none")]
    MissingValues,
}
