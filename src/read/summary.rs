use super::{DecimalMark, TimeUnit};
use crate::data::ColumnKind;

/// How a file was read, and what became of each column. It displays as a short account.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct CsvSummary {
    /// The number of rows in the dataset.
    pub rows: usize,
    /// The number of rows that [`skip_unlabelled`](super::Csv::skip_unlabelled) left out.
    pub unlabelled_rows: usize,
    /// The line of the header, from 1. Lines above it were skipped.
    pub header_line: usize,
    /// What separates cells.
    pub separator: char,
    /// How numbers were read.
    pub decimal_mark: DecimalMark,
    /// What the dataset's times count, if it has any.
    pub time_unit: Option<TimeUnit>,
    /// Every column of the file, in order.
    pub columns: Vec<ColumnSummary>,
}

/// What became of one column of a file.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ColumnSummary {
    /// The name in the header.
    pub name: String,
    /// Its role.
    pub used_as: ColumnUse,
    /// What it holds, if it is a feature. Weights, groups and times are features too if you name them as such.
    pub feature: Option<ColumnKind>,
    /// The number of missing values, if it is a feature.
    pub gaps: usize,
}

/// The role of a column.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ColumnUse {
    /// What is predicted.
    Target,
    /// A feature, and nothing else.
    Feature,
    /// Each row's weight.
    Weights,
    /// Each row's group.
    Groups,
    /// Each row's time, or a part of it.
    Time,
    /// None.
    LeftOut(LeftOut),
}

/// Why a column is not used. Naming it in `keep`, `numeric` or `categorical` overrules the reader's judgement.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum LeftOut {
    /// You dropped it, or did not keep it.
    Dropped,
    /// It has no name.
    Unnamed,
    /// It has no values.
    Empty,
    /// It counts the rows, or holds whole numbers under a name whose last word is "id".
    Identifier,
    /// It is text with too many distinct values to be categories.
    FreeText,
    /// It holds dates, and is not the time.
    Dates,
}
