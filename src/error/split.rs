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
    /// The number of rows to hold out leaves a side empty.
    #[error("cannot hold out {count} of {rows} rows; hold out at least 1 and keep at least 1")]
    InvalidCount { count: usize, rows: usize },
    /// There are not two things to put on the two sides.
    #[error("a split needs at least 2 {units}, and the data has {available}")]
    TooFewToSplit { available: usize, units: &'static str },
    /// There are more rows than a scheme can number.
    #[error("cannot split {rows} rows; the limit is {limit}")]
    TooManyRows { rows: usize, limit: usize },
    /// The data is too small for the folds that a selector uses by default.
    #[error(
        "the default of {folds} folds needs at least {needed} {units}, and there are {available}; set fewer folds with `cross_validator`"
    )]
    TooFewForDefault { folds: usize, needed: usize, available: usize, units: &'static str },
    /// There are too few distinct times for the windows.
    #[error("cannot make {folds} time windows from {times} distinct times; use at most {}", times - 1)]
    TooManyWindows { folds: usize, times: usize },
    /// The number of repeats is 0, or beyond the limit.
    #[error("cannot repeat a scheme {repeats} times on these rows; use 1 to {most}")]
    InvalidRepeats { repeats: usize, most: usize },
    /// The number of quantile bins does not suit the rows.
    #[error("cannot stratify {rows} rows by {bins} quantile bins; use at least 2, and no more than there are rows")]
    InvalidBins { bins: usize, rows: usize },
    /// A window has no length.
    #[error("the {what} of the time windows is 0; use at least 1 unit of time")]
    EmptySpan { what: &'static str },
    /// Something needs structure that the data does not declare.
    #[error("{user} needs {what}; declare them first with `with_{what}`")]
    Undeclared { user: &'static str, what: &'static str },
    /// The scheme would disregard groups or times that the data declares.
    #[error("`{scheme}` would ignore the data's {what}; use `{instead}`, or wrap it in `Ignoring::{what}`")]
    WouldIgnore { scheme: &'static str, what: &'static str, instead: &'static str },
    /// The scheme follows time, and the data declares that only new groups matter.
    #[error("{user} follows time, but the data generalises to `Unseen::Groups` only; change either")]
    TimesDoNotBind { user: &'static str },
    /// A holdout that is cut by time has only one outcome.
    #[error("a `Holdout` with a gap or a first time cannot be repeated; use `TimeWindows`")]
    CannotRepeatInTime,
    /// A stratified bootstrap would draw every row every time.
    #[error("every class has one row, so no bootstrap draw leaves a row out; use `Ignoring::classes`")]
    NothingOutOfBag,
    /// A fold or a split breaks a rule.
    #[error("{} {flaw}", fold.map_or("the split".to_owned(), |fold| format!("fold {fold}")))]
    Flawed { fold: Option<usize>, flaw: Flaw },
}

/// What is wrong with the two sides of a fold or a split.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message shows what its fields hold")]
pub enum Flaw {
    /// A side has no rows.
    #[error("has no {side} rows")]
    Empty { side: &'static str },
    /// A position lies beyond the data.
    #[error("lists row {row}, but there are only {rows} rows")]
    OutOfRange { row: usize, rows: usize },
    /// A row is both learnt from and judged on.
    #[error("has row {row} on both sides")]
    Overlap { row: usize },
    /// A row is listed twice where copies are not allowed.
    #[error("lists row {row} twice")]
    Repeated { row: usize },
    /// A row is on neither side.
    #[error("has row {row} on neither side")]
    Dropped { row: usize },
    /// A group has rows on both sides.
    #[error("has the group of row {row} on both sides; keep groups whole, or wrap the scheme in `Ignoring::groups`")]
    GroupStraddles { row: usize },
    /// A row that is learnt from is not earlier than one that is judged on.
    #[error(
        "learns from time {learnt} and judges on time {judged}; train on earlier rows only, or wrap the scheme in `Ignoring::times`"
    )]
    NotEarlier { learnt: i64, judged: i64 },
}

impl Flaw {
    /// This flaw as an error in `fold`, or in a single split.
    pub(crate) fn at(self, fold: Option<usize>) -> crate::Error {
        SplitError::Flawed { fold, flaw: self }.into()
    }
}
