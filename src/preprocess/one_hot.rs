use ndarray::Array2;

use super::step::{built_in, map_rows};
use super::summary::{Count, level_counts, level_slot};
use super::{Step, Transform};
use crate::data::{Column, Inputs, Rows, Task};
use crate::description::Description;
use crate::error::{OutOfRange, Result};

/// How many levels get a column of their own by default.
pub(crate) const LEVELS_KEPT: usize = 100;

/// Replaces each categorical column by one column of 1 or 0 for each level seen in training, named `column=level`.
///
/// Missing values count as one more level, `(missing)`, so put this before [`Impute`](super::Impute). Rare levels
/// share one column, `(other)`.
///
/// A level that training did not see is neutral: each column gets its share of the training rows. A linear model then
/// adds the levels' mean effect, a tree averages over both sides of a split on them, and k-NN favours no level.
#[derive(Debug, Clone, Copy)]
#[doc(alias("OneHotEncoder", "dummies"))]
pub struct OneHot {
    min_share: f64,
    max_levels: usize,
    drop_first: bool,
}

impl OneHot {
    /// Gives a column to each of the 100 commonest levels.
    pub fn new() -> Self {
        Self { min_share: 0.0, max_levels: LEVELS_KEPT, drop_first: false }
    }

    /// Counts a level as rare if it has less than `share` of the training rows' weight.
    pub fn min_share(self, share: f64) -> Self {
        Self { min_share: share, ..self }
    }

    /// Counts all but the `levels` commonest levels as rare. Ties go to the earlier level.
    pub fn max_levels(self, levels: usize) -> Self {
        Self { max_levels: levels, ..self }
    }

    /// Leaves out the first level's column, so that the others do not add up to the intercept.
    pub fn drop_first(self) -> Self {
        Self { drop_first: true, ..self }
    }

    /// Learns from the `counts` of the slots of the categorical columns at `positions`.
    pub(super) fn learn(self, columns: &[Column], positions: &[usize], counts: &[Vec<Count>]) -> FittedOneHot {
        self.with_common(columns, positions, counts, counts.iter().map(|counts| self.common_slots(counts)).collect())
    }

    /// The slots that are not rare, rising.
    pub(super) fn common_slots(self, counts: &[Count]) -> Vec<usize> {
        let total: f64 = counts.iter().map(|count| count.weight).sum();
        // Sums of weights that differ by their rounding alone are tied, whatever the weights' scale.
        let share = |slot: usize| (counts[slot].weight / total) as f32;
        let is_common = |&slot: &usize| counts[slot].rows > 0 && share(slot) >= self.min_share as f32;
        let mut common: Vec<usize> = (0..counts.len()).filter(is_common).collect();
        if common.len() > self.max_levels {
            common.select_nth_unstable_by(self.max_levels, |&a, &b| share(b).total_cmp(&share(a)).then(a.cmp(&b)));
            common.truncate(self.max_levels);
            common.sort_unstable();
        }
        common
    }

    /// As [`learn`](Self::learn), with each column's `common` slots given.
    pub(super) fn with_common(
        self,
        columns: &[Column],
        positions: &[usize],
        counts: &[Vec<Count>],
        common: Vec<Vec<usize>>,
    ) -> FittedOneHot {
        let mut fitted = FittedOneHot::NOTHING;
        for ((&position, counts), common) in positions.iter().zip(counts).zip(common) {
            let (column, first) = (&columns[position], fitted.names.len());
            let has_rare = counts.iter().filter(|count| count.rows > 0).count() > common.len();
            let (reference, own) = common.split_at(usize::from(self.drop_first).min(common.len()));
            let names = own.iter().map(|&slot| column.levels().get(slot).map_or("(missing)", String::as_str));
            let names = names.chain(has_rare.then_some("(other)"));
            fitted.names.extend(names.map(|level| [column.name(), level].join("=")));

            let mut of_slot: Vec<_> =
                counts.iter().map(|count| (count.rows > 0).then_some(first + own.len())).collect();
            reference.iter().for_each(|&slot| of_slot[slot] = None);
            own.iter().zip(first..).for_each(|(&slot, column)| of_slot[slot] = Some(column));
            let mut unseen: Vec<(usize, f64)> = (first..fitted.names.len()).map(|column| (column, 0.0)).collect();
            for (column, count) in of_slot.iter().zip(counts) {
                column.iter().for_each(|column| unseen[column - first].1 += count.weight);
            }
            let total: f64 = counts.iter().map(|count| count.weight).sum();
            unseen.iter_mut().for_each(|(_, share)| *share /= total);
            fitted.encodings.push(Encoding { of_slot, reference: reference.first().copied(), unseen });
        }
        fitted
    }
}

impl Default for OneHot {
    fn default() -> Self {
        Self::new()
    }
}

/// A fitted [`OneHot`].
#[derive(Debug, Clone, PartialEq)]
pub struct FittedOneHot {
    pub(super) encodings: Vec<Encoding>,
    pub(super) names: Vec<String>,
}

/// What each code of one categorical column becomes. Its slots are the levels, and then the missing value.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Encoding {
    /// The new column that holds the 1 for each slot, if there is one.
    pub(super) of_slot: Vec<Option<usize>>,
    /// The slot that is 0 in every column.
    pub(super) reference: Option<usize>,
    /// The new columns and their values for any other code.
    pub(super) unseen: Vec<(usize, f64)>,
}

impl FittedOneHot {
    pub(super) const NOTHING: Self = Self { encodings: Vec::new(), names: Vec::new() };

    /// Writes one row's `codes` to `made`, which starts as zeros.
    #[inline(always)]
    pub(super) fn encode(&self, codes: impl Iterator<Item = f64>, made: &mut [f64]) {
        for (code, encoding) in codes.zip(&self.encodings) {
            match encoding.column_of(code) {
                Some(column) => made[column] = 1.0,
                None if encoding.slot_of(code).is_some_and(|slot| encoding.reference == Some(slot)) => {}
                None => encoding.unseen.iter().for_each(|&(column, share)| made[column] = share),
            }
        }
    }
}

impl Encoding {
    #[inline(always)]
    fn slot_of(&self, code: f64) -> Option<usize> {
        level_slot(code, self.of_slot.len() - 1)
    }

    #[inline(always)]
    pub(super) fn column_of(&self, code: f64) -> Option<usize> {
        self.of_slot[self.slot_of(code)?]
    }
}

impl<T: Task> Step<T> for OneHot {
    type Fitted = FittedOneHot;
    const IS_BUILT_IN: bool = built_in::<Self::Fitted>();

    fn describe(&self) -> Description {
        let mut description = Description::built_in("OneHot");
        if self.min_share != 0.0 {
            description = description.with("min_share", self.min_share);
        }
        if self.max_levels != LEVELS_KEPT {
            description = description.with("max_levels", self.max_levels);
        }
        if self.drop_first { description.with("drop_first", true) } else { description }
    }

    fn fit(&self, rows: &Rows<T>) -> Result<FittedOneHot> {
        OutOfRange::check_share("min_share", self.min_share)?;
        OutOfRange::check_at_least_one("max_levels", self.max_levels)?;
        let columns = rows.schema().columns();
        let all = Vec::from_iter(0..columns.len());
        Ok(self.learn(
            columns,
            &all,
            &level_counts(rows.raw_x(), rows.weights(), columns, &all, &Vec::from_iter(0..rows.len())),
        ))
    }

    fn accepts(&self, column: &Column) -> bool {
        !column.is_numeric()
    }
}

impl Transform for FittedOneHot {
    fn transform(&self, inputs: &Inputs<'_>) -> Result<Array2<f64>> {
        map_rows(inputs.raw_x_of_width(self.encodings.len())?, self.names.len(), |given, made| {
            self.encode(given.iter().copied(), made);
        })
    }

    fn columns(&self, _: &[Column]) -> Vec<Column> {
        self.names.iter().map(Column::numeric).collect()
    }
}
