//! A file's header, and the columns that have been loaded from below it.

use csv::StringRecord;

use super::Csv;
use super::cells::{Cells, Fault};
use super::dialect::{self, Dialect, Records, filled_width};
use super::held::{Held, Plain};
use super::names::Names;
use super::scan::{Body, Scan};
use super::text::{excerpt, line_at, line_starts, tidy};
use crate::error::CsvError;

const MOST_COLUMNS: usize = 100_000;

/// Columns are tried as plain numbers on this many bytes, before the whole file is.
const TRIAL_BYTES: usize = 1 << 16;

pub(super) struct Sheet<'a> {
    pub csv: &'a Csv,
    pub names: Names,
    pub header_line: usize,
    /// It starts at the first row.
    dialect: Dialect,
    /// Rows with a gap in this column are left out.
    required: Option<usize>,
    body: Body,
}

impl<'a> Sheet<'a> {
    /// Finds the header that holds `known`. With `skip_gaps`, rows with a gap in that column will be left out.
    pub fn find(csv: &'a Csv, known: &str, skip_gaps: bool) -> Result<Self, CsvError> {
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
        let required = Some(names.position(known)?).filter(|_| skip_gaps);
        let header_line = line_at(text.as_bytes(), dialect.start);
        let start = records.read(&mut record).ok_or(CsvError::NoRows { line: header_line })?;
        Ok(Self { csv, names, header_line, dialect: Dialect { start, ..dialect }, required, body: Body::default() })
    }

    /// Loads `texts` as text, and `numbers` as plain numbers if that is what they hold, or else as text too.
    pub fn load(&mut self, numbers: &[usize], texts: &[usize]) -> Result<(), CsvError> {
        let mut plan = vec![Held::Nothing; self.names.all().len()];
        numbers.iter().for_each(|&column| plan[column] = Held::Plain(Plain::default()));
        texts.iter().for_each(|&column| plan[column] = Held::text());
        let (csv, mut end) = (self.csv, self.dialect.start + TRIAL_BYTES);
        loop {
            let Self { dialect, header_line, required, .. } = *self;
            self.body = Scan::new(csv, dialect, header_line, required, &plan).rows_before(end.min(csv.text.len()))?;
            let needs_text: Vec<usize> =
                (0..plan.len()).filter(|&column| self.body.columns[column].needs_text()).collect();
            if needs_text.is_empty() && end >= csv.text.len() {
                return if self.rows() == 0 { Err(CsvError::NoRows { line: header_line }) } else { Ok(()) };
            }
            needs_text.into_iter().for_each(|column| plan[column] = Held::text());
            end = csv.text.len();
        }
    }

    pub fn separator(&self) -> char {
        self.dialect.separator.into()
    }

    pub fn rows(&self) -> usize {
        self.body.offsets.len()
    }

    /// The number of rows left out for having no target.
    pub fn unlabelled(&self) -> usize {
        self.body.skipped
    }

    /// Hands over a column that was loaded as plain numbers.
    pub fn take_plain(&mut self, column: usize) -> Option<Plain> {
        let Held::Plain(plain) = &mut self.body.columns[column] else { return None };
        Some(std::mem::take(plain))
    }

    /// A column that was loaded as text.
    pub fn cells(&self, column: usize) -> Cells<'_> {
        let Held::Text(texts) = &self.body.columns[column] else { unreachable!("the column was loaded as text") };
        Cells { texts, gap_markers: &self.csv.gap_markers }
    }

    /// The error that places a fault of `column` in the file.
    pub fn locate(&self, column: usize) -> impl Fn(Fault) -> CsvError {
        move |Fault { row, problem }| {
            let (start, mut record) = (self.body.offsets[row] as usize, StringRecord::new());
            Records::new(&self.csv.text, Dialect { start, ..self.dialect }).read(&mut record);
            let (line, value) = (line_at(self.csv.text.as_bytes(), start), record.get(column).unwrap_or_default());
            CsvError::Cell { line, column: self.names.all()[column].clone(), value: excerpt(tidy(value)), problem }
        }
    }
}
