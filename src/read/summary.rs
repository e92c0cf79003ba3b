use crate::data::{ColumnKind, DecimalMark, TimeUnit};

/// How a source was read, and what became of each column. It displays as a short account.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct CsvSummary {
    /// The number of rows in the dataset.
    pub rows: usize,
    /// The number of rows that [`skip_unlabelled`](super::Source::skip_unlabelled) left out.
    pub unlabelled_rows: usize,
    /// The line of a file's header, from 1, or 0 if there is none. Lines above it were skipped.
    pub header_line: usize,
    /// The line of a file's last row, if that was left out for holding the totals of the others.
    pub totals_line: Option<usize>,
    /// What separates a file's cells. It is a comma for other sources.
    pub separator: char,
    /// How numbers were read.
    pub decimal_mark: DecimalMark,
    /// What the dataset's times count, if it has any.
    pub time_unit: Option<TimeUnit>,
    /// The earliest and the latest time, with dates as year, month and day.
    pub time_range: Option<[String; 2]>,
    /// Every column of the source, in order.
    pub columns: Vec<ColumnSummary>,
}

/// What became of one column of a source.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ColumnSummary {
    /// Its name in the source.
    pub name: String,
    /// Its role.
    pub used_as: ColumnUse,
    /// What it holds, if it gives a feature. Weights, groups and times can do so too.
    pub feature: Option<ColumnKind>,
    /// The names of the features that it gives, if it holds dates.
    pub calendar: Vec<String>,
    /// The currency, percent sign or other unit beside its numbers.
    pub unit: Option<String>,
    /// The categories, classes or groups that were spelled in several ways.
    pub merged: Vec<Merged>,
    /// The number of missing values, if it gives a feature.
    pub gaps: usize,
}

/// Spellings that were read as one value.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Merged {
    /// The commonest, which names the value.
    pub kept: String,
    /// The rest.
    pub others: Vec<String>,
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
    /// It is pandas' `Unnamed: 0`, holds whole numbers under a name whose last word is "id", or counts over 20 rows
    /// from 0 or 1. Such a count is kept if there is no other feature.
    Identifier,
    /// It is text with over 50,000 distinct values, or with over 20 that number more than half of its filled cells.
    FreeText,
    /// It holds dates that give no feature, because they are all alike.
    Dates,
}
