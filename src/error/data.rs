/// The rows or columns are not valid. Rows are counted from 0.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message shows what its fields hold")]
pub enum DataError {
    /// There are no rows.
    #[error("the data has no rows")]
    NoRows,
    /// Two inputs that describe the same rows or columns differ in length.
    #[error("got {found} {what} for {expected} {per}; give one for each")]
    LengthMismatch { what: &'static str, found: usize, per: &'static str, expected: usize },
    /// There are so many more values than rows that they were not read to the end.
    #[error("got far more {what} than the {rows} rows; give one for each")]
    FarTooMany { what: &'static str, rows: usize },
    /// An iterator is endless, or longer than the limit. Rows that come in a collection have no such limit.
    #[error("got more than the limit of {limit} {what}; give an iterator that ends sooner")]
    TooLong { what: &'static str, limit: usize },
    /// A feature is infinite.
    #[error("row {row}, column {column:?} is {value}; features must be finite")]
    InfiniteFeature { row: usize, column: String, value: f64 },
    /// A feature is NaN in data that does not allow missing values.
    #[error(
        "row {row}, column {column:?} is NaN; for missing values, wrap the features in `AllowMissing` and impute them in a `Pipeline`"
    )]
    MissingNotAllowed { row: usize, column: String },
    /// A missing value reached a model.
    #[error("row {row}, column {column:?} is missing; put the model in a `Pipeline` with an `Impute` step")]
    MissingNotImputed { row: usize, column: String },
    /// A categorical column reached a model that needs numbers.
    #[error("column {column:?} is categorical; put the model in a `Pipeline` with a `OneHot` step")]
    CategoryNotEncoded { column: String },
    /// A categorical column holds something other than the position of a level.
    #[error(
        "row {row}, column {column:?} is {value}; a column of {levels} levels holds whole numbers from 0, below {levels}"
    )]
    InvalidLevel { row: usize, column: String, value: f64, levels: usize },
    /// A target is NaN or infinite.
    #[error("the target of row {row} is {value}; targets must be finite")]
    InvalidTarget { row: usize, value: f64 },
    /// A weight is negative, NaN or infinite.
    #[error("the weight of row {row} is {value}; weights must be finite and not negative")]
    InvalidWeight { row: usize, value: f64 },
    /// The weights do not add up to a positive, finite number.
    #[error("the weights add up to {total}; their sum must be positive and finite")]
    InvalidTotalWeight { total: f64 },
    /// Two columns, or two levels of one column, have the same name.
    #[error("the name {name:?} is given twice; names must differ")]
    DuplicateName { name: String },
    /// No column has this name.
    #[error("there is no column {name:?}; the columns are {known}")]
    UnknownColumn { name: String, known: String },
    /// A row position lies beyond the data.
    #[error("there is no row {row} among {rows} rows")]
    NoSuchRow { row: usize, rows: usize },
    /// Rows to predict have another number of columns than the training rows.
    #[error("the model was fitted on {expected} columns, but the rows to predict have {found}")]
    WrongColumnCount { expected: usize, found: usize },
    /// A model asked for the ids of rows that belong to no dataset.
    #[error("this model reads row ids, and rows given as a matrix have none; use `predict_ids`")]
    NoRowIds,
    /// A model asked for the features of rows that were given as ids.
    #[error("this model reads features, and rows given as ids have none; use `predict`")]
    OnlyRowIds,
    /// A lag would read a target that is not yet known when the forecast is made.
    #[error("a lag of {lag} is not yet known at a horizon of {horizon}; use lags of {horizon} or more")]
    LagWithinHorizon { lag: u64, horizon: u64 },
    /// A row to forecast is too long after the history.
    #[error(
        "row {row} is {ahead} units of time after the history ends, and the horizon is {horizon}; give a later history, or fit with a longer horizon"
    )]
    BeyondHorizon { row: usize, ahead: u64, horizon: u64 },
    /// The rows or the history lack what lags are made from.
    #[error("cannot make the lags: {reason}")]
    CannotLag { reason: &'static str },
    /// Something that lags rest on was declared after them.
    #[error("cannot declare {what} on data that has lags; call `with_lags` once, after the groups and times")]
    AfterLags { what: &'static str },
    /// A date was given for data whose times are plain numbers.
    #[error("the data's times were not read from dates, so a date has no place among them; give the time as a number")]
    NoCalendar,
    /// A text does not name exactly one date.
    #[error("{text:?} is no date, or could be more than one; write it as 2024-03-31 or 2024-03-31 18:00")]
    NotADate { text: String },
}

impl DataError {
    /// How many values to read for `rows` rows: enough to count a mistaken length, and yet stop an endless iterator.
    pub(crate) fn most_read(rows: usize) -> usize {
        rows.saturating_add(1_000_000)
    }

    /// Checks that there is one of `what` for each of `rows` rows.
    pub(crate) fn check_rows(what: &'static str, found: usize, rows: usize) -> Result<(), Self> {
        match found {
            _ if found == rows => Ok(()),
            _ if found >= Self::most_read(rows) => Err(Self::FarTooMany { what, rows }),
            _ => Err(Self::LengthMismatch { what, found, per: "rows", expected: rows }),
        }
    }
}
