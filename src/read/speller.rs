//! What one cell means, in any role and from any source.

use std::borrow::Cow;

use foldhash::HashSet;
use unicode_normalization::UnicodeNormalization;

use super::amount::{Amount, PADDED_DASH, unit_key};
use super::dates::{Moment, Written};
use super::evidence::Evidence;
use super::sheet::{Cell, Kind, Sheet};
use crate::data::{DateOrder, DecimalMark, Spelling, value_key};
use crate::error::CellProblem;

/// Reads cells under one [`Spelling`].
pub(super) struct Speller {
    pub spelling: Spelling,
    marker_keys: HashSet<String>,
    /// The markers that are numbers, such as -999.
    marker_numbers: Vec<f64>,
}

impl Speller {
    pub fn new(spelling: Spelling) -> Self {
        let mut speller = Self { spelling, marker_keys: HashSet::default(), marker_numbers: Vec::new() };
        let markers = || speller.spelling.gap_markers.iter().map(|marker| marker.trim());
        let number = |marker| speller.under_any_mark(&Amount::of(marker)?, Amount::value);
        (speller.marker_keys, speller.marker_numbers) =
            (markers().map(|marker| speller.key(Cell::text(marker))).collect(), markers().filter_map(number).collect());
        speller
    }

    /// What two cells share if they are the same value.
    pub fn key(&self, cell: Cell<'_>) -> String {
        let amount = Amount::of(cell.text)
            .filter(|amount| cell.kind == Kind::Text && cell.text != PADDED_DASH && amount.unit.is_empty());
        match amount.and_then(|amount| self.under_any_mark(&amount, Amount::respelled)) {
            Some(number) => value_key(&number),
            None if cell.text.is_ascii() => value_key(cell.text),
            None => value_key(&cell.text.nfkc().collect::<String>()),
        }
    }

    /// The cell's [`key`](Self::key), or with `is_exact` its own spelling. `None` for a gap.
    pub fn identity(&self, cell: Cell<'_>, is_exact: bool) -> Option<String> {
        match cell.kind {
            Kind::Null => None,
            _ if is_exact => (!self.spelling.gap_markers.iter().any(|marker| marker == cell.text))
                .then(|| composed(cell.text).into()),
            _ => Some(self.key(cell)).filter(|key| !self.marker_keys.contains(key)),
        }
    }

    pub fn is_gap(&self, cell: Cell<'_>) -> bool {
        if is_plain_number(cell) { self.is_marker_number(cell) } else { self.identity(cell, false).is_none() }
    }

    /// Whether a cell that [is a plain number](is_plain_number) marks a gap.
    #[inline]
    pub fn is_marker_number(&self, cell: Cell<'_>) -> bool {
        !self.marker_numbers.is_empty() && self.number(cell, "").is_ok_and(f64::is_nan)
    }

    /// What `read` makes of `amount` under the sheet's own decimal mark, or failing that under the other.
    pub fn under_any_mark<'a, V>(
        &self,
        amount: &Amount<'a>,
        read: impl Fn(&Amount<'a>, DecimalMark) -> Option<V>,
    ) -> Option<V> {
        self.spelling.decimal_marks.iter().chain(&DecimalMark::ALL).find_map(|&mark| read(amount, mark))
    }

    /// The cell's number, or NaN for a gap. It may have `unit` beside it, and no other.
    #[inline]
    pub fn number(&self, cell: Cell<'_>, unit: &str) -> Result<f64, CellProblem> {
        let value = match self.bare_number(cell) {
            Some(value) if value.is_finite() => value,
            _ => match self.amount(cell, unit) {
                Ok(value) if cell.text != PADDED_DASH => value,
                _ if self.identity(cell, false).is_none() => f64::NAN,
                other => other?,
            },
        };
        Ok(if self.marker_numbers.contains(&value) { f64::NAN } else { value })
    }

    /// The quick way to what [`amount`](Self::amount) gives for a number with no unit, groups or unusual sign.
    #[inline]
    fn bare_number(&self, Cell { kind, text }: Cell<'_>) -> Option<f64> {
        match self.spelling.decimal_marks[..] {
            [DecimalMark::Point] => text.parse().ok(),
            _ if kind == Kind::Number => text.parse().ok(),
            [DecimalMark::Comma] => {
                let mut buffer = [0; 32];
                let swapped = buffer.get_mut(..text.len())?;
                for (place, byte) in swapped.iter_mut().zip(text.bytes()) {
                    *place = if matches!(byte, b'.' | b',') { b'.' + b',' - byte } else { byte };
                }
                str::from_utf8(swapped).ok()?.parse().ok()
            }
            _ => text.parse().ok().filter(|_| !text.contains('.')),
        }
    }

    fn amount(&self, cell: Cell<'_>, unit: &str) -> Result<f64, CellProblem> {
        let amount = Amount::of(cell.text).ok_or(CellProblem::NotANumber)?;
        let mut values = self.spelling.decimal_marks.iter().filter_map(|&mark| amount.value(mark));
        let Some(value) = values.next() else {
            return Err(self
                .under_any_mark(&amount, Amount::value)
                .map_or(CellProblem::NotANumber, |_| CellProblem::OtherMark));
        };
        if !amount.unit.is_empty() && amount.unit != unit && unit_key(&amount.unit) != unit_key(unit) {
            return Err(CellProblem::OtherUnit { unit: unit.to_owned() });
        }
        values
            .find(|&other| other != value)
            .map_or(Ok(value), |comma| Err(CellProblem::AmbiguousNumber { point: value, comma }))
    }

    /// The cell's parts, if it looks like a date or a time of day.
    pub fn written(&self, cell: Cell<'_>) -> Option<Written> {
        Written::of(cell.text, self.spelling.date_format.as_deref())
    }

    /// The cell's date or time of day, or `None` for a gap.
    pub fn moment(&self, cell: Cell<'_>) -> Result<Option<Moment>, CellProblem> {
        if self.is_gap(cell) {
            return Ok(None);
        }
        self.written(cell).ok_or(CellProblem::NotATime)?.moment(&self.spelling).map(Some)
    }

    /// The speller for `sheet`, given which of its columns hold `numbers` and `dates`.
    ///
    /// What this speller was told stands. The rest is as in the `trained` spelling, as far as the cells allow.
    pub fn settled(&self, sheet: &Sheet, numbers: &[usize], dates: &[usize], trained: &Spelling) -> Self {
        let mut spelling = self.spelling.clone();
        if spelling.decimal_marks.len() > 1 {
            let columns = || numbers.iter().map(|&column| &sheet.columns[column]);
            let evidence = Evidence::of(columns().filter(|cells| cells.contain('.') || cells.contain(',')), |cell| {
                let amount = Amount::of(cell.text).filter(|amount| cell.kind == Kind::Text && amount.is_marked())?;
                Some(DecimalMark::ALL.map(|mark| amount.value(mark).is_some()))
            });
            spelling.decimal_marks = evidence.narrow(DecimalMark::ALL, &trained.decimal_marks);
            // Where commas separate cells, or a program wrote them, points are decimal by convention.
            let is_conventional =
                sheet.layout.is_none_or(|layout| layout.separator == ',') && !columns().any(|cells| cells.contain(','));
            if spelling.decimal_marks.len() > 1 && evidence.cells > 0 && is_conventional {
                spelling.decimal_marks = vec![DecimalMark::Point];
            }
        }
        spelling.date_orders = match spelling.date_format {
            Some(_) => Vec::new(),
            None => Evidence::of(dates.iter().map(|&column| &sheet.columns[column]), |cell| self.written(cell)?.fits())
                .narrow(DateOrder::ALL, &trained.date_orders),
        };
        Self::new(spelling)
    }
}

/// `text` with accents composed, so that what looks the same compares the same.
pub(super) fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { text.nfc().collect::<String>().into() }
}

/// Whether `cell` is a typed number, or has at most a minus sign and one mark beside a moderate number of digits.
#[inline]
pub(super) fn is_plain_number(cell: Cell<'_>) -> bool {
    let unsigned = cell.text.strip_prefix('-').unwrap_or(cell.text).as_bytes();
    // A sum below 2 allows one mark and nothing else. A sum below the length asks for a digit.
    let oddity = |byte: &u8| match byte {
        b'0'..=b'9' => 0,
        b'.' | b',' => 1,
        _ => 2,
    };
    cell.kind == Kind::Number
        || unsigned.len() < 100 && unsigned.iter().map(oddity).sum::<usize>() < unsigned.len().min(2)
}
