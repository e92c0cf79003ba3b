/// A file, records or Arrow batches cannot be read. Lines are counted from 1, as in an editor, and rows from 0.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message shows what its fields hold")]
pub enum CsvError {
    /// The bytes could not be read.
    #[error("cannot read {origin}: {reason}")]
    Io { origin: String, kind: std::io::ErrorKind, reason: String },
    /// The bytes are not text in the file's encoding.
    #[error(
        "line {line} is not text in the file's encoding, which is UTF-8 unless stated; state it, as in `encoding(\"windows-1252\")`"
    )]
    Encoding { line: usize },
    /// No encoding has this name.
    #[error("there is no encoding {name:?}; give a name such as \"windows-1252\", \"utf-16le\" or \"shift_jis\"")]
    UnknownEncoding { name: String },
    /// The input is past a stated limit.
    #[error("the input has more than {limit} {what}, which is the limit")]
    TooLarge { what: &'static str, limit: usize },
    /// There is no header.
    #[error("the file is empty")]
    Empty,
    /// There is a header, and nothing below it.
    #[error("the file has no rows below its header on line {line}")]
    NoRows { line: usize },
    /// The row that should be the header holds numbers, and lacks a column that is needed.
    #[error(
        "there is no column {name:?}, and line {line} holds numbers; if the file has no header, say so with `no_header` or `column_names`"
    )]
    NoHeader { line: usize, name: String },
    /// Every row was left out for having no target.
    #[error("no row has a value in the target {column:?}")]
    NoLabels { column: String },
    /// Rows were to be read like a dataset that came from arrays.
    #[error(
        "the dataset was built from arrays, so there is no way of reading to repeat; use `regression` or `classification`"
    )]
    NeverRead,
    /// The columns include lags, which no source holds.
    #[error(
        "the model reads lags, which come from earlier targets; predict with `forecast_source`, and cut a test set after `with_lags`"
    )]
    NeedsHistory,
    /// A record, or a row of a batch, cannot be split into fields.
    #[error("cannot read row {row}: {reason}")]
    Record { row: usize, reason: String },
    /// The separator that was given cannot separate cells.
    #[error("cannot split cells at {separator:?}; use an ASCII character other than a quote or a line end")]
    InvalidSeparator { separator: char },
    /// Two separators fit equally well.
    #[error("cells could be split at {first:?} or at {second:?}; say which with `separator`")]
    AmbiguousSeparator { first: char, second: char },
    /// A row has more or fewer cells than the header.
    #[error(
        "the header on line {header} has {expected} cells, but line {line}, which starts with {start:?}, has {found}"
    )]
    Ragged { line: usize, found: usize, header: usize, expected: usize, start: String },
    /// A quoted cell runs over other rows, to the end of the file or to a stray quote.
    #[error("a quote in the row on line {line} is never closed")]
    UnclosedQuote { line: usize },
    /// No column has this name.
    #[error("there is no column {name:?}; the columns are {known}")]
    UnknownColumn { name: String, known: String },
    /// Several columns have this name.
    #[error("columns {first} and {second} are both called {name:?}; rename one")]
    DuplicateColumn { name: String, first: usize, second: usize },
    /// A column was named for two uses that exclude each other.
    #[error("column {column:?} cannot be both {first} and {second}")]
    Conflict { column: String, first: &'static str, second: &'static str },
    /// No column is left to learn from.
    #[error("no column is left as a feature; name some with `keep`")]
    NoFeatures,
    /// One cell cannot be read.
    #[error("line {line}, column {column:?}: {value:?} {problem}")]
    Cell { line: usize, column: String, value: String, problem: CellProblem },
    /// One cell of records or batches cannot be read.
    #[error("row {row}, column {column:?}: {value:?} {problem}")]
    Row { row: usize, column: String, value: String, problem: CellProblem },
    /// One field of a named record cannot be read.
    #[error("field {column:?}: {value:?} {problem}")]
    Field { column: String, value: String, problem: CellProblem },
}

/// What is wrong with one cell.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message shows what its fields hold")]
pub enum CellProblem {
    /// A number is needed.
    #[error("is not a finite number; correct it, or list it in `missing`")]
    NotANumber,
    /// The column is mostly numbers.
    #[error(
        "is not a finite number, unlike the rest of its column; correct it, list it in `missing`, or declare the column `categorical`"
    )]
    AmongNumbers,
    /// The number is not in the unit of its column. An empty unit is none.
    #[error(
        "is not in its column's unit, which is {}; use one unit, or declare the column `categorical`",
        if unit.is_empty() { "none".to_owned() } else { format!("{unit:?}") }
    )]
    OtherUnit { unit: String },
    /// The number has the decimal mark that the others do not.
    #[error("has another decimal mark than the other numbers; correct it, or say which is meant with `decimal_mark`")]
    OtherMark,
    /// The mark could be a decimal mark or a thousands separator.
    #[error("could be {point} or {comma}; say which with `decimal_mark`")]
    AmbiguousNumber { point: f64, comma: f64 },
    /// The column has too many distinct values to be categories or classes.
    #[error("is one more than the limit of {limit} categories or classes in a column")]
    TooManyLevels { limit: usize },
    /// A row has no target.
    #[error("is a gap in the target; fill it, or leave such rows out with `skip_unlabelled`")]
    MissingTarget,
    /// A row has no weight, group or time.
    #[error("is a gap, and every row needs its {what}")]
    Missing { what: &'static str },
    /// A row to predict has a gap, and the model comes from arrays with none, or was saved in format 1.
    #[error("is a gap, and the model has nothing to fill it with")]
    UnexpectedGap,
    /// A weight is below zero.
    #[error("is a negative weight")]
    NegativeWeight,
    /// A column of dates or times holds something else.
    #[error(
        "is not a valid date or time in its column's spelling; correct it, list it in `missing`, give the spelling with `date_format`, or declare the column `categorical`"
    )]
    NotATime,
    /// No row shows which number is the day, the month or the year.
    #[error(
        "could be more than one date; say which with `date_format`, such as \"%d/%m/%Y\" or \"%y%m%d\", or declare the column `categorical`"
    )]
    AmbiguousDate,
    /// Programs disagree about the century of this year of two digits.
    #[error("could be in the 1900s or the 2000s; say which with `earliest_year`")]
    AmbiguousCentury,
    /// The columns of a time give no date on the calendar, or no count that fits in an `i64`.
    #[error("puts the row's time out of range")]
    TimeOutOfRange,
}
