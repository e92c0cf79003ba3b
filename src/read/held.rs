//! How a column is kept while the rows are split. Keeping numbers as numbers saves a copy of their text.

use super::DecimalMark;
use super::cells::{Texts, is_gap};
use super::decimal::read_decimal;
use super::grid::Values;
use super::records::{Records, Span};
use super::text::tidy;

#[derive(Clone)]
pub(super) enum Held {
    /// Nobody will read the column.
    Nothing,
    Plain(Plain),
    /// It was tried as plain numbers, and holds something else.
    Spoiled,
    Text(Texts),
}

/// Numbers with no thousands separators, and NaN for gaps.
#[derive(Clone)]
pub(super) struct Plain {
    pub mark: DecimalMark,
    pub marks: Marks,
    /// Its column of the grid. If it has none, the numbers are in `values`.
    slot: Option<usize>,
    values: Vec<f64>,
    gaps: usize,
}

/// What the marks in a column can be. A later variant overrules an earlier one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Marks {
    Absent,
    /// All are like the one in `1.234`.
    DecimalOrThousands,
    Decimal,
}

/// What marks a gap.
#[derive(Clone, Copy)]
pub(super) struct Gaps<'a> {
    pub markers: &'a [String],
    /// Whether a marker, such as `-999`, would pass for a number.
    pub has_number: bool,
}

/// One column of a block of rows.
#[derive(Clone, Copy)]
pub(super) struct Strip<'a> {
    pub records: &'a Records<'a>,
    /// Row after row, `width` to a row.
    pub spans: &'a [Span],
    pub width: usize,
    pub column: usize,
}

impl Strip<'_> {
    fn spans(self) -> impl ExactSizeIterator<Item = Span> {
        self.spans.chunks_exact(self.width).map(move |row| row[self.column])
    }
}

impl Held {
    pub fn text() -> Self {
        Self::Text(Texts::default())
    }

    pub fn plain(mark: DecimalMark, slot: Option<usize>) -> Self {
        Self::Plain(Plain { mark, marks: Marks::Absent, slot, values: Vec::new(), gaps: 0 })
    }

    /// The cells of `strip`, kept as this empty column says. `grid` has a row of `slots` for each.
    pub fn filled(&self, strip: Strip<'_>, gaps: Gaps<'_>, grid: &mut [f64], slots: usize) -> Self {
        match self {
            Self::Plain(empty) => {
                let (mut plain, mut values) = (empty.clone(), Vec::new());
                let read = match empty.slot {
                    Some(slot) => plain.read(strip, gaps, grid.get_mut(slot..).unwrap_or_default(), slots),
                    None => {
                        values.resize(strip.spans().len(), 0.0);
                        plain.read(strip, gaps, &mut values, 1)
                    }
                };
                read.map_or(Self::Spoiled, |()| Self::Plain(Plain { values, ..plain }))
            }
            Self::Text(_) => Self::Text(Texts::of(strip.records, strip.spans())),
            Self::Nothing | Self::Spoiled => self.clone(),
        }
    }

    /// Adds the same column of later rows.
    pub fn append(&mut self, later: &Self) {
        match (&mut *self, later) {
            (Self::Plain(plain), Self::Plain(later)) => {
                plain.values.extend_from_slice(&later.values);
                plain.marks = plain.marks.max(later.marks);
                plain.gaps += later.gaps;
            }
            (Self::Text(texts), Self::Text(later)) => texts.append(later),
            (_, Self::Spoiled) => *self = Self::Spoiled,
            _ => {}
        }
    }
}

impl Plain {
    /// Hands over the numbers.
    pub fn take(&mut self) -> Values<'static> {
        match self.slot {
            Some(slot) => Values::Placed { slot, gaps: self.gaps },
            None => Values::Listed(std::mem::take(&mut self.values)),
        }
    }

    /// Writes a number to every `stride`th of `places`, or stops at a cell that is no plain number or gap.
    fn read(&mut self, strip: Strip<'_>, gaps: Gaps<'_>, places: &mut [f64], stride: usize) -> Option<()> {
        let (mark, mut marks) = (self.mark.character() as u8, Marks::Absent);
        for (row, span) in strip.spans().enumerate() {
            let window = strip.records.window(span).filter(|_| !gaps.has_number);
            places[row * stride] = match window.and_then(|(window, length)| read_decimal(window, length, mark)) {
                // Only a cell that may show something new about the marks needs a closer look.
                Some((value, decimals)) if marks == Marks::Decimal || decimals.is_none() => value,
                Some((value, Some(3))) if marks == Marks::DecimalOrThousands && (1.0..1e3).contains(&value.abs()) => {
                    value
                }
                _ => {
                    let value = self.read_cell(tidy(strip.records.cell(span)), gaps)?;
                    marks = self.marks;
                    value
                }
            };
        }
        Some(())
    }

    #[inline(never)]
    fn read_cell(&mut self, cell: &str, gaps: Gaps<'_>) -> Option<f64> {
        let value = self.mark.parse_plain(cell);
        if (value.is_none() || gaps.has_number) && is_gap(cell, gaps.markers) {
            self.gaps += 1;
            return Some(f64::NAN);
        }
        if self.marks != Marks::Decimal && cell.contains(self.mark.character()) {
            let could_be_thousands = self.mark.other().parse(cell).is_some();
            self.marks = if could_be_thousands { Marks::DecimalOrThousands } else { Marks::Decimal };
        }
        value
    }
}
