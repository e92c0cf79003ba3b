//! Numbers as people write them.

use rayon::prelude::*;

use super::sheet::{Cells, Fault, Sheet};
use crate::error::{CellProblem, CsvError};

/// What separates a number's whole part from its fraction. The other mark, or a space, may separate thousands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DecimalMark {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}

impl DecimalMark {
    /// The finite number that `cell` spells with this mark.
    #[inline]
    pub(super) fn parse(self, cell: &str) -> Option<f64> {
        let plain = if self == Self::Point || !cell.contains('.') { plain_number(cell) } else { None };
        plain.or_else(|| plain_number(&self.respell(cell)?))
    }

    /// `cell` with a decimal point and no thousands separators, if those stand between groups of three digits.
    fn respell(self, cell: &str) -> Option<String> {
        let (mark, other) = if self == Self::Point { ('.', ',') } else { (',', '.') };
        let unsigned = cell.strip_prefix(['-', '\u{2212}', '+']).unwrap_or(cell);
        if !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == mark) {
            return None;
        }
        let mut plain = String::with_capacity(cell.len());
        plain.extend(cell.starts_with(['-', '\u{2212}']).then_some('-'));
        let (whole, fraction) = unsigned.split_once(mark).map_or((unsigned, None), |(whole, rest)| (whole, Some(rest)));
        let separators = [other, ' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];
        let is_grouped = whole.contains(separators);
        for (position, group) in whole.split(separators).enumerate() {
            let fits = if position == 0 { group.len() <= 3 && !group.starts_with('0') } else { group.len() == 3 };
            if is_grouped && !(fits && group.bytes().all(|byte| byte.is_ascii_digit())) {
                return None;
            }
            plain.push_str(group);
        }
        plain.extend(fraction.into_iter().flat_map(|digits| [".", digits]));
        Some(plain)
    }

    /// Every cell as a number, with NaN for gaps, or the first row that is neither.
    fn parse_all(self, cells: Cells<'_>) -> Result<Vec<f64>, usize> {
        let mut values = Vec::with_capacity(cells.len());
        for row in 0..cells.len() {
            values.push(cells.get(row).map_or(Some(f64::NAN), |cell| self.parse(cell)).ok_or(row)?);
        }
        Ok(values)
    }
}

/// The finite number that `text` spells as a program would.
#[inline]
pub(super) fn plain_number(text: &str) -> Option<f64> {
    fast_float2::parse(text).ok().filter(|value: &f64| value.is_finite())
}

/// Whether `cell` is a number under either mark.
pub(super) fn is_number(cell: &str) -> bool {
    DecimalMark::Point.parse(cell).or_else(|| DecimalMark::Comma.parse(cell)).is_some()
}

/// A column's numbers, with NaN for gaps, or its first row that holds something else.
pub(super) type Numbers = Result<Vec<f64>, usize>;

pub(super) fn require_numbers(numbers: Numbers) -> Result<Vec<f64>, Fault> {
    numbers.map_err(|row| Fault { row, problem: CellProblem::NotANumber })
}

/// A column read under each mark.
struct Readings {
    point: Numbers,
    /// `None` if the column has no marks, and so reads the same.
    comma: Option<Numbers>,
}

impl Readings {
    fn of(cells: Cells<'_>) -> Self {
        let has_marks = cells.contain('.') || cells.contain(',');
        Self {
            point: DecimalMark::Point.parse_all(cells),
            comma: has_marks.then(|| DecimalMark::Comma.parse_all(cells)),
        }
    }

    /// The mark under which the column reads further, if there is one.
    fn vote(&self) -> Option<DecimalMark> {
        let reach = |numbers: &Numbers| numbers.as_ref().map_or_else(|&row| row, Vec::len);
        let (point, comma) = (reach(&self.point), reach(self.comma.as_ref()?));
        (point != comma).then_some(if point > comma { DecimalMark::Point } else { DecimalMark::Comma })
    }

    /// The first cell that the marks read differently, in a column that both can read.
    fn ambiguity(&self) -> Option<Fault> {
        let (Ok(point), Some(Ok(comma))) = (&self.point, &self.comma) else { return None };
        let row = point.iter().zip(comma).position(|(a, b)| a.to_bits() != b.to_bits())?;
        Some(Fault { row, problem: CellProblem::AmbiguousNumber { point: point[row], comma: comma[row] } })
    }
}

/// Reads `columns` as numbers under one decimal mark, which the user gave or the columns show.
pub(super) fn read_numbers(sheet: &Sheet<'_>, columns: &[usize]) -> Result<(DecimalMark, Vec<Numbers>), CsvError> {
    if let Some(mark) = sheet.csv.decimal_mark {
        return Ok((mark, columns.par_iter().map(|&column| mark.parse_all(sheet.cells(column))).collect()));
    }
    let readings: Vec<Readings> = columns.par_iter().map(|&column| Readings::of(sheet.cells(column))).collect();
    // Only a column that is all numbers settles a doubt. One with a bad cell still decides which cell is blamed.
    let votes = |mark, complete: bool| {
        let is_complete = |column: &Readings| column.point.is_ok() || matches!(column.comma, Some(Ok(_)));
        readings.iter().filter(|column| column.vote() == Some(mark) && is_complete(column) == complete).count()
    };
    let [point, comma] = [DecimalMark::Point, DecimalMark::Comma].map(|mark| (votes(mark, true), votes(mark, false)));
    let is_settled = point.0 + comma.0 > 0;
    for (&column, readings) in columns.iter().zip(&readings).filter(|_| !is_settled) {
        // Where commas separate cells, points are decimal by convention.
        let is_conventional = sheet.separator == ',' && comma <= point && !sheet.cells(column).contain(',');
        if let Some(fault) = readings.ambiguity().filter(|_| !is_conventional) {
            return Err(sheet.locate(column)(fault));
        }
    }
    let mark = if comma > point { DecimalMark::Comma } else { DecimalMark::Point };
    let choose = |Readings { point, comma }| comma.filter(|_| mark == DecimalMark::Comma).unwrap_or(point);
    Ok((mark, readings.into_iter().map(choose).collect()))
}
