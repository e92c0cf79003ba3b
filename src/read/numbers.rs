//! Numbers as people write them.

use super::cells::{Cells, Fault};
use super::grid::Values;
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
    pub(super) fn character(self) -> char {
        if self == Self::Point { '.' } else { ',' }
    }

    pub(super) fn other(self) -> Self {
        if self == Self::Point { Self::Comma } else { Self::Point }
    }

    /// The finite number that `cell` spells with this mark.
    #[inline]
    pub(super) fn parse(self, cell: &str) -> Option<f64> {
        self.parse_plain(cell).or_else(|| self.parse_plain(&self.respell(cell)?))
    }

    /// The same, if it has no thousands separators.
    #[inline]
    pub(super) fn parse_plain(self, cell: &str) -> Option<f64> {
        match self {
            Self::Point => plain_number(cell),
            Self::Comma if cell.contains('.') => None,
            Self::Comma => plain_number(&cell.replace(',', ".")),
        }
    }

    /// `cell` without its thousands separators and typographic minus, if it has any and the groups are of three digits.
    fn respell(self, cell: &str) -> Option<String> {
        let (mark, other) = (self.character(), self.other().character());
        let unsigned = cell.strip_prefix(['-', '\u{2212}', '+']).unwrap_or(cell);
        let is_separator = |c: char| c == other || matches!(c, ' ' | '\u{a0}' | '\u{202f}' | '\u{2009}' | '\'' | '’');
        let digits = unsigned.bytes().take_while(u8::is_ascii_digit).count();
        let sign = if cell.starts_with(['-', '\u{2212}']) { "-" } else { "" };
        if !unsigned[digits..].starts_with(is_separator) {
            let is_number = digits > 0 || unsigned.starts_with(mark);
            return (is_number && cell.starts_with('\u{2212}')).then(|| [sign, unsigned].concat());
        }
        let (whole, fraction) = unsigned.split_at(unsigned.find(mark).unwrap_or(unsigned.len()));
        let is_group = |group: &str| group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit());
        let fits =
            (1..=3).contains(&digits) && !whole.starts_with('0') && whole.split(is_separator).skip(1).all(is_group);
        fits.then(|| [sign].into_iter().chain(whole.split(is_separator)).chain([fraction]).collect())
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
pub(super) type Numbers = Result<Values<'static>, usize>;

pub(super) fn require_numbers(numbers: Numbers) -> Result<Values<'static>, Fault> {
    numbers.map_err(|row| Fault { row, problem: CellProblem::NotANumber })
}

/// Refuses the first gap among `values` with `problem`.
pub(super) fn refuse_gaps<'a>(values: impl IntoIterator<Item = &'a f64>, problem: CellProblem) -> Result<(), Fault> {
    values.into_iter().position(|value| value.is_nan()).map_or(Ok(()), |row| Err(Fault { row, problem }))
}
