/// A step of a pipeline cannot run, or its result is not valid.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message shows what its fields hold")]
pub enum PreprocessError {
    /// A step was aimed at a column of a kind that it does not work on.
    #[error("{step} does not work on column {column:?}, which is {kind}")]
    WrongKind { step: String, column: String, kind: &'static str },
    /// A step returned other than one value for each row and each column that it declares.
    #[error("{step} returned (rows, columns) = {found:?}, not {expected:?}; `Transform::columns` declares its columns")]
    WrongShape { step: String, found: (usize, usize), expected: (usize, usize) },
    /// A column has a level that the order of an `Ordinal` step lacks.
    #[error("column {column:?} has the level {level:?}, which has no place in the order given to `Ordinal`")]
    UnlistedLevel { column: String, level: String },
    /// A step of your own made NaN of a whole column.
    #[error("{step} made NaN of all of column {column:?}; if it cannot skip gaps, put `Impute` before it")]
    LostColumn { step: String, column: String },
    /// A step made an infinite value, or NaN in data that does not allow missing values.
    #[error("{step} made {value} in row {row}, column {column:?}; features must be finite")]
    NotFinite { step: String, row: usize, column: String, value: f64 },
}
