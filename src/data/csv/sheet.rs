//! A file's cells, as text, column by column.

use csv::StringRecord;

use super::Csv;
use super::dialect::{self, Records};
use super::names::Names;
use super::text::{excerpt, line_at, line_starts, tidy};
use crate::error::{CellProblem, CsvError};

const MOST_COLUMNS: usize = 100_000;

/// What stands for a gap, besides an empty cell, unless the user lists others.
pub(super) const GAP_MARKERS: [&str; 10] = ["NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<NA>", "?"];

/// A problem with the cell in one row of a column.
pub(super) struct Fault {
    pub row: usize,
    pub problem: CellProblem,
}

/// One column's cells, end to end.
#[derive(Clone, Default)]
struct Stored {
    text: String,
    ends: Vec<u32>,
}

/// One column's cells.
#[derive(Clone, Copy)]
pub(super) struct Cells<'a> {
    stored: &'a Stored,
    gap_markers: &'a [String],
}

impl<'a> Cells<'a> {
    pub fn len(self) -> usize {
        self.stored.ends.len()
    }

    /// The cell as written, even if it marks a gap.
    #[inline]
    pub fn text(self, row: usize) -> &'a str {
        let Stored { text, ends } = self.stored;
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
        self.stored.text.contains(character)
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

/// The header and the rows below it.
pub(super) struct Sheet<'a> {
    pub csv: &'a Csv,
    pub names: Names,
    pub separator: char,
    pub header_line: usize,
    /// The rows left out for having no target.
    pub unlabelled: usize,
    columns: Vec<Stored>,
    /// Where each row starts in the text.
    offsets: Vec<u32>,
}

impl<'a> Sheet<'a> {
    /// Splits the table whose header holds `known`. With `skip_gaps`, rows with a gap in that column are left out.
    pub fn split(csv: &'a Csv, known: &str, skip_gaps: bool) -> Result<Self, CsvError> {
        let text = csv.text.as_str();
        let line_start = |line: usize| match line.checked_sub(2) {
            Some(later) => line_starts(text.as_bytes()).nth(later).unwrap_or(text.len()),
            None => 0,
        };
        let dialect = dialect::find(text, csv.separator, csv.header_line.map(line_start), known)?;
        let (mut records, mut record) = (Records::new(text, dialect), StringRecord::new());
        records.read(&mut record).ok_or(CsvError::Empty)?;
        let width = filled_width(&record);
        if width > MOST_COLUMNS {
            return Err(CsvError::TooLarge { what: "columns", limit: MOST_COLUMNS });
        }
        let names = Names::new(record.iter().take(width).map(|name| tidy(name).to_owned()).collect());
        let known = names.position(known)?;
        let mut sheet = Self {
            csv,
            names,
            separator: dialect.separator.into(),
            header_line: line_at(text.as_bytes(), dialect.start),
            unlabelled: 0,
            columns: vec![Stored::default(); width],
            offsets: Vec::new(),
        };
        sheet.fill(records, skip_gaps.then_some(known))?;
        if sheet.offsets.is_empty() { Err(CsvError::NoRows { line: sheet.header_line }) } else { Ok(sheet) }
    }

    fn fill(&mut self, mut records: Records<'_>, needed: Option<usize>) -> Result<(), CsvError> {
        let (text, expected) = (self.csv.text.as_bytes(), self.columns.len());
        let (mut record, mut open_ended) = (StringRecord::new(), None);
        while let Some(offset) = records.read(&mut record) {
            open_ended = record[record.len() - 1].contains(['\n', '\r']).then_some(offset);
            if record.len() < expected || record.len() > expected && filled_width(&record) > expected {
                check_closed(text, open_ended.filter(|_| records.read(&mut StringRecord::new()).is_none()))?;
                let (line, start) = (line_at(text, offset), excerpt(&record[0]));
                return Err(CsvError::Ragged { line, found: record.len(), header: self.header_line, expected, start });
            }
            if needed.is_some_and(|column| is_gap(tidy(&record[column]), &self.csv.gap_markers)) {
                self.unlabelled += 1;
                continue;
            }
            for (column, cell) in self.columns.iter_mut().zip(&record) {
                column.text.push_str(cell);
                column.ends.push(column.text.len() as u32);
            }
            self.offsets.push(offset as u32);
        }
        check_closed(text, open_ended)
    }

    pub fn rows(&self) -> usize {
        self.offsets.len()
    }

    pub fn cells(&self, column: usize) -> Cells<'_> {
        Cells { stored: &self.columns[column], gap_markers: &self.csv.gap_markers }
    }

    /// The error that places a fault of `column` in the file.
    pub fn locate(&self, column: usize) -> impl Fn(Fault) -> CsvError {
        move |Fault { row, problem }| CsvError::Cell {
            line: line_at(self.csv.text.as_bytes(), self.offsets[row] as usize),
            column: self.names.all()[column].clone(),
            value: excerpt(self.cells(column).text(row)),
            problem,
        }
    }
}

/// The number of cells up to the last that is not empty.
fn filled_width(record: &StringRecord) -> usize {
    record.len() - record.iter().rev().take_while(|cell| tidy(cell).is_empty()).count()
}

/// The parser lets an open quote swallow the rest of the file. `last_row` is the offset of a last row that spans lines.
fn check_closed(text: &[u8], last_row: Option<usize>) -> Result<(), CsvError> {
    match last_row.filter(|&offset| text[offset..].iter().filter(|&&byte| byte == b'"').count() % 2 == 1) {
        Some(offset) => Err(CsvError::UnclosedQuote { line: line_at(text, offset) }),
        None => Ok(()),
    }
}
