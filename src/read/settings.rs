//! What the user says about a source's columns and cells.

use super::sheet::{MOST_COLUMNS, Sheet};
use crate::data::{DecimalMark, Spelling, TimeUnit};
use crate::error::CsvError;

/// What stands for a gap in text, besides an empty cell, unless the user lists others.
const GAP_MARKERS: [&str; 7] = ["NA", "N/A", "#N/A", "NaN", "NULL", "<NA>", "?"];

#[derive(Clone, Default)]
pub(super) struct Settings {
    pub kept: Option<Vec<String>>,
    pub dropped: Vec<String>,
    pub numeric: Vec<String>,
    pub categorical: Vec<String>,
    pub weights: Option<String>,
    pub groups: Option<String>,
    pub time: Vec<(String, TimeUnit)>,
    pub skips_unlabelled: bool,
    pub gap_markers: Option<Vec<String>>,
    pub decimal_mark: Option<DecimalMark>,
    pub date_format: Option<String>,
    pub earliest_year: Option<i16>,
}

/// A user's list, cut one past the limit, since it may never end. A setter cannot fail, so it is refused at reading.
pub(super) fn capped(items: impl IntoIterator<Item = impl Into<String>>) -> Vec<String> {
    items.into_iter().take(MOST_COLUMNS + 1).map(Into::into).collect()
}

impl Settings {
    pub fn check(&self) -> Result<(), CsvError> {
        let lists =
            [&self.dropped, &self.numeric, &self.categorical].into_iter().chain(&self.kept).chain(&self.gap_markers);
        match lists.map(Vec::len).any(|length| length > MOST_COLUMNS) {
            true => Err(CsvError::TooLarge { what: "names or markers in one setting", limit: MOST_COLUMNS }),
            false => Ok(()),
        }
    }

    /// The spelling of `sheet` before its cells are looked at: what is stated here, and else what was `trained`.
    pub fn spelling(&self, sheet: &Sheet, trained: &Spelling) -> Spelling {
        let by_default = || if sheet.is_typed() { Vec::new() } else { GAP_MARKERS.map(String::from).into() };
        let mut gap_markers = self.gap_markers.clone().unwrap_or_else(by_default);
        gap_markers
            .extend((!sheet.is_typed()).then(String::new).into_iter().chain(trained.gap_markers.iter().cloned()));
        gap_markers.sort();
        gap_markers.dedup();
        Spelling {
            gap_markers,
            decimal_marks: self.decimal_mark.map_or(DecimalMark::ALL.into(), |mark| vec![mark]),
            date_format: self.date_format.clone().or_else(|| trained.date_format.clone()),
            earliest_year: self.earliest_year.or(trained.earliest_year),
            ..Spelling::default()
        }
    }
}
