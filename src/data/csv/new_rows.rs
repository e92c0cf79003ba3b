//! Rows to predict, matched to a schema by name.

use foldhash::HashMap;
use ndarray::Array2;

use super::Csv;
use super::cells::{Fault, GAP_MARKERS, is_gap};
use super::levels::composed;
use super::mark::read_numbers;
use super::names::Names;
use super::numbers::{plain_number, refuse_gaps, require_numbers};
use super::read::side_by_side;
use super::sheet::Sheet;
use super::text::{excerpt, tidy};
use crate::data::schema::list_names;
use crate::data::{Column, ColumnKind, Schema};
use crate::error::{CellProblem, CsvError, Result};

impl Schema {
    /// A file's rows as a matrix with this schema's columns and category codes.
    ///
    /// Columns are matched by name, in any order, and others are ignored. Of the file's settings, only those about
    /// its spelling apply.
    ///
    /// # Errors
    /// If a column is absent, or a cell is no number, no known category, or a gap that the schema does not allow.
    pub fn encode_csv(&self, csv: &Csv) -> Result<Array2<f64>> {
        let mut sheet = Sheet::find(csv, self.columns.first().ok_or(CsvError::NoFeatures)?.name(), false)?;
        let positions = sheet.names.positions(self.columns.iter().map(Column::name))?;
        let columns = || self.columns.iter().zip(positions.iter().copied());
        let of_kind = |numeric: bool| -> Vec<usize> {
            columns().filter(|(column, _)| (column.kind == ColumnKind::Numeric) == numeric).map(|(_, at)| at).collect()
        };
        let mut numbers = read_numbers(&mut sheet, &of_kind(true), &of_kind(false))?.1.into_iter();
        let mut encode = |column: &Column, position| {
            let values = match &column.kind {
                ColumnKind::Numeric => require_numbers(numbers.next().expect("each numeric column was read"))?,
                ColumnKind::Categorical(levels) => {
                    let cells = sheet.cells(position);
                    let codes: HashMap<_, usize> = levels.iter().map(|level| composed(level)).zip(0..).collect();
                    let code = |row| {
                        let known = codes.get(&composed(cells.text(row))).copied();
                        level_code(known, cells.get(row).is_none(), levels).map_err(|problem| Fault { row, problem })
                    };
                    (0..cells.len()).map(code).collect::<Result<_, _>>()?
                }
            };
            if !self.allows_missing {
                refuse_gaps(&values, CellProblem::UnexpectedGap)?;
            }
            Ok(values)
        };
        let values = columns().map(|(column, position)| encode(column, position).map_err(sheet.locate(position)));
        Ok(side_by_side(&values.collect::<Result<Vec<_>, _>>()?, sheet.rows()))
    }

    /// One record of (name, value) pairs as a matrix of one row, with this schema's columns and category codes.
    ///
    /// Fields are matched by name, in any order, and others are ignored. Numbers are spelled as Rust prints them.
    ///
    /// # Errors
    /// If a field is absent or given twice, or is no number, no known category, or a gap that the schema does not allow.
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
            ColumnKind::Categorical(levels) => {
                let field = composed(field);
                level_code(levels.iter().position(|level| composed(level) == field), is_gap, levels)?
            }
        };
        if value.is_nan() && !self.allows_missing { Err(CellProblem::UnexpectedGap) } else { Ok(value) }
    }
}

/// A known level comes before a gap marker, since the training file may have been read with other markers.
fn level_code(known: Option<usize>, is_gap: bool, levels: &[String]) -> Result<f64, CellProblem> {
    match known {
        Some(code) => Ok(code as f64),
        None if is_gap => Ok(f64::NAN),
        None => Err(CellProblem::UnknownLevel { known: list_names(levels.iter().map(String::as_str)) }),
    }
}
