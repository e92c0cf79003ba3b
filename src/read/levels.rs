//! Cells as categories, classes or groups.

use std::cmp::Ordering;

use foldhash::HashMap;

use super::Merged;
use super::names::excerpt;
use super::sheet::{Cell, Counted, Fault, Kind};
use super::speller::{Speller, composed};
use crate::data::codes_by_key;
use crate::error::CellProblem;
use crate::numeric::once::Once;

pub(super) const MOST_CATEGORIES: usize = 50_000;
pub(super) const MOST_CLASSES: usize = 1000;

/// The distinct values of a column.
pub(super) struct Levels {
    /// Each value's commonest spelling. They are sorted, numbers first, so that the order of the rows does not matter.
    pub names: Vec<String>,
    pub merged: Vec<Merged>,
}

impl Levels {
    /// With `is_exact`, each spelling is a value of its own.
    pub fn of<'a>(
        cells: impl Iterator<Item = Counted<'a>>,
        speller: &Speller,
        is_exact: bool,
        limit: usize,
    ) -> Result<Self, Fault> {
        let (mut counts, mut values) =
            (HashMap::<Cell<'a>, usize>::default(), HashMap::<String, Vec<Cell<'a>>>::default());
        for Counted { cell, row, count } in cells {
            let known = counts.entry(cell).or_default();
            if *known == 0
                && let Some(identity) = speller.identity(cell, is_exact)
            {
                values.entry(identity).or_default().push(cell);
            }
            *known += count;
            if values.len() > limit {
                return Err(Fault { row, problem: CellProblem::TooManyLevels { limit } });
            }
        }
        let level = |mut spellings: Vec<Cell<'a>>| {
            spellings.sort_by_key(|cell| (std::cmp::Reverse(counts[cell]), cell.text));
            let number = speller.key(spellings[0]).parse().ok().filter(|number: &f64| number.is_finite());
            let kept = composed(spellings[0].text).into_owned();
            let others =
                spellings.iter().filter(|cell| composed(cell.text) != kept).map(|cell| excerpt(cell.text)).collect();
            (number, Merged { kept, others })
        };
        let mut levels: Vec<(Option<f64>, Merged)> = values.into_values().map(level).collect();
        levels.sort_by(|(a, first), (b, second)| numbers_first(*a, *b).then_with(|| first.kept.cmp(&second.kept)));
        let mut names: Vec<String> = levels.iter().map(|(_, level)| level.kept.clone()).collect();
        names.dedup();
        Ok(Self {
            names,
            merged: levels.into_iter().map(|(_, level)| level).filter(|level| !level.others.is_empty()).collect(),
        })
    }
}

fn numbers_first(a: Option<f64>, b: Option<f64>) -> Ordering {
    a.unwrap_or(f64::INFINITY).total_cmp(&b.unwrap_or(f64::INFINITY))
}

/// What a cell is among known levels.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Code {
    Level(usize),
    Gap,
    Unseen,
}

/// Finds cells among known levels.
pub(super) struct Codes<'a> {
    speller: &'a Speller,
    levels: &'a [String],
    exact: HashMap<&'a str, usize>,
    /// Made when a cell first matches no level exactly.
    by_key: Once<HashMap<String, Option<usize>>>,
}

impl<'a> Codes<'a> {
    pub fn of(levels: &'a [String], speller: &'a Speller) -> Self {
        Self { speller, levels, exact: levels.iter().map(String::as_str).zip(0..).collect(), by_key: Once::default() }
    }

    /// The level that `cell` spells letter for letter.
    #[inline]
    pub fn exact(&self, cell: Cell<'_>) -> Option<Code> {
        self.exact.get(cell.text).filter(|_| cell.kind != Kind::Null).map(|&code| Code::Level(code))
    }

    /// A level comes before a gap marker that it spells, since the training data may have had other markers.
    pub fn get(&self, cell: Cell<'_>) -> Code {
        if let Some(code) = self.exact(cell).or_else(|| self.exact(Cell { text: &composed(cell.text), ..cell })) {
            return code;
        }
        if self.speller.identity(cell, true).is_none() {
            return Code::Gap;
        }
        let by_key = self.by_key.get_or_make(|| codes_by_key(self.levels, |level| self.speller.key(Cell::text(level))));
        match by_key.get(&self.speller.key(cell)) {
            Some(&Some(code)) => Code::Level(code),
            _ if self.speller.is_gap(cell) => Code::Gap,
            _ => Code::Unseen,
        }
    }
}
