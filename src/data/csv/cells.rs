//! A column as text.

use super::text::tidy;
use crate::error::CellProblem;

/// What stands for a gap, besides an empty cell, unless the user lists others.
pub(super) const GAP_MARKERS: [&str; 10] = ["NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<NA>", "?"];

/// A problem with the cell in one row of a column.
pub(super) struct Fault {
    pub row: usize,
    pub problem: CellProblem,
}

/// One column's cells, end to end.
#[derive(Clone, Default)]
pub(super) struct Texts {
    text: String,
    ends: Vec<u32>,
}

impl Texts {
    #[inline]
    pub fn push(&mut self, cell: &str) {
        self.text.push_str(cell);
        self.ends.push(self.text.len() as u32);
    }

    pub fn append(&mut self, later: &Self) {
        let start = self.text.len() as u32;
        self.text.push_str(&later.text);
        self.ends.extend(later.ends.iter().map(|end| start + end));
    }
}

/// One column's cells, with what marks a gap among them.
#[derive(Clone, Copy)]
pub(super) struct Cells<'a> {
    pub texts: &'a Texts,
    pub gap_markers: &'a [String],
}

impl<'a> Cells<'a> {
    pub fn len(self) -> usize {
        self.texts.ends.len()
    }

    /// The cell as written, even if it marks a gap.
    #[inline]
    pub fn text(self, row: usize) -> &'a str {
        let Texts { text, ends } = self.texts;
        tidy(&text[row.checked_sub(1).map_or(0, |above| ends[above] as usize)..ends[row] as usize])
    }

    /// The cell, unless it is a gap.
    #[inline]
    pub fn get(self, row: usize) -> Option<&'a str> {
        Some(self.text(row)).filter(|cell| !is_gap(cell, self.gap_markers))
    }

    /// The row and text of each cell that is no gap.
    pub fn present(self) -> impl Iterator<Item = (usize, &'a str)> {
        (0..self.len()).filter_map(move |row| Some((row, self.get(row)?)))
    }

    /// Whether any cell holds `character`.
    pub fn contain(self, character: char) -> bool {
        self.texts.text.contains(character)
    }

    /// Refuses the first gap with `problem`.
    pub fn refuse_gaps(self, problem: CellProblem) -> Result<(), Fault> {
        (0..self.len()).find(|&row| self.get(row).is_none()).map_or(Ok(()), |row| Err(Fault { row, problem }))
    }
}

#[inline]
pub(super) fn is_gap(cell: &str, markers: &[impl AsRef<str>]) -> bool {
    // Comparing first bytes settles most cells without a call to compare the rest.
    let is_cell = |marker: &str| marker.as_bytes().first() == cell.as_bytes().first() && marker == cell;
    cell.is_empty() || markers.iter().any(|marker| is_cell(marker.as_ref()))
}
