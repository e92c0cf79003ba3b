/// A CSV file or a named record cannot be read. Lines are counted from 1, as in an editor.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message shows what its fields hold")]
pub enum CsvError {
    /// The bytes could not be read.
    #[error("cannot read {origin}: {reason}")]
    Io { origin: String, kind: std::io::ErrorKind, reason: String },
    /// The bytes are not text in a supported encoding.
    #[error("line {line} is not UTF-8, or UTF-16 with a byte-order mark; save the file as \"CSV UTF-8\"")]
    Encoding { line: usize },
    /// The file is past a stated limit.
    #[error("the file has more than {limit} {what}, which is the limit")]
    TooLarge { what: &'static str, limit: usize },
    /// There is no header.
    #[error("the file is empty")]
    Empty,
    /// There is a header, and nothing below it.
    #[error("the file has no rows below its header on line {line}")]
    NoRows { line: usize },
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
    #[error("is not a finite number")]
    NotANumber,
    /// The column is mostly numbers.
    #[error(
        "is not a finite number, unlike the rest of its column; correct it, list it in `missing`, or declare the column `categorical`"
    )]
    AmongNumbers,
    /// Every number in the column has the same unit beside it.
    #[error("is a number with a unit; remove the unit, or declare the column `categorical`")]
    NumberWithUnit,
    /// The mark could be a decimal mark or a thousands separator.
    #[error("could be {point} or {comma}; say which with `decimal_mark`")]
    AmbiguousNumber { point: f64, comma: f64 },
    /// Two levels are nearly the same.
    #[error(
        "looks like another spelling of {other:?}; spell them alike, or declare the column `categorical` to keep both"
    )]
    SecondSpelling { other: String },
    /// The column has too many distinct values to be categories or classes.
    #[error("is one more than the limit of {limit} categories or classes in a column")]
    TooManyLevels { limit: usize },
    /// A row to predict has nearly, but not exactly, one of the model's levels.
    #[error("looks like the model's category {known:?}; spell it that way")]
    MisspelledLevel { known: String },
    /// A row has no target.
    #[error("is a gap in the target; fill it, or leave such rows out with `skip_unlabelled`")]
    MissingTarget,
    /// A row has no weight, group or time.
    #[error("is a gap, and every row needs its {what}")]
    Missing { what: &'static str },
    /// A row to predict has a gap.
    #[error("is a gap, and the model was fitted on data with none")]
    UnexpectedGap,
    /// A weight is below zero.
    #[error("is a negative weight")]
    NegativeWeight,
    /// A column of dates was asked for as a feature.
    #[error("is a date; use the column as the `time`, or declare it `categorical`")]
    DateAsFeature,
    /// A time column holds something else.
    #[error(
        "is not a valid date or time in its column's spelling; correct it, or give the spelling with `date_format`"
    )]
    NotATime,
    /// The day and the month could be swapped in every row.
    #[error("could have the day or the month first; say which with `date_format`, such as \"%d/%m/%Y\"")]
    AmbiguousDate,
    /// The columns of a time give no date on the calendar, or no count that fits in an `i64`.
    #[error("puts the row's time out of range")]
    TimeOutOfRange,
}
