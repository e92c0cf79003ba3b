use ndarray::{Array2, ArrayView2};

use super::step::map_rows;
use super::summary::{level_slot, level_weights, levels_of};
use super::{Step, Transform};
use crate::data::{Column, Inputs, Rows, Task};
use crate::description::Description;
use crate::error::{OutOfRange, Result};

const DEFAULT_MAX_LEVELS: usize = 100;

/// Replaces each categorical column by one column of 1 or 0 for each level seen in training, named `column=level`.
///
/// Missing values count as one more level, `(missing)`. Rare levels share one column, `(other)`.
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
        Self { min_share: 0.0, max_levels: DEFAULT_MAX_LEVELS, drop_first: false }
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

    /// Learns from the categorical columns at `positions`.
    pub(super) fn learn(
        self,
        x: ArrayView2<'_, f64>,
        columns: &[Column],
        positions: &[usize],
        weights: Option<&[f64]>,
    ) -> FittedOneHot {
        let mut fitted = FittedOneHot::NOTHING;
        for (totals, &position) in level_weights(x, columns, positions, weights).iter().zip(positions) {
            let (column, first) = (&columns[position], fitted.names.len());
            let (common, has_rare) = self.common_slots(totals);
            let (reference, own) = common.split_at(usize::from(self.drop_first).min(common.len()));
            let names = own.iter().map(|&slot| levels_of(column).get(slot).map_or("(missing)", String::as_str));
            let names = names.chain(has_rare.then_some("(other)"));
            fitted.names.extend(names.map(|level| format!("{}={level}", column.name())));

            let mut of_slot: Vec<_> = totals.iter().map(|&total| (total > 0.0).then_some(first + own.len())).collect();
            reference.iter().for_each(|&slot| of_slot[slot] = None);
            own.iter().zip(first..).for_each(|(&slot, column)| of_slot[slot] = Some(column));
            let mut unseen: Vec<(usize, f64)> = (first..fitted.names.len()).map(|column| (column, 0.0)).collect();
            for (column, total) in of_slot.iter().zip(totals) {
                column.iter().for_each(|column| unseen[column - first].1 += total);
            }
            let total: f64 = totals.iter().sum();
            unseen.iter_mut().for_each(|(_, share)| *share /= total);
            fitted.encodings.push(Encoding { of_slot, reference: reference.first().copied(), unseen });
        }
        fitted
    }

    /// Given the weight of each slot: those that are not rare, rising, and whether any is rare.
    fn common_slots(self, totals: &[f64]) -> (Vec<usize>, bool) {
        let total: f64 = totals.iter().sum();
        let mut common: Vec<usize> = (0..totals.len()).filter(|&slot| totals[slot] > 0.0).collect();
        let seen = common.len();
        // Sums of weights that differ by their rounding alone are tied, whatever the weights' scale.
        let share = |slot: usize| (totals[slot] / total) as f32;
        common.retain(|&slot| share(slot) >= self.min_share as f32);
        if common.len() > self.max_levels {
            common.select_nth_unstable_by(self.max_levels, |&a, &b| share(b).total_cmp(&share(a)).then(a.cmp(&b)));
            common.truncate(self.max_levels);
            common.sort_unstable();
        }
        let has_rare = common.len() < seen;
        (common, has_rare)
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
    #[inline]
    pub(super) fn encode(&self, codes: impl Iterator<Item = f64>, made: &mut [f64]) {
        for (code, Encoding { of_slot, reference, unseen }) in codes.zip(&self.encodings) {
            let slot = level_slot(code, of_slot.len() - 1);
            match slot.and_then(|slot| of_slot[slot]) {
                Some(column) => made[column] = 1.0,
                None if slot.is_some() && slot == *reference => {}
                None => unseen.iter().for_each(|&(column, share)| made[column] = share),
            }
        }
    }
}

impl<T: Task> Step<T> for OneHot {
    type Fitted = FittedOneHot;
    const IS_BUILT_IN: bool = true;

    fn describe(&self) -> Description {
        let mut description = Description::built_in("OneHot");
        if self.min_share != 0.0 {
            description = description.with("min_share", self.min_share);
        }
        if self.max_levels != DEFAULT_MAX_LEVELS {
            description = description.with("max_levels", self.max_levels);
        }
        if self.drop_first { description.with("drop_first", true) } else { description }
    }

    fn fit(&self, rows: &Rows<T>) -> Result<FittedOneHot> {
        OutOfRange::check_share("min_share", self.min_share)?;
        OutOfRange::check_at_least_one("max_levels", self.max_levels)?;
        let columns = rows.schema().columns();
        Ok(self.learn(rows.raw_x(), columns, &Vec::from_iter(0..columns.len()), rows.weights()))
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
