//! Rows to predict, matched to a schema by name.

use std::borrow::Cow;

use foldhash::HashMap;
use ndarray::{Array2, ArrayView2};

use super::Csv;
use super::cells::{GAP_MARKERS, is_gap};
use super::grid::{Values, complete};
use super::levels::{composed, fold_level};
use super::mark::read_numbers;
use super::names::Names;
use super::numbers::{plain_number, refuse_gaps, require_numbers};
use super::sheet::{Request, Sheet};
use super::text::{excerpt, tidy};
use crate::data::{Column, ColumnKind, Schema};
use crate::error::{CellProblem, CsvError, Result};

impl Schema {
    /// A file's rows as a matrix with this schema's columns and category codes.
    ///
    /// Columns are matched by name, in any order, and others are ignored. Of the file's settings, only those about
    /// its spelling apply. A category that the schema lacks gets the code after its last level, which a
    /// [`FittedModel`](crate::model::FittedModel) takes for a level that training did not see.
    ///
    /// # Errors
    /// If a column is absent, or a cell is no number, a known category in another spelling, or a gap that the schema does not allow.
    pub fn encode_csv(&self, csv: &Csv) -> Result<Array2<f64>> {
        let mut sheet = Sheet::find(csv, self.columns.first().ok_or(CsvError::NoFeatures)?.name(), false)?;
        let positions = sheet.names.positions(self.columns.iter().map(Column::name))?;
        let columns = || self.columns.iter().zip(positions.iter().copied());
        let of_kind = |numeric: bool| -> Vec<usize> {
            columns().filter(|(column, _)| (column.kind == ColumnKind::Numeric) == numeric).map(|(_, at)| at).collect()
        };
        let request = Request { features: positions.clone(), numbers: of_kind(true), texts: of_kind(false) };
        let mut numbers = read_numbers(&mut sheet, request)?.1.into_iter();
        let grid = sheet.take_grid();
        let mut encode = |column: &Column, position| {
            let values = match &column.kind {
                ColumnKind::Numeric => require_numbers(numbers.next().expect("each numeric column was read"))?,
                ColumnKind::Categorical(levels) => {
                    let (cells, mut codes) = (sheet.cells(position), Codes::of(levels));
                    let code = |(entry, (cell, is_gap))| {
                        codes.get(cell, is_gap).map_err(|problem| cells.blame(entry, problem))
                    };
                    let of_entry = cells.entries().enumerate().map(code).collect::<Result<_, _>>()?;
                    Values::Coded { entries: cells.entry_of_row(), of_entry }
                }
            };
            if !self.allows_missing && values.gaps() > 0 {
                refuse_gaps(&values.view(&grid), CellProblem::UnexpectedGap)?;
            }
            Ok(values)
        };
        let values = columns().map(|(column, position)| encode(column, position).map_err(sheet.locate(position)));
        let values = values.enumerate().map(|(slot, values)| Ok((slot, values?))).collect::<Result<Vec<_>>>()?;
        Ok(complete(grid, &values))
    }

    /// One record of (name, value) pairs as a matrix of one row, with this schema's columns and category codes.
    ///
    /// Fields are matched by name, in any order, and others are ignored. Numbers are spelled as Rust prints them.
    /// Categories are encoded as by [`encode_csv`](Self::encode_csv).
    ///
    /// # Errors
    /// If a field is absent or given twice, or is no number, a known category in another spelling, or a gap that the schema does not allow.
    pub fn encode_record(
        &self,
        record: impl IntoIterator<Item = (impl AsRef<str>, impl ToString)>,
    ) -> Result<Array2<f64>> {
        let (names, values): (Vec<String>, Vec<String>) =
            record.into_iter().map(|(name, value)| (name.as_ref().to_owned(), value.to_string())).unzip();
        let positions = Names::new(names).positions(self.columns.iter().map(Column::name))?;
        let encode = |(column, position): (&Column, usize)| {
            let field = tidy(&values[position]);
            self.encode_field(&column.kind, field).map_err(|problem| CsvError::Field {
                column: column.name.clone(),
                value: excerpt(field),
                problem,
            })
        };
        let row = self.columns.iter().zip(positions).map(encode).collect::<Result<ndarray::Array1<f64>, _>>()?;
        Ok(row.insert_axis(ndarray::Axis(0)))
    }

    fn encode_field(&self, kind: &ColumnKind, field: &str) -> Result<f64, CellProblem> {
        let is_gap = is_gap(field, &GAP_MARKERS);
        let value = match kind {
            ColumnKind::Numeric if is_gap => f64::NAN,
            ColumnKind::Numeric => plain_number(field).ok_or(CellProblem::NotANumber)?,
            ColumnKind::Categorical(levels) => Codes::of(levels).get(field, is_gap)?,
        };
        if value.is_nan() && !self.allows_missing { Err(CellProblem::UnexpectedGap) } else { Ok(value) }
    }

    /// This schema, with one more level in each column where `x` has the code for a level that training did not see.
    pub(crate) fn admitting_unseen(&self, x: ArrayView2<'_, f64>) -> Cow<'_, Self> {
        let mut schema = Cow::Borrowed(self);
        for (position, (column, codes)) in self.columns.iter().zip(x.columns()).enumerate() {
            if let ColumnKind::Categorical(levels) = &column.kind
                && codes.iter().any(|&code| code == levels.len() as f64)
            {
                schema.to_mut().columns[position].kind =
                    ColumnKind::Categorical([levels, &["(unseen)".into()][..]].concat());
            }
        }
        schema
    }
}

/// The codes of one column's levels.
struct Codes<'a> {
    levels: &'a [String],
    exact: HashMap<Cow<'a, str>, usize>,
    /// Built when a cell first matches no level exactly.
    folded: Option<HashMap<String, &'a String>>,
}

impl<'a> Codes<'a> {
    fn of(levels: &'a [String]) -> Self {
        Self { levels, exact: levels.iter().map(|level| composed(level)).zip(0..).collect(), folded: None }
    }

    /// A known level comes before a gap marker, since the training file may have been read with other markers.
    fn get(&mut self, cell: &str, is_gap: bool) -> Result<f64, CellProblem> {
        match self.exact.get(&*composed(cell)) {
            Some(&code) => Ok(code as f64),
            None if is_gap => Ok(f64::NAN),
            None => {
                let fold = || self.levels.iter().map(|level| (fold_level(level), level)).collect();
                match self.folded.get_or_insert_with(fold).get(&fold_level(cell)) {
                    Some(level) => Err(CellProblem::MisspelledLevel { known: excerpt(level) }),
                    None => Ok(self.levels.len() as f64),
                }
            }
        }
    }
}
