//! What a schema remembers of how its rows were read. The rules that use it are in `read`.
//!
//! These types are also their own stored form, so a change to one changes the format of saved models.

#![cfg_attr(not(feature = "csv"), allow(dead_code, reason = "only the reader fills these in"))]

use std::panic::RefUnwindSafe;

#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::{Schema, Table};
use crate::error::Result;

/// How named cells become a dataset's rows.
#[derive(Debug, Clone, Default)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
pub(crate) struct Reading {
    pub spelling: Spelling,
    /// One for each column of the schema.
    pub features: Vec<Feature>,
    pub target: Quantity,
    pub weights: Option<Quantity>,
    pub groups: Option<GroupColumn>,
    pub time: Vec<TimeColumn>,
    /// The names of the training data's other columns.
    pub others: Vec<String>,
}

/// How cells are written, as far as that is known.
#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
pub(crate) struct Spelling {
    pub gap_markers: Vec<String>,
    /// Those that are not ruled out. A cell is in doubt if two of them read it differently.
    pub decimal_marks: Vec<DecimalMark>,
    /// Likewise.
    pub date_orders: Vec<DateOrder>,
    pub date_format: Option<String>,
    /// The first of the hundred years that two digits can mean.
    pub earliest_year: Option<i16>,
}

impl Default for Spelling {
    fn default() -> Self {
        Self {
            gap_markers: Vec::new(),
            decimal_marks: DecimalMark::ALL.into(),
            date_orders: DateOrder::ALL.into(),
            date_format: None,
            earliest_year: None,
        }
    }
}

/// Where a feature comes from.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields, rename_all = "snake_case"))]
pub(crate) enum Feature {
    /// The column of its own name.
    Plain,
    /// The same, with this unit beside the numbers.
    Unit(String),
    /// A column of dates.
    Calendar { column: String, part: CalendarPart },
}

/// A column's name, and the unit beside its numbers, which may be empty.
#[derive(Debug, Clone, Default)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
pub(crate) struct Quantity {
    pub column: String,
    pub unit: String,
}

#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
pub(crate) struct GroupColumn {
    pub column: String,
    pub keeps_spellings: bool,
}

#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
pub(crate) struct TimeColumn {
    pub column: String,
    pub unit: TimeUnit,
    /// Otherwise it holds numbers of the unit.
    pub holds_dates: bool,
}

/// What separates a number's whole part from its fraction. The other mark, or a space, may separate thousands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
pub enum DecimalMark {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}

impl DecimalMark {
    pub(crate) const ALL: [Self; 2] = [Self::Point, Self::Comma];
}

/// Which number comes first in a date such as `01/02/03`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
pub(crate) enum DateOrder {
    Year,
    Day,
    Month,
}

impl DateOrder {
    pub const ALL: [Self; 3] = [Self::Year, Self::Day, Self::Month];
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
pub(crate) enum CalendarPart {
    Year,
    Month,
    Day,
    Weekday,
    Hour,
    Minute,
}

/// What a time column counts. Units order from long to short.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
#[allow(missing_docs, reason = "the names say it all")]
pub enum TimeUnit {
    Years,
    Months,
    Days,
    Hours,
    Minutes,
    Seconds,
    Milliseconds,
}

/// The cells that a dataset was read from. Sealed as a test set, it is read from them again as the training data was.
pub(crate) trait Origin: Send + Sync + RefUnwindSafe {
    /// `own`, the table that came from these cells, with all that `reading` covers read for `schema`.
    fn read_again(&self, own: &Table, schema: &Schema, reading: &Reading) -> Result<Table>;
}
