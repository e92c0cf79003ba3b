//! Named columns of cells, as every source gives them.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::names::{Names, excerpt};
use crate::error::{CellProblem, CsvError};
use crate::numeric::once::Once;

pub(super) const MOST_BYTES: usize = 2_000_000_000;
pub(super) const MOST_COLUMNS: usize = 100_000;
const MOST_CELLS: usize = 1_000_000_000;
pub(super) const TOO_LONG: CsvError = CsvError::TooLarge { what: "bytes", limit: MOST_BYTES };

/// Refuses a sheet of this shape, if it is past a limit.
pub(super) fn check_shape(rows: usize, columns: usize) -> Result<(), CsvError> {
    if columns > MOST_COLUMNS {
        return Err(CsvError::TooLarge { what: "columns", limit: MOST_COLUMNS });
    }
    if rows.saturating_mul(columns) > MOST_CELLS {
        return Err(CsvError::TooLarge { what: "cells", limit: MOST_CELLS });
    }
    Ok(())
}

/// What a source knows of a cell's type.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Null,
    /// Its text is what Rust prints for it, which reads back exactly.
    Number,
    Text,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Cell<'a> {
    pub kind: Kind,
    pub text: &'a str,
}

impl<'a> Cell<'a> {
    pub const NULL: Self = Self { kind: Kind::Null, text: "" };

    pub fn text(text: &'a str) -> Self {
        Self { kind: Kind::Text, text }
    }
}

/// A cell that stands for `count` rows, the first of which is `row`.
#[derive(Clone, Copy)]
pub(super) struct Counted<'a> {
    pub cell: Cell<'a>,
    pub row: usize,
    pub count: usize,
}

/// A problem with the cell in one row of a column.
pub(super) struct Fault {
    pub row: usize,
    pub problem: CellProblem,
}

/// One column's cells.
#[derive(Clone, Default)]
pub(super) struct Cells {
    text: String,
    /// They fit, since sources stop at [`MOST_BYTES`].
    ends: Vec<u32>,
    /// The cells past its end are text.
    kinds: Vec<Kind>,
    /// The first row and the count of each distinct cell at the top. Made once all cells are in.
    distinct: Once<Vec<(usize, usize)>>,
}

impl Cells {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn push(&mut self, Cell { kind, text }: Cell<'_>) {
        if kind != Kind::Text {
            self.kinds.resize(self.len(), Kind::Text);
            self.kinds.push(kind);
        }
        self.text.push_str(text);
        self.ends.push(self.text.len() as u32);
    }

    #[inline(always)]
    pub fn get(&self, row: usize) -> Cell<'_> {
        let start = row.checked_sub(1).map_or(0, |before| self.ends[before] as usize);
        let kind = self.kinds.get(row).copied().unwrap_or(Kind::Text);
        Cell { kind, text: &self.text[start..self.ends[row] as usize] }
    }

    pub fn iter(&self) -> impl Iterator<Item = Cell<'_>> + Clone {
        (0..self.len()).map(|row| self.get(row))
    }

    /// What `read` makes of each cell, or the first fault.
    pub fn read<'a, V>(&'a self, mut read: impl FnMut(Cell<'a>) -> Result<V, CellProblem>) -> Result<Vec<V>, Fault> {
        self.iter().enumerate().map(|(row, cell)| read(cell).map_err(|problem| Fault { row, problem })).collect()
    }

    /// The cells with their counts, in order of first appearance. Past the first 1,024 distinct cells, each row comes alone.
    ///
    /// So each category is examined once, and a column of numbers is not hashed to its end.
    pub fn counted(&self) -> impl Iterator<Item = Counted<'_>> {
        let distinct = self.distinct.get_or_make(|| self.count_distinct());
        let rest = distinct.iter().map(|(_, count)| count).sum()..self.len();
        (distinct.iter().copied().chain(rest.map(|row| (row, 1)))).map(|(row, count)| Counted {
            cell: self.get(row),
            row,
            count,
        })
    }

    fn count_distinct(&self) -> Vec<(usize, usize)> {
        const PATIENCE: usize = 1024;
        let (mut places, mut distinct) = (HashMap::default(), Vec::new());
        for (row, cell) in self.iter().enumerate() {
            let place = *places.entry(cell).or_insert(distinct.len());
            match distinct.get_mut(place) {
                Some((_, count)) => *count += 1,
                None if place == PATIENCE => break,
                None => distinct.push((row, 1)),
            }
        }
        distinct
    }

    /// Whether any cell holds `character`.
    pub fn contain(&self, character: char) -> bool {
        self.text.contains(character)
    }
}

/// How an error tells the user where a row is.
#[derive(Clone)]
pub(super) enum Places {
    /// Each row's line in a file.
    Lines(Vec<u32>),
    /// Each row's position among records.
    #[cfg_attr(not(any(feature = "arrow", feature = "serde")), allow(dead_code, reason = "no source has records"))]
    Rows(Vec<u32>),
    OneRecord,
}

/// How a file is laid out.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub separator: char,
    /// 0 if there is no header.
    pub header_line: usize,
    /// The line of the totals that were left out.
    pub totals_line: Option<usize>,
}

/// The rows of any source.
#[derive(Clone)]
pub struct Sheet {
    pub(super) names: Names,
    pub(super) columns: Vec<Cells>,
    pub(super) places: Places,
    pub(super) layout: Option<Layout>,
    /// The rows that could not be split into cells. Their cells mean nothing.
    pub(super) broken: BTreeMap<usize, CsvError>,
    /// The fields within which any field may be absent. The empty name is the record itself.
    pub(super) open: HashSet<String>,
}

impl Sheet {
    pub(super) fn rows(&self) -> usize {
        match &self.places {
            Places::Lines(places) | Places::Rows(places) => places.len(),
            Places::OneRecord => 1,
        }
    }

    /// Whether its cells came with types. Then `"NA"` is no gap, and a string of digits is a code and no number.
    pub(super) fn is_typed(&self) -> bool {
        matches!(self.places, Places::Rows(_))
    }

    /// Refuses the first broken row.
    pub(super) fn check_whole(&self) -> Result<(), CsvError> {
        self.broken.values().next().cloned().map_or(Ok(()), Err)
    }

    /// Only these rows, of a sheet that is whole.
    pub(super) fn gather(&self, rows: &[usize]) -> Self {
        let gather = |cells: &Cells| {
            let mut kept = Cells::default();
            rows.iter().for_each(|&row| kept.push(cells.get(row)));
            kept
        };
        let of_rows = |places: &[u32]| rows.iter().map(|&row| places[row]).collect();
        let places = match &self.places {
            Places::Lines(lines) => Places::Lines(of_rows(lines)),
            Places::Rows(positions) => Places::Rows(of_rows(positions)),
            Places::OneRecord => Places::OneRecord,
        };
        let (names, columns) = (self.names.clone(), self.columns.iter().map(gather).collect());
        Self { names, columns, places, layout: self.layout, broken: BTreeMap::new(), open: self.open.clone() }
    }

    /// The rows that are not in `kept`, which was [gathered](Self::gather) from these in order.
    pub(super) fn rows_not_in(&self, kept: &Self) -> Arc<[usize]> {
        let ((Places::Lines(all), Places::Lines(kept)) | (Places::Rows(all), Places::Rows(kept))) =
            (&self.places, &kept.places)
        else {
            return Arc::default();
        };
        let mut kept = kept.iter().peekable();
        (0..all.len()).filter(|&row| kept.next_if_eq(&&all[row]).is_none()).collect()
    }

    /// The error that places a fault of `column` in the source.
    pub(super) fn locate(&self, column: usize) -> impl Fn(Fault) -> CsvError {
        move |Fault { row, problem }| {
            let (value, column) = (excerpt(self.columns[column].get(row).text), self.names.all()[column].clone());
            self.error(row, column, value, problem)
        }
    }

    pub(super) fn error(&self, row: usize, column: String, value: String, problem: CellProblem) -> CsvError {
        match &self.places {
            Places::Lines(lines) => CsvError::Cell { line: lines[row] as usize, column, value, problem },
            Places::Rows(positions) => CsvError::Row { row: positions[row] as usize, column, value, problem },
            Places::OneRecord => CsvError::Field { column, value, problem },
        }
    }
}

/// A cell's text without the padding around it.
#[inline]
pub(super) fn tidy(text: &str) -> &str {
    if let [first, .., last] | [first @ last] = text.as_bytes()
        && first.is_ascii_graphic()
        && last.is_ascii_graphic()
    {
        return text;
    }
    text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\0' | '\u{200b}' | '\u{feff}'))
}
