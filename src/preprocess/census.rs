//! What the default steps learn from some rows, in a form from which rows can be taken out.

use ndarray::ArrayView2;

use super::OneHot;
use super::encoder::{Encoder, Fill};
use super::impute::columns_with_gaps;
use super::medians::{Middle, plain_median};
use super::one_hot::LEVELS_KEPT;
use super::summary::{Count, by_kind, level_counts, level_slot};
use crate::data::{Column, RowSet, Rows, Task};
use crate::numeric::once::Once;
use crate::numeric::weights::weight_of;

/// The weight of each level, and the middle of each numeric column with gaps.
///
/// Its encoders can fill every gap of the table, also in a column where only rows that it does not count have one.
pub(crate) struct Census<'a> {
    x: ArrayView2<'a, f64>,
    weights: Option<&'a [f64]>,
    columns: &'a [Column],
    categories: Vec<usize>,
    levels: Vec<Vec<Count>>,
    middles: Vec<Middle>,
    /// For each category, the weight of its commonest rare level.
    cut_offs: Once<Vec<f64>>,
}

impl<'a> Census<'a> {
    pub fn of<T: Task>(rows: &'a Rows<T>) -> Self {
        let (x, schema) = (rows.raw_x(), rows.schema());
        let mut gappy = if schema.allows_missing { columns_with_gaps(x, None) } else { Vec::new() };
        gappy.retain(|&position| schema.columns[position].is_numeric());
        Self::count(x, rows.weights(), schema.columns(), &gappy, &Vec::from_iter(0..rows.len()))
    }

    /// The census of other `rows` of the same table.
    pub fn among(&self, rows: &[usize]) -> Self {
        Self::count(
            self.x,
            self.weights,
            self.columns,
            &Vec::from_iter(self.middles.iter().map(|middle| middle.column)),
            rows,
        )
    }

    fn count(
        x: ArrayView2<'a, f64>,
        weights: Option<&'a [f64]>,
        columns: &'a [Column],
        gappy: &[usize],
        rows: &[usize],
    ) -> Self {
        let (categories, middles) = (by_kind(columns).1, Middle::of_columns(x, weights, gappy, rows));
        let levels = level_counts(x, weights, columns, &categories, rows);
        Self { x, weights, columns, categories, levels, middles, cut_offs: Once::default() }
    }

    /// The default steps, fitted on the counted rows.
    pub fn encoder(&self) -> Encoder {
        self.encoder_with(self.common_slots(OneHot::new()))
    }

    /// The same, with a column for each level that has one without any of the `held` sets of rows.
    pub fn wide_encoder(&self, held: impl Iterator<Item = RowSet>) -> Encoder {
        let mut common = self.common_slots(OneHot::new());
        let pools_levels = common.iter().any(|slots| slots.len() == LEVELS_KEPT);
        for held in held.take_while(|_| pools_levels) {
            for (slots, counts) in common.iter_mut().zip(self.levels_without(&held.to_vec())) {
                slots.extend(OneHot::new().common_slots(&counts));
                slots.sort();
                slots.dedup();
            }
        }
        self.encoder_with(common)
    }

    /// The same, for leaving out any one row. That can only let in the commonest rare level.
    pub fn wide_encoder_for_any_row(&self) -> Encoder {
        self.encoder_with(self.common_slots(OneHot::new().max_levels(LEVELS_KEPT + 1)))
    }

    fn common_slots(&self, step: OneHot) -> Vec<Vec<usize>> {
        self.levels.iter().map(|counts| step.common_slots(counts)).collect()
    }

    fn encoder_with(&self, common: Vec<Vec<usize>>) -> Encoder {
        let one_hot = OneHot::new().with_common(self.columns, &self.categories, &self.levels, common);
        let fills = self.middles.iter().map(|middle| (middle.column, middle.median(), middle.gaps > 0));
        Encoder::new(self.columns, one_hot, fills)
    }

    /// The default steps, fitted on the `rest` of the rows. As a rule, it reads only the `held` ones.
    pub fn encoder_without(&self, held: &[usize], rest: &RowSet) -> Encoder {
        let one_hot = OneHot::new().learn(self.columns, &self.categories, &self.levels_without(held));
        let fill = |(all, gone): (&Middle, Middle)| {
            let plain = || plain_median(self.x, self.weights, all.column, &rest.to_vec());
            (all.column, all.median_without(&gone).unwrap_or_else(plain), all.gaps > gone.gaps)
        };
        let gone = Middle::like(&self.middles, self.x, self.weights, held);
        Encoder::new(self.columns, one_hot, self.middles.iter().zip(gone).map(fill))
    }

    fn levels_without(&self, held: &[usize]) -> Vec<Vec<Count>> {
        let mut counts = level_counts(self.x, self.weights, self.columns, &self.categories, held);
        counts.iter_mut().flatten().zip(self.levels.iter().flatten()).for_each(|(held, all)| *held = all.less(*held));
        counts
    }

    /// Whether the steps fitted without `row` may make other columns, or may not know its level.
    pub fn depends_on(&self, row: usize) -> bool {
        let weight = weight_of(self.weights, row);
        let cut_off = |counts: &Vec<Count>| {
            let mut weights: Vec<f64> = counts.iter().map(|count| count.weight).collect();
            weights.sort_unstable_by(|a, b| b.total_cmp(a));
            weights.get(LEVELS_KEPT).copied().unwrap_or(0.0)
        };
        let cut_offs = self.cut_offs.get_or_make(|| self.levels.iter().map(cut_off).collect());
        let is_at_stake = |((&column, counts), &cut_off): ((&usize, &Vec<Count>), &f64)| {
            level_slot(self.x[[row, column]], counts.len() - 1).is_none_or(|slot| {
                // Shares are compared as `f32`.
                let (own, margin) = (counts[slot], 1e-6 * cut_off);
                own.rows == 1 || (cut_off - margin..=cut_off + weight + margin).contains(&own.weight)
            })
        };
        let is_only_gap = |middle: &Middle| middle.gaps == 1 && self.x[[row, middle.column]].is_nan();
        weight > 0.0
            && (self.categories.iter().zip(&self.levels).zip(cut_offs).any(is_at_stake)
                || self.middles.iter().any(is_only_gap))
    }

    /// By how much the median of `fill` moves without `row`, if that can be told without reading the others.
    pub fn shift_without(&self, fill: &Fill, row: usize) -> Option<f64> {
        let middle = &self.middles[self.middles.partition_point(|middle| middle.column < fill.given)];
        let weight = weight_of(self.weights, row);
        Some(middle.median_without_row(self.x[[row, fill.given]], weight)? - fill.median)
    }
}
