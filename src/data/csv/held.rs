//! How a column is kept while the rows are split. Keeping numbers as numbers saves a copy of their text.

use super::DecimalMark;
use super::cells::{Texts, is_gap};
use super::numbers::plain_number;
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

/// Numbers as a program writes them, with NaN for gaps.
#[derive(Clone, Default)]
pub(super) struct Plain {
    pub values: Vec<f64>,
    pub points: Points,
}

/// What the points in a column can be. A later variant overrules an earlier one.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Points {
    #[default]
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

impl Held {
    pub fn text() -> Self {
        Self::Text(Texts::default())
    }

    /// Whether the column must be loaded again, as text.
    pub fn needs_text(&self) -> bool {
        matches!(self, Self::Spoiled | Self::Plain(Plain { points: Points::DecimalOrThousands, .. }))
    }

    #[inline]
    pub fn push(&mut self, cell: &str, gaps: Gaps<'_>) {
        match self {
            Self::Plain(plain) => {
                let quick = if gaps.has_number { None } else { plain_number(cell) };
                match quick.or_else(|| padded_or_gap(cell, gaps)) {
                    Some(value) => plain.push(value, cell),
                    None => *self = Self::Spoiled,
                }
            }
            Self::Text(texts) => texts.push(cell),
            Self::Nothing | Self::Spoiled => {}
        }
    }

    /// Adds the same column of later rows.
    pub fn append(&mut self, later: &Self) {
        match (&mut *self, later) {
            (Self::Plain(plain), Self::Plain(later)) => {
                plain.values.extend_from_slice(&later.values);
                plain.points = plain.points.max(later.points);
            }
            (Self::Text(texts), Self::Text(later)) => texts.append(later),
            (_, Self::Spoiled) => *self = Self::Spoiled,
            _ => {}
        }
    }
}

fn padded_or_gap(cell: &str, gaps: Gaps<'_>) -> Option<f64> {
    let cell = tidy(cell);
    if is_gap(cell, gaps.markers) { Some(f64::NAN) } else { plain_number(cell) }
}

impl Plain {
    #[inline]
    fn push(&mut self, value: f64, cell: &str) {
        self.values.push(value);
        if self.points != Points::Decimal && cell.bytes().any(|byte| byte == b'.') && !value.is_nan() {
            let could_be_thousands = DecimalMark::Comma.parse(tidy(cell)).is_some();
            self.points = if could_be_thousands { Points::DecimalOrThousands } else { Points::Decimal };
        }
    }
}
