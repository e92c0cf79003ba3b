//! Text as categories.

use std::borrow::Cow;

use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;

use super::cells::{Cells, Fault};
use super::grid::Values;
use super::numbers::plain_number;
use super::text::excerpt;
use crate::error::CellProblem;

/// The most categories, or classes, in one column.
pub(super) const MOST_LEVELS: usize = 1000;

/// `text` with accents composed, so that what looks the same compares the same.
pub(super) fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { text.nfc().collect::<String>().into() }
}

/// A column of categories.
pub(super) struct Levels<'a> {
    /// Sorted, so that the order of the rows does not matter.
    pub names: Vec<String>,
    cells: Cells<'a>,
    /// Each entry's position in `names`, or NaN for a gap.
    codes: Vec<f64>,
}

impl<'a> Levels<'a> {
    pub fn of(cells: Cells<'a>) -> Result<Self, Fault> {
        let (mut numbers, mut codes) = (HashMap::<Cow<'_, str>, usize>::default(), Vec::new());
        for (entry, (cell, is_gap)) in cells.entries().enumerate() {
            let next = numbers.len();
            codes.push(if is_gap { f64::NAN } else { *numbers.entry(composed(cell)).or_insert(next) as f64 });
            if numbers.len() > MOST_LEVELS {
                return Err(cells.blame(entry, CellProblem::TooManyLevels { limit: MOST_LEVELS }));
            }
        }
        let mut sorted: Vec<_> = numbers.into_iter().collect();
        sorted.sort_unstable();
        let mut code_of_number = vec![0.0; sorted.len()];
        sorted.iter().enumerate().for_each(|(code, (_, number))| code_of_number[*number] = code as f64);
        codes.iter_mut().filter(|code| !code.is_nan()).for_each(|code| *code = code_of_number[*code as usize]);
        Ok(Self { names: sorted.into_iter().map(|(name, _)| name.into_owned()).collect(), cells, codes })
    }

    /// Each row's position in `names`, or NaN for a gap.
    pub fn codes(&self) -> impl Iterator<Item = f64> {
        self.cells.entry_of_row().iter().map(|&entry| self.codes[entry as usize])
    }

    /// The names and the codes.
    pub fn into_parts(self) -> (Vec<String>, Values<'a>) {
        (self.names, Values::Coded { entries: self.cells.entry_of_row(), of_entry: self.codes })
    }

    /// Refuses two levels that are probably one, and blames the rarer.
    pub fn check_spellings(&self) -> Result<(), Fault> {
        let mut seen = HashMap::default();
        let second = |(code, name): (usize, &String)| Some([seen.insert(fold_level(name), code)?, code]);
        let Some(mut pair) = self.names.iter().enumerate().find_map(second) else { return Ok(()) };
        let rows_of = |level: usize| self.codes().enumerate().filter(move |&(_, code)| code == level as f64);
        pair.sort_by_key(|&level| rows_of(level).count());
        let (row, _) = rows_of(pair[0]).next().expect("every level has a row");
        Err(Fault { row, problem: CellProblem::SecondSpelling { other: excerpt(&self.names[pair[1]]) } })
    }
}

/// A level without its letter case, width, inner spacing or final period. A number is its value.
pub(super) fn fold_level(name: &str) -> String {
    if let Some(value) = plain_number(name).filter(|value| value.abs() < 2f64.powi(53)) {
        return value.to_string();
    }
    let folded: String = name.nfkc().filter(|c| !c.is_whitespace()).flat_map(char::to_lowercase).collect();
    folded.trim_end_matches('.').to_owned()
}
