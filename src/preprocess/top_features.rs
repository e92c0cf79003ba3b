use ndarray::{Array2, ArrayView2, Axis, aview1};

use super::step::{built_in, pick_columns};
use super::summary::moments;
use super::{Step, Transform};
use crate::data::{Column, Inputs, Rows, Targets, Task};
use crate::description::Description;
use crate::error::{OutOfRange, Result};
use crate::numeric::weights::weight_of;

/// Keeps the `k` numeric columns that, each alone, say most about the target. They keep their order.
///
/// Columns rank as by the F statistic: by squared correlation with a numeric target, or by the share of their
/// variance that lies between classes. A missing value counts as the column's mean. Ties go to the earlier column.
#[derive(Debug, Clone, Copy)]
#[doc(alias = "SelectKBest")]
pub struct TopFeatures {
    k: usize,
}

impl TopFeatures {
    /// Keeps `k` columns, or all if there are fewer.
    pub fn new(k: usize) -> Self {
        Self { k }
    }
}

/// A fitted [`TopFeatures`].
#[derive(Debug, Clone, PartialEq)]
pub struct FittedTopFeatures {
    pub(super) width: usize,
    pub(super) kept: Vec<usize>,
}

impl FittedTopFeatures {
    /// The positions, among the step's columns, of those that are kept.
    pub fn kept(&self) -> &[usize] {
        &self.kept
    }
}

/// For each column, the share of variance that it has in common with the target.
pub(super) fn relevance(x: ArrayView2<'_, f64>, y: Targets<'_>, weights: Option<&[f64]>) -> Result<Vec<f64>> {
    let total = weights.map_or(x.nrows() as f64, |weights| weights.iter().sum());
    let share = |row: usize| weight_of(weights, row) / total;
    let scaling = moments(x, weights)?;
    let inverses = scaling.inverse_deviations();
    // Σ factor × z over some rows, for each standardised column z.
    let sums = |rows: &[usize], factor: &dyn Fn(usize) -> f64| {
        let mut sums = vec![0.0; x.ncols()];
        for &row in rows {
            let (factor, values) = (factor(row), x.row(row));
            for (((sum, value), mean), inverse) in sums.iter_mut().zip(values).zip(&scaling.means).zip(&inverses) {
                *sum += if value.is_nan() { 0.0 } else { factor * ((value - mean) * inverse) };
            }
        }
        sums
    };
    let mut rows: Vec<usize> = (0..x.nrows()).filter(|&row| share(row) > 0.0).collect();
    match y {
        Targets::Values(y) => {
            let target = moments(aview1(y).insert_axis(Axis(1)), weights)?;
            let (mean, inverse) = (target.means[0], target.inverse_deviations()[0]);
            Ok(sums(&rows, &|row| share(row) * (y[row] - mean) * inverse).iter().map(|r| r * r).collect())
        }
        Targets::Classes(codes) => {
            rows.sort_by_key(|&row| codes[row]);
            let mut between = vec![0.0; x.ncols()];
            for class in rows.chunk_by(|&a, &b| codes[a] == codes[b]) {
                let class_share: f64 = class.iter().map(|&row| share(row)).sum();
                between.iter_mut().zip(sums(class, &share)).for_each(|(total, sum)| *total += sum * sum / class_share);
            }
            Ok(between)
        }
    }
}

impl<T: Task> Step<T> for TopFeatures {
    type Fitted = FittedTopFeatures;
    const IS_BUILT_IN: bool = built_in::<Self::Fitted>();

    fn describe(&self) -> Description {
        Description::built_in("TopFeatures").with("k", self.k)
    }

    fn fit(&self, rows: &Rows<T>) -> Result<FittedTopFeatures> {
        OutOfRange::check_at_least_one("the number of features to keep", self.k)?;
        let scores = relevance(rows.raw_x(), T::targets(rows.y()), rows.weights())?;
        let mut kept: Vec<usize> = (0..scores.len()).collect();
        kept.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        kept.truncate(self.k);
        kept.sort_unstable();
        Ok(FittedTopFeatures { width: scores.len(), kept })
    }
}

impl Transform for FittedTopFeatures {
    fn transform(&self, inputs: &Inputs<'_>) -> Result<Array2<f64>> {
        pick_columns(inputs.raw_x_of_width(self.width)?, &self.kept)
    }

    fn columns(&self, given: &[Column]) -> Vec<Column> {
        self.kept.iter().map(|&column| given[column].clone()).collect()
    }
}
