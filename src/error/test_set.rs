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
    /// The winner is that of another selection, which was made on data that holds test rows.
    #[error(
        "the winner was first chosen on {seen} of the {rows} test rows; hold out the same test set for both selections"
    )]
    SeenByEarlierSelection { seen: usize, rows: usize },
    /// Groups that must be unseen have rows on both sides.
    #[error(
        "{shared} of the test set's {groups} groups are also among the development rows, by their ids; keep each group on one side, or declare times and `Unseen::Times` if the model is for known groups"
    )]
    SharedGroups { shared: usize, groups: usize },
    /// The data keeps twins together, and some are on both sides.
    #[error(
        "{twins} of the {rows} test rows repeat a development row, and such twins are declared one group; call `keeping_twins_together` before the test rows are held out"
    )]
    SharedTwins { twins: usize, rows: usize },
    /// Some test rows are not after every development row.
    #[error(
        "{early} of the {rows} test rows are not later than the last development time, {last}; select on earlier rows only"
    )]
    NotLater { early: usize, rows: usize, last: i64 },
    /// The folds left a gap in time before their validation rows, and the test rows come sooner than that.
    #[error(
        "the folds leave a gap of {gap} in time, and the test rows do not; hold them out with `Holdout::gap({gap})`, or use `run`"
    )]
    NoGap { gap: u64 },
    /// Only one of the two sides has groups, or times, so nothing shows that the sides are apart.
    #[error("only the {side} rows have {what}; declare {what} before holding out the test rows, or on both datasets")]
    DeclaredOnOneSide { what: &'static str, side: &'static str },
    /// One side's groups or times were replaced after the cut, so the cut did not obey them.
    #[error("{what} were declared again on one side after the test rows were held out; declare them before")]
    DeclaredAfterCut { what: &'static str },
    /// The test targets leave the ranking metric undefined or infinite, whatever the winner predicts.
    #[error(
        "{metric} cannot score this test set, which stays sealed: {reason}; select by another metric, or use other test rows"
    )]
    Unscorable { metric: String, reason: String },
    /// The test rows have another number of columns.
    #[error("the selection was made on {expected} columns, and the test set has {found}")]
    ColumnCount { expected: usize, found: usize },
    /// A column differs in name or kind.
    #[error("column {position} is {expected} in the selection, and {found} in the test set")]
    ColumnMismatch { position: usize, expected: String, found: String },
    /// The two sides were read or declared by other rules, and the test set's cells cannot be read again.
    #[error(
        "the test rows were read with other {what} than the development rows; read and declare both alike, as `read_like` does"
    )]
    ReadDifferently { what: &'static str },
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
