//! CSV files.

mod cursor;
mod dialect;
mod rows;
mod totals;

use std::borrow::Cow;
use std::fmt;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};

use super::settings::capped;
use super::sheet::{MOST_BYTES, Sheet, TOO_LONG};
use super::source::{Format, Purpose, Source};
use crate::error::{CsvError, Result};

/// A CSV file. [`Source`] has the methods that turn its columns into a dataset.
///
/// The separator, the header's line and the decimal mark are found from the file. The header may lie below titles, notes
/// or group headings. Any line ending will do. A row with too few or too many cells is an error, and so is a stray quote
/// that would join several lines.
///
/// Spaces around a cell, empty rows and a repeated header are left out. So is a last row of totals: one with a label
/// such as "Total", and the sum of some column to within 1%. Among rows to predict, totals stay, and a row of empty
/// cells keeps its place unless it is below the last filled one.
///
/// ```
/// use heldout::prelude::*;
///
/// let (data, summary) = Csv::open("examples/data/penguins.csv")?.drop(["year"]).classification("species")?;
/// println!("{summary}");
/// assert_eq!(data.classes(), ["Adelie", "Chinstrap", "Gentoo"]);
/// # Ok::<(), heldout::Error>(())
/// ```
#[doc(alias("read_csv"))]
pub type Csv = Source<File>;

#[derive(Clone, Default)]
pub struct File {
    bytes: Arc<Vec<u8>>,
    encoding: Option<String>,
    separator: Option<char>,
    header_line: Option<usize>,
    /// The first columns' names, if the file has no header.
    given_names: Option<Vec<String>>,
}

impl Csv {
    /// Loads a file.
    ///
    /// # Errors
    /// If it cannot be read, or is too large.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let origin = format!("{:?}", path.as_ref());
        let file = std::fs::File::open(path).map_err(|error| unreadable(&origin, &error))?;
        match file.metadata().map_or(0, |metadata| metadata.len()) {
            length if length > MOST_BYTES as u64 => Err(TOO_LONG.into()),
            length => Self::load(file, length as usize, &origin),
        }
    }

    /// Loads everything from `reader`, such as standard input or `text.as_bytes()`.
    ///
    /// # Errors
    /// As [`open`](Self::open).
    pub fn from_reader(reader: impl Read) -> Result<Self> {
        Self::load(reader, 0, "the input")
    }

    fn load(reader: impl Read, expected: usize, origin: &str) -> Result<Self> {
        let mut bytes = Vec::with_capacity(expected);
        match reader.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(|error| unreadable(origin, &error))? {
            length if length > MOST_BYTES => Err(TOO_LONG.into()),
            _ => Ok(Self::of(File { bytes: Arc::new(bytes), ..File::default() })),
        }
    }

    /// Sets the encoding, such as `windows-1252` or `shift_jis`. The default is UTF-8. A byte-order mark overrules both.
    pub fn encoding(mut self, name: impl Into<String>) -> Self {
        self.format.encoding = Some(name.into());
        self
    }

    /// Sets the separator. By default it is whichever of comma, semicolon, tab and `|` fits.
    pub fn separator(mut self, separator: char) -> Self {
        self.format.separator = Some(separator);
        self
    }

    /// Sets the line of the header, from 1. By default it is looked for among the first 100 rows.
    ///
    /// In a file with no header, this is the line of the first row.
    pub fn header_line(mut self, line: usize) -> Self {
        self.format.header_line = Some(line);
        self
    }

    /// Says that the file has no header. Its columns are then called `column 1`, `column 2` and so on.
    pub fn no_header(mut self) -> Self {
        self.format.given_names.get_or_insert_default();
        self
    }

    /// Says that the file has no header, and gives the one that it lacks.
    pub fn column_names(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.format.given_names = Some(capped(names));
        self
    }
}

impl File {
    /// The text, with every line ending in LF alone.
    fn text(&self) -> Result<Cow<'_, str>, CsvError> {
        let find = |name: &String| {
            Encoding::for_label_no_replacement(name.as_bytes())
                .ok_or_else(|| CsvError::UnknownEncoding { name: name.clone() })
        };
        let (mut text, _, is_malformed) = self.encoding.as_ref().map_or(Ok(UTF_8), find)?.decode(&self.bytes);
        if text.contains('\r') {
            let mut parts = text.split('\r');
            let first = parts.next().unwrap_or_default();
            let lines = parts.flat_map(|part| ["\n", part.strip_prefix('\n').unwrap_or(part)]);
            text = [first].into_iter().chain(lines).collect::<String>().into();
        }
        if is_malformed {
            let before = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
            return Err(CsvError::Encoding { line: before.split('\n').count() });
        }
        if text.len() > MOST_BYTES { Err(TOO_LONG) } else { Ok(text) }
    }
}

impl Format for File {
    fn sheet(&self, known: &str, purpose: Purpose) -> Result<Arc<Sheet>, CsvError> {
        let text = self.text()?;
        let first_line = self.header_line.or(self.given_names.as_ref().map(|_| 1));
        let dialect = dialect::find(&text, self.separator, first_line, known)?;
        let sheet = rows::read(&text, dialect, self.given_names.as_deref(), known, purpose)?;
        Ok(Arc::new(if purpose == Purpose::Learning { totals::without_totals(sheet) } else { sheet }))
    }
}

impl fmt::Debug for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Csv").field("bytes", &self.bytes.len()).finish_non_exhaustive()
    }
}

fn unreadable(origin: &str, error: &io::Error) -> CsvError {
    CsvError::Io { origin: origin.to_owned(), kind: error.kind(), reason: error.to_string() }
}
