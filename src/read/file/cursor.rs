//! Splitting text into rows of cells, with their lines.

use csv::{Reader, ReaderBuilder, StringRecord};

use crate::read::amount::PADDED_DASH;
use crate::read::sheet::tidy;

/// Where a table starts, and how its cells are split.
#[derive(Debug, Clone, Copy)]
pub(super) struct Dialect {
    pub separator: u8,
    pub first_line: usize,
}

/// A cursor over the rows of a text whose lines end in LF. Lines with nothing on them are passed over.
pub(super) struct Cursor<'a> {
    text: &'a str,
    first_line: usize,
    reader: Reader<&'a [u8]>,
    record: StringRecord,
    /// The current row as it is written.
    written: &'a str,
    /// The line that it starts on.
    pub line: usize,
    /// How many empty lines came just before it.
    pub empty_lines: usize,
    spans_lines: bool,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, Dialect { separator, first_line }: Dialect) -> Self {
        let text = &text[text.split_inclusive('\n').take(first_line - 1).map(str::len).sum()..];
        let reader =
            ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
        Self {
            text,
            first_line,
            reader,
            record: StringRecord::new(),
            written: "",
            line: 0,
            empty_lines: 0,
            spans_lines: false,
        }
    }

    /// Moves to the next row, if there is one.
    pub fn advance(&mut self) -> bool {
        let before = self.reader.position().clone();
        if !self.reader.read_record(&mut self.record).expect("text split at an ASCII character is text") {
            return false;
        }
        let after = self.reader.position();
        let passed = &self.text[before.byte() as usize..after.byte() as usize];
        self.written = passed.trim_start_matches('\n');
        self.empty_lines = passed.len() - self.written.len();
        self.line = self.first_line + (before.line() as usize - 1) + self.empty_lines;
        self.spans_lines =
            (after.line() - before.line()) as usize > self.empty_lines + usize::from(passed.ends_with('\n'));
        true
    }

    pub fn width(&self) -> usize {
        self.record.len()
    }

    /// The number of cells up to the last that is not empty.
    pub fn filled_width(&self) -> usize {
        self.width() - self.record.iter().rev().take_while(|cell| unpadded(cell).is_empty()).count()
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.record.iter().map(unpadded)
    }

    /// Whether a stray quote made one cell of several lines. A cell that is meant to span lines has a quote at each end.
    pub fn has_open_quote(&self) -> bool {
        let is_quoted = |cell: &str| self.written.contains(&format!("\"{}\"", cell.replace('"', "\"\"")));
        let is_open = |cell: &str| cell.contains('\n') && !is_quoted(cell) && !is_quoted(cell.trim_end_matches(' '));
        self.spans_lines && self.record.iter().any(is_open)
    }
}

#[inline]
fn unpadded(cell: &str) -> &str {
    match tidy(cell) {
        trimmed if trimmed.len() == cell.len() => trimmed,
        "-" if cell.starts_with(' ') && cell.ends_with("  ") => PADDED_DASH,
        // After a space, the parser takes quotes for part of the cell.
        trimmed => {
            let unquoted = trimmed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
            unquoted.filter(|_| cell.starts_with(' ')).map_or(trimmed, str::trim)
        }
    }
}
