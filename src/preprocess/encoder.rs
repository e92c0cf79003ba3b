//! What the default steps do to one row.

use std::ops::Range;

use super::impute::indicator_of;
use super::summary::by_kind;
use super::{FittedOneHot, Transform};
use crate::data::Column;

/// `OneHot::new()` and then `Impute::median().with_indicators()`, fitted.
///
/// The levels' columns stand where the first category stood, and the indicators come last.
#[derive(Debug, Clone)]
pub(crate) struct Encoder {
    /// The positions of the numeric columns, and of the others.
    pub(super) numbers: Vec<usize>,
    pub(super) categories: Vec<usize>,
    pub(super) one_hot: FittedOneHot,
    /// The numeric columns that it can fill, rising.
    pub fills: Vec<Fill>,
    /// Where the levels' columns come out.
    pub levels: Range<usize>,
    /// The number of columns that come out.
    pub width: usize,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Fill {
    /// The column's position as it goes in, and as it comes out.
    pub given: usize,
    pub made: usize,
    pub median: f64,
    /// Where its indicator comes out, if training had a gap in it.
    pub indicator: Option<usize>,
}

impl Encoder {
    /// Each of `fills` is a numeric column's position, its median, and whether it gets an indicator.
    pub(super) fn new(
        columns: &[Column],
        one_hot: FittedOneHot,
        fills: impl IntoIterator<Item = (usize, f64, bool)>,
    ) -> Self {
        let (numbers, categories) = by_kind(columns);
        let first = categories.first().copied().unwrap_or(numbers.len());
        let (levels, width) = (first..first + one_hot.names.len(), numbers.len() + one_hot.names.len());
        let mut encoder = Self { numbers, categories, one_hot, fills: Vec::new(), levels, width };
        for (given, median, is_indicated) in fills {
            let indicator = is_indicated.then_some(encoder.width);
            encoder.fills.push(Fill { given, made: encoder.place_of(given), median, indicator });
            encoder.width += usize::from(is_indicated);
        }
        encoder
    }

    /// The number of columns that go in.
    pub fn given_width(&self) -> usize {
        self.numbers.len() + self.categories.len()
    }

    /// The number of categorical columns.
    pub fn categories(&self) -> usize {
        self.categories.len()
    }

    /// How many numeric columns come before `position`.
    pub(super) fn number_of(&self, position: usize) -> usize {
        self.numbers.partition_point(|&number| number < position)
    }

    /// Where the numeric column at `position` comes out.
    pub(super) fn place_of(&self, position: usize) -> usize {
        if position < self.levels.start { position } else { self.number_of(position) + self.levels.len() }
    }

    /// The columns that come out as 0 or 1 for a training row, rising.
    pub fn indicators(&self) -> impl Iterator<Item = usize> {
        self.levels.clone().chain(self.fills.iter().filter_map(|fill| fill.indicator))
    }

    pub(super) fn columns(&self, given: &[Column]) -> Vec<Column> {
        let mut columns: Vec<Column> = self.numbers.iter().map(|&position| given[position].clone()).collect();
        columns.splice(self.levels.start..self.levels.start, self.one_hot.columns(&[]));
        columns.extend(self.fills.iter().filter_map(|fill| fill.indicator.map(|_| indicator_of(&given[fill.given]))));
        columns
    }

    /// Writes one row. A gap in a column that it cannot fill stays.
    #[inline(always)]
    pub fn encode(&self, given: &[f64], made: &mut [f64]) {
        let Range { start, end } = self.levels;
        made[..start].copy_from_slice(&given[..start]);
        made[start..end].fill(0.0);
        self.one_hot.encode(self.categories.iter().map(|&position| given[position]), &mut made[start..end]);
        made[end..].iter_mut().zip(&self.numbers[start..]).for_each(|(made, &position)| *made = given[position]);
        for fill in &self.fills {
            let (value, is_gap) = (given[fill.given], given[fill.given].is_nan());
            made[fill.made] = std::hint::select_unpredictable(is_gap, fill.median, value);
            if let Some(indicator) = fill.indicator {
                made[indicator] = f64::from(is_gap);
            }
        }
    }

    /// Whether `wider` has seen a level that this has not.
    pub fn lacks_levels_of(&self, wider: &Self) -> bool {
        let mut slots = self
            .one_hot
            .encodings
            .iter()
            .zip(&wider.one_hot.encodings)
            .flat_map(|(own, wide)| own.of_slot.iter().zip(&wide.of_slot));
        slots.any(|(own, wide)| own.is_none() && wide.is_some())
    }

    /// Whether a row has a level that training did not see.
    pub fn has_unseen_level(&self, given: &[f64]) -> bool {
        self.categories
            .iter()
            .zip(&self.one_hot.encodings)
            .any(|(&position, own)| own.column_of(given[position]).is_none())
    }

    /// The columns that are 1 for every training row, each being the only one of its category.
    pub fn constants(&self) -> impl Iterator<Item = usize> {
        let lone = self.one_hot.encodings.iter().filter(|encoding| encoding.unseen.len() == 1);
        lone.map(|encoding| self.levels.start + encoding.unseen[0].0)
    }

    /// Each column that comes out, as multiples of those of `wider`, for any row with no unseen level.
    ///
    /// `wider` must fill the same columns, and have a column for every level and gap that has one here.
    pub fn in_terms_of(&self, wider: &Self) -> Vec<Vec<(usize, f64)>> {
        let mut parts = vec![Vec::new(); self.width];
        self.numbers.iter().for_each(|&given| parts[self.place_of(given)].push((wider.place_of(given), 1.0)));
        for (own, wide) in self.fills.iter().zip(&wider.fills) {
            let Some(gaps) = wide.indicator else { continue };
            parts[own.made].push((gaps, own.median - wide.median));
            own.indicator.into_iter().for_each(|indicator| parts[indicator].push((gaps, 1.0)));
        }
        let mut is_used = vec![false; wider.levels.len()];
        for (own, wide) in self.one_hot.encodings.iter().zip(&wider.one_hot.encodings) {
            for (own, wide) in own.of_slot.iter().zip(&wide.of_slot).filter_map(|(own, wide)| own.zip(*wide)) {
                if !std::mem::replace(&mut is_used[wide], true) {
                    parts[self.levels.start + own].push((wider.levels.start + wide, 1.0));
                }
            }
        }
        parts
    }
}
