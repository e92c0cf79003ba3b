//! Deciding what a column holds.

use foldhash::{HashMap, HashSet};

use super::LeftOut;
use super::amount::{Amount, is_currency, is_known_unit, unit_key};
use super::sheet::{Cell, Cells, Counted, Fault, Kind};
use super::speller::{Speller, is_plain_number};
use crate::error::CellProblem;

/// Up to this many distinct values, a column is never taken for a row counter or free text.
pub(super) const FEW: usize = 20;

/// What a column holds.
pub(super) enum Content {
    LeftOut(LeftOut),
    RowCounter,
    /// With this unit, which may be empty.
    Numbers(String),
    Dates,
    /// This many cells of it. If most of them are numbers, the fault blames the first that is not.
    Text {
        cells: usize,
        among_numbers: Option<Fault>,
    },
}

/// Some of a column's cells.
#[derive(Clone, Copy, Default)]
struct Portion {
    cells: usize,
    /// Exact only while the column has few.
    distinct: usize,
    first_row: Option<usize>,
}

impl Portion {
    fn add(&mut self, one: Counted<'_>) {
        (self.cells, self.distinct) = (self.cells + one.count, self.distinct + 1);
        self.first_row.get_or_insert(one.row);
    }

    fn and(self, other: Self) -> Self {
        let first_row = self.first_row.into_iter().chain(other.first_row).min();
        Self { cells: self.cells + other.cells, distinct: self.distinct + other.distinct, first_row }
    }

    fn blame(self, problem: CellProblem) -> Option<Fault> {
        Some(Fault { row: self.first_row?, problem })
    }
}

/// The cells that have one unit beside their number.
#[derive(Default)]
struct WithUnit {
    /// As it is first written.
    unit: String,
    portion: Portion,
    has_fraction: bool,
}

/// How a column's cells divide by their shape.
#[derive(Default)]
pub(super) struct Survey {
    bare: Portion,
    first_bare_non_zero: Option<usize>,
    /// Whether some bare number is more than a text of digits.
    has_sure_number: bool,
    units: Vec<WithUnit>,
    dates: Portion,
    words: Portion,
    /// Exact up to a little past [`FEW`].
    distinct_words: usize,
}

impl Survey {
    pub fn of(cells: &Cells, speller: &Speller) -> Self {
        let (mut survey, mut words) = (Self::default(), HashSet::default());
        let mut units = HashMap::<String, WithUnit>::default();
        for one in cells.counted() {
            if is_plain_number(one.cell) {
                if !speller.is_marker_number(one.cell) {
                    survey.add_bare(one);
                }
                continue;
            }
            match Amount::of(one.cell.text).filter(|amount| speller.under_any_mark(amount, Amount::value).is_some()) {
                _ if speller.is_gap(one.cell) => {}
                Some(amount) if amount.unit.is_empty() => survey.add_bare(one),
                _ if speller.written(one.cell).is_some() => survey.dates.add(one),
                Some(amount) => {
                    let new = || WithUnit { unit: amount.unit.to_string(), ..WithUnit::default() };
                    let same = units.entry(unit_key(&amount.unit)).or_insert_with(new);
                    same.portion.add(one);
                    same.has_fraction |= amount.is_marked();
                }
                None => {
                    survey.words.add(one);
                    words.extend((words.len() <= FEW).then_some(one.cell.text));
                }
            }
        }
        survey.units = units.into_values().collect();
        survey.units.sort_by_key(|same| (std::cmp::Reverse(same.portion.cells), same.portion.first_row));
        Self { distinct_words: words.len(), ..survey }
    }

    #[inline]
    fn add_bare(&mut self, one: Counted<'_>) {
        self.bare.add(one);
        let Cell { kind, text } = one.cell;
        self.has_sure_number =
            self.has_sure_number || kind == Kind::Number || !text.bytes().all(|byte| byte.is_ascii_digit());
        if self.first_bare_non_zero.is_none() && text.contains(|c| matches!(c, '1'..='9')) {
            self.first_bare_non_zero = Some(one.row);
        }
    }

    fn present(&self) -> usize {
        self.units.iter().map(|same| same.portion.cells).sum::<usize>()
            + self.bare.cells
            + self.dates.cells
            + self.words.cells
    }

    /// The unit of a column that must hold numbers. Its cells are checked when they are read.
    pub fn unit(&self) -> Result<String, Fault> {
        let Some(WithUnit { unit, portion, .. }) = self.units.first() else { return Ok(String::new()) };
        let is_usual = portion.cells >= self.bare.cells;
        // Beside `10%` or `5k`, a bare number could be on either scale.
        let may_be_omitted = is_currency(unit)
            || is_usual && is_known_unit(unit) && !matches!(&**unit, "%" | "‰" | "k" | "K" | "M" | "bn");
        match self.first_bare_non_zero {
            Some(row) if !may_be_omitted && is_usual => {
                Err(Fault { row, problem: CellProblem::OtherUnit { unit: unit.clone() } })
            }
            Some(_) if !may_be_omitted => Ok(String::new()),
            _ => Ok(unit.clone()),
        }
    }

    /// What a column holds, of which nothing was declared. In a typed source, texts of digits alone are codes.
    pub fn content(&self, is_typed: bool) -> Result<Content, Fault> {
        let present = self.present();
        let (mut numbers, mut codes) = (self.bare, Portion::default());
        for WithUnit { unit, portion, has_fraction } in &self.units {
            let is_shared = portion.distinct > 1 && 10 * portion.cells >= 9 * present;
            let side = if *has_fraction || is_shared || is_known_unit(unit) { &mut numbers } else { &mut codes };
            *side = side.and(*portion);
        }
        if is_typed && !self.has_sure_number && numbers.cells == self.bare.cells {
            codes = codes.and(std::mem::take(&mut numbers));
        }
        let texts = Portion { distinct: self.distinct_words, ..self.words }.and(codes);
        let others = texts.and(self.dates);
        let spoiled = others.blame(CellProblem::AmongNumbers);
        match spoiled {
            _ if present == 0 => Ok(Content::LeftOut(LeftOut::Empty)),
            _ if 2 * self.dates.cells > present || is_spoiled(self.dates, texts.and(numbers)) => Ok(Content::Dates),
            None => self.unit().map(Content::Numbers),
            Some(fault) if is_spoiled(numbers, others) => Err(fault),
            fault => {
                Ok(Content::Text { cells: present, among_numbers: fault.filter(|_| numbers.cells > others.cells) })
            }
        }
    }
}

/// Whether `others` are an exception among `values`: rare, or a few words that repeat. Ticket codes, some of which
/// happen to be all digits, are neither.
fn is_spoiled(values: Portion, others: Portion) -> bool {
    let is_outnumbered = values.cells >= others.cells || values.distinct > others.distinct;
    values.cells >= 9 * others.cells || is_outnumbered && others.distinct <= FEW
}
