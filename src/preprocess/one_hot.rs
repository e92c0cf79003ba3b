use ndarray::{Array2, ArrayView2};

use super::step::map_rows;
use super::summary::{level_slot, level_weights};
use super::{Step, Transform};
use crate::data::{Column, ColumnKind, Inputs, Rows, Task};
use crate::description::Description;
use crate::error::{OutOfRange, Result};

const DEFAULT_MAX_LEVELS: usize = 100;

/// Replaces each categorical column by one column of 1 or 0 for each level seen in training, named `column=level`.
///
/// Missing values count as one more level, `(missing)`. Rare levels share one column, `(other)`. A level that
/// training did not see goes there too, or is 0 in every column if no level was rare.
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

    fn learn(self, x: ArrayView2<'_, f64>, columns: &[Column], weights: Option<&[f64]>) -> FittedOneHot {
        let mut fitted = FittedOneHot { encodings: Vec::new(), names: Vec::new() };
        for (codes, column) in x.columns().into_iter().zip(columns) {
            let levels: &[String] = match column.kind() {
                ColumnKind::Categorical(levels) => levels,
                ColumnKind::Numeric => &[],
            };
            let totals = level_weights(codes, levels.len(), weights);
            let total: f64 = totals.iter().sum();
            let mut common: Vec<usize> = (0..totals.len()).filter(|&slot| totals[slot] > 0.0).collect();
            let seen = common.len();
            common.retain(|&slot| totals[slot] / total >= self.min_share);
            common.sort_by(|&a, &b| totals[b].total_cmp(&totals[a]));
            common.truncate(self.max_levels);
            common.sort_unstable();

            let mut add = |level: &str| {
                fitted.names.push(format!("{}={level}", column.name()));
                fitted.names.len() - 1
            };
            let own_column = |(rank, &slot): (usize, &usize)| {
                (rank > 0 || !self.drop_first).then(|| add(levels.get(slot).map_or("(missing)", String::as_str)))
            };
            let own: Vec<Option<usize>> = common.iter().enumerate().map(own_column).collect();
            let other = (common.len() < seen).then(|| add("(other)"));
            let mut of_slot = vec![other; totals.len()];
            common.into_iter().zip(own).for_each(|(slot, own)| of_slot[slot] = own);
            fitted.encodings.push(Encoding { of_slot, other });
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

/// Which new column, if any, holds the 1 for each code of one categorical column.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Encoding {
    /// For each level, then for a missing value.
    pub(super) of_slot: Vec<Option<usize>>,
    /// For a code beyond the levels.
    pub(super) other: Option<usize>,
}

impl<T: Task> Step<T> for OneHot {
    type Fitted = FittedOneHot;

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
        Ok(self.learn(rows.raw_x(), rows.schema().columns(), rows.weights()))
    }

    fn accepts(&self, column: &Column) -> bool {
        !column.is_numeric()
    }
}

impl Transform for FittedOneHot {
    fn transform(&self, inputs: &Inputs<'_>) -> Result<Array2<f64>> {
        map_rows(inputs.raw_x_of_width(self.encodings.len())?, self.names.len(), |given, made| {
            for (&code, Encoding { of_slot, other }) in given.iter().zip(&self.encodings) {
                if let Some(column) = level_slot(code, of_slot.len() - 1).map_or(*other, |slot| of_slot[slot]) {
                    made[column] = 1.0;
                }
            }
        })
    }

    fn columns(&self, _: &[Column]) -> Vec<Column> {
        self.names.iter().map(Column::numeric).collect()
    }
}
