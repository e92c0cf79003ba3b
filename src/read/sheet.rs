//! A file's header, and the columns that have been loaded from below it.

use ndarray::Array2;

use super::cells::{Cells, Fault};
use super::dialect::Dialect;
use super::held::{Gaps, Held, Plain};
use super::names::Names;
use super::numbers::is_number;
use super::records::Records;
use super::scan::{Body, Scan};
use super::text::{excerpt, line_at, line_starts, tidy};
use super::{Csv, DecimalMark, dialect};
use crate::error::CsvError;

const MOST_COLUMNS: usize = 100_000;

/// Columns are tried as plain numbers on this many bytes, before the whole file is.
const TRIAL_BYTES: usize = 1 << 16;

/// The columns to load.
pub(super) struct Request {
    /// Each gets a slot of the grid, in this order.
    pub features: Vec<usize>,
    /// Loaded as plain numbers if that is what they hold and they are not among `texts`, or else as text.
    pub numbers: Vec<usize>,
    pub texts: Vec<usize>,
}

pub(super) struct Sheet<'a> {
    pub csv: &'a Csv,
    text: &'a str,
    pub names: Names,
    pub header_line: usize,
    /// It starts at the first row.
    dialect: Dialect,
    /// Rows with a gap in this column are left out.
    required: Option<usize>,
    body: Body,
    grid: Array2<f64>,
}

impl<'a> Sheet<'a> {
    /// Finds the header that holds `known`. With `skip_gaps`, rows with a gap in that column will be left out.
    pub fn find(csv: &'a Csv, known: &str, skip_gaps: bool) -> Result<Self, CsvError> {
        let text = csv.text.as_str()?;
        let line_start = |line: usize| match line.checked_sub(2) {
            Some(later) => line_starts(text.as_bytes()).nth(later).unwrap_or(text.len()),
            None => 0,
        };
        let dialect = dialect::find(text, csv.separator, csv.header_line.map(line_start), known)?;
        let (mut records, mut spans) = (Records::new(text, dialect), Vec::new());
        records.read(&mut spans).ok_or(CsvError::Empty)?;
        let width = records.filled_width(&spans);
        if width > MOST_COLUMNS {
            return Err(CsvError::TooLarge { what: "columns", limit: MOST_COLUMNS });
        }
        let names = Names::new(spans[..width].iter().map(|&span| tidy(records.cell(span)).to_owned()).collect());
        let required = Some(names.position(known)?).filter(|_| skip_gaps);
        let header_line = line_at(text.as_bytes(), dialect.start);
        let start = records.read(&mut spans).ok_or(CsvError::NoRows { line: header_line })?.offset;
        Ok(Self {
            csv,
            text,
            names,
            header_line,
            dialect: Dialect { start, ..dialect },
            required,
            body: Body::default(),
            grid: Array2::default((0, 0)),
        })
    }

    pub fn load(&mut self, request: &Request) -> Result<(), CsvError> {
        let (mut plan, mut slots) = (vec![Held::Nothing; self.names.all().len()], vec![None; self.names.all().len()]);
        request.features.iter().enumerate().for_each(|(slot, &column)| slots[column] = Some(slot));
        request.numbers.iter().for_each(|&column| plan[column] = Held::plain(DecimalMark::Point, slots[column]));
        request.texts.iter().for_each(|&column| plan[column] = Held::text());
        let (length, width) = (self.text.len(), request.features.len());
        let mut end = length.min(self.dialect.start + TRIAL_BYTES);
        let mut failed = self.scan(&plan, width, end)?;
        if !failed.is_empty() {
            failed.iter().for_each(|&column| plan[column] = Held::plain(DecimalMark::Comma, slots[column]));
            failed = self.scan(&plan, width, end)?;
        }
        while !failed.is_empty() || end < length {
            failed.iter().for_each(|&column| plan[column] = Held::text());
            end = length;
            failed = self.scan(&plan, width, end)?;
        }
        if self.rows() == 0 { Err(CsvError::NoRows { line: self.header_line }) } else { Ok(()) }
    }

    /// Loads the rows that start before `end`, and returns the columns that did not suit the plan.
    fn scan(&mut self, plan: &[Held], slots: usize, end: usize) -> Result<Vec<usize>, CsvError> {
        // An earlier attempt goes first, so that two are never in memory.
        (self.body, self.grid) = Default::default();
        let markers = &self.csv.gap_markers;
        let gaps = Gaps { markers, has_number: markers.iter().any(|marker| is_number(marker)) };
        let Self { text, dialect, header_line, required, .. } = *self;
        (self.body, self.grid) = Scan { text, dialect, header_line, required, plan, slots, gaps }.rows_before(end)?;
        Ok((0..plan.len()).filter(|&column| matches!(self.body.columns[column], Held::Spoiled)).collect())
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

    /// A column, if it was loaded as plain numbers.
    pub fn plain(&mut self, column: usize) -> Option<&mut Plain> {
        if let Held::Plain(plain) = &mut self.body.columns[column] { Some(plain) } else { None }
    }

    /// Hands over the rows × features, of which only the plain numbers are filled in.
    pub fn take_grid(&mut self) -> Array2<f64> {
        std::mem::take(&mut self.grid)
    }

    /// A column that was loaded as text.
    pub fn cells(&self, column: usize) -> Cells<'_> {
        let Held::Text(texts) = &self.body.columns[column] else { unreachable!("the column was loaded as text") };
        Cells { texts, gap_markers: &self.csv.gap_markers }
    }

    /// The error that places a fault of `column` in the file.
    pub fn locate(&self, column: usize) -> impl Fn(Fault) -> CsvError {
        move |Fault { row, problem }| {
            let (start, mut spans) = (self.body.offsets[row] as usize, Vec::new());
            let mut records = Records::new(self.text, Dialect { start, ..self.dialect });
            records.read(&mut spans);
            let (line, value) = (line_at(self.text.as_bytes(), start), records.cell(spans[column]));
            CsvError::Cell { line, column: self.names.all()[column].clone(), value: excerpt(tidy(value)), problem }
        }
    }
}
