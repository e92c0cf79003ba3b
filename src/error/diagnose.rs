/// A diagnosis cannot be made as asked.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message shows what its fields hold")]
pub enum DiagnoseError {
    /// A number of points, draws or permutations is out of range.
    #[error("cannot use {count} {what}; use {least} to {most}")]
    InvalidCount { what: &'static str, count: usize, least: usize, most: usize },
    /// Every row has the same target.
    #[error("every row has the same target, so shuffling the targets changes nothing")]
    ConstantTarget,
    /// The model or the metric failed on rows that had a column shuffled.
    #[error("with column {column:?} shuffled, {cause}")]
    FailedShuffled { column: String, cause: String },
}

impl DiagnoseError {
    pub(crate) fn check_count(what: &'static str, count: usize, least: usize, most: usize) -> Result<(), Self> {
        if (least..=most).contains(&count) { Ok(()) } else { Err(Self::InvalidCount { what, count, least, most }) }
    }
}
