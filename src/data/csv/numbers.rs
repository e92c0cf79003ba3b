//! Numbers as people write them.

use super::cells::{Cells, Fault};
use crate::error::CellProblem;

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
    pub(super) fn parse_all(self, cells: Cells<'_>) -> Result<Vec<f64>, usize> {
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

/// Refuses the first gap among `values` with `problem`.
pub(super) fn refuse_gaps(values: &[f64], problem: CellProblem) -> Result<(), Fault> {
    values.iter().position(|value| value.is_nan()).map_or(Ok(()), |row| Err(Fault { row, problem }))
}
