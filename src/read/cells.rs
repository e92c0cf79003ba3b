//! A column as text.

use foldhash::HashMap;

use super::decimal::short_key;
use super::records::{Records, Span};
use super::text::tidy;
use crate::error::CellProblem;

/// What stands for a gap, besides an empty cell, unless the user lists others.
pub(super) const GAP_MARKERS: [&str; 10] = ["NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<NA>", "?"];

/// A problem with the cell in one row of a column.
pub(super) struct Fault {
    pub row: usize,
    pub problem: CellProblem,
}

/// One column's cells. Rows near each other that hold the same text share an entry, so categories take little room
/// and are examined once for many rows.
#[derive(Clone, Default)]
pub(super) struct Texts {
    /// The entries without their padding, end to end, in the order of their first rows.
    text: String,
    ends: Vec<u32>,
    of_row: Vec<u32>,
}

impl Texts {
    pub fn of(records: &Records<'_>, spans: impl ExactSizeIterator<Item = Span>) -> Self {
        /// Past this many entries, the search for repeats goes on only while it finds one in two rows.
        const PATIENCE: usize = 64;
        let (mut text, mut ends) = (String::new(), Vec::new());
        // Short cells are looked up as integers, which hash and compare several times faster.
        let (mut short, mut long) = (HashMap::<u128, u32>::default(), HashMap::<&str, u32>::default());
        let entry = |(row, span)| {
            let new = ends.len() as u32;
            let entry = match records.window(span).and_then(|(window, length)| short_key(window, length)) {
                _ if ends.len() > PATIENCE + row / 2 => new,
                Some(key) => short.get(&key).copied().unwrap_or_else(|| *short.entry(key).or_insert(new)),
                None => *long.entry(records.cell(span)).or_insert(new),
            };
            if entry == new {
                text.push_str(tidy(records.cell(span)));
                ends.push(text.len() as u32);
            }
            entry
        };
        let of_row = spans.enumerate().map(entry).collect();
        Self { text, ends, of_row }
    }

    pub fn append(&mut self, later: &Self) {
        let (start, entries) = (self.text.len() as u32, self.ends.len() as u32);
        self.text.push_str(&later.text);
        self.ends.extend(later.ends.iter().map(|end| start + end));
        self.of_row.extend(later.of_row.iter().map(|entry| entries + entry));
    }

    #[inline]
    fn entry(&self, entry: usize) -> &str {
        &self.text[entry.checked_sub(1).map_or(0, |before| self.ends[before] as usize)..self.ends[entry] as usize]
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
        self.texts.of_row.len()
    }

    /// Each row's position among the [`entries`](Self::entries).
    pub fn entry_of_row(self) -> &'a [u32] {
        &self.texts.of_row
    }

    /// Every text in the column at least once, in the order of the rows, and whether it is a gap.
    pub fn entries(self) -> impl Iterator<Item = (&'a str, bool)> {
        (0..self.texts.ends.len())
            .map(move |entry| self.texts.entry(entry))
            .map(move |cell| (cell, is_gap(cell, self.gap_markers)))
    }

    /// Blames the first row that holds `entry`.
    pub fn blame(self, entry: usize, problem: CellProblem) -> Fault {
        let row = self.texts.of_row.iter().position(|&own| own as usize == entry).expect("every entry has a row");
        Fault { row, problem }
    }

    /// The cell as written, even if it marks a gap.
    #[inline]
    pub fn text(self, row: usize) -> &'a str {
        self.texts.entry(self.texts.of_row[row] as usize)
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
        self.entries().position(|(_, is_gap)| is_gap).map_or(Ok(()), |entry| Err(self.blame(entry, problem)))
    }
}

#[inline]
pub(super) fn is_gap(cell: &str, markers: &[impl AsRef<str>]) -> bool {
    // Comparing first bytes settles most cells without a call to compare the rest.
    let is_cell = |marker: &str| marker.as_bytes().first() == cell.as_bytes().first() && marker == cell;
    cell.is_empty() || markers.iter().any(|marker| is_cell(marker.as_ref()))
}
