use ndarray::{Array2, ArrayView2};

use super::medians::medians;
use super::step::{built_in, map_rows};
use super::summary::{Count, Sample, by_kind, level_counts};
use super::{Step, Transform};
use crate::data::{Column, Inputs, Rows, Task};
use crate::description::Description;
use crate::error::{OutOfRange, Result};
use crate::numeric::order::first_largest;
use crate::numeric::simd::vectorised;
use crate::numeric::weights::has_weight;

/// Fills missing values. A categorical column gets its commonest level in training, the first if tied.
///
/// A column with no value at all in training is filled with 0, unless a constant is given.
#[derive(Debug, Clone, Copy)]
#[doc(alias = "SimpleImputer")]
pub struct Impute {
    fill: Fill,
    indicators: bool,
}

#[derive(Debug, Clone, Copy)]
enum Fill {
    Median,
    Mean,
    Constant(f64),
}

impl Impute {
    /// Fills a numeric column with its training median.
    pub fn median() -> Self {
        Self { fill: Fill::Median, indicators: false }
    }

    /// Fills a numeric column with its training mean.
    pub fn mean() -> Self {
        Self { fill: Fill::Mean, indicators: false }
    }

    /// Fills a numeric column with `value`.
    pub fn constant(value: f64) -> Self {
        Self { fill: Fill::Constant(value), indicators: false }
    }

    /// For each column with gaps in training, adds a column `name is missing` that holds 1 or 0.
    pub fn with_indicators(self) -> Self {
        Self { indicators: true, ..self }
    }

    fn learn(self, x: ArrayView2<'_, f64>, columns: &[Column], weights: Option<&[f64]>) -> Result<FittedImpute> {
        let (numbers, categories) = by_kind(columns);
        let mean = |&column: &usize| Sample::of(x.column(column), weights).map_or(Ok(0.0), |all| Ok(all.moments()?.0));
        let of_numbers = match self.fill {
            Fill::Median => medians(x, &numbers, weights),
            Fill::Mean => numbers.iter().map(mean).collect::<Result<_>>()?,
            Fill::Constant(value) => vec![value; numbers.len()],
        };
        let commonest =
            |counts: Vec<Count>| first_largest(counts[..counts.len() - 1].iter().map(|one| one.weight)) as f64;
        let of_categories =
            level_counts(x, weights, columns, &categories, &Vec::from_iter(0..x.nrows())).into_iter().map(commonest);
        let mut fills = vec![0.0; columns.len()];
        let found = numbers.iter().zip(of_numbers).chain(categories.iter().zip(of_categories));
        found.for_each(|(&column, fill)| fills[column] = fill);
        Ok(FittedImpute { fills, indicated: if self.indicators { columns_with_gaps(x, weights) } else { Vec::new() } })
    }
}

/// The columns of row-major `x` that have a gap in a row of positive weight.
pub(super) fn columns_with_gaps(x: ArrayView2<'_, f64>, weights: Option<&[f64]>) -> Vec<usize> {
    let mut gaps = vec![0_u64; x.ncols()];
    let rows = x.to_slice().expect("features are row-major").chunks_exact(x.ncols().max(1)).enumerate();
    vectorised(
        #[inline(always)]
        || {
            for (_, values) in rows.filter(|(row, _)| has_weight(weights, *row)) {
                gaps.iter_mut().zip(values).for_each(|(gaps, value)| *gaps += u64::from(value.is_nan()));
            }
        },
    );
    (0..x.ncols()).filter(|&column| gaps[column] > 0).collect()
}

pub(super) fn indicator_of(column: &Column) -> Column {
    Column::numeric(format!("{} is missing", column.name()))
}

/// A fitted [`Impute`].
#[derive(Debug, Clone, PartialEq)]
pub struct FittedImpute {
    pub(super) fills: Vec<f64>,
    /// The columns that get an indicator.
    pub(super) indicated: Vec<usize>,
}

impl FittedImpute {
    /// What fills each of the step's columns: a number, or the position of a level.
    pub fn fills(&self) -> &[f64] {
        &self.fills
    }
}

impl<T: Task> Step<T> for Impute {
    type Fitted = FittedImpute;
    const IS_BUILT_IN: bool = built_in::<Self::Fitted>();

    fn describe(&self) -> Description {
        let description = match self.fill {
            Fill::Median => Description::built_in("Impute"),
            Fill::Mean => Description::built_in("Impute").with("fill", "mean"),
            Fill::Constant(value) => Description::built_in("Impute").with("fill", value),
        };
        if self.indicators { description.with("indicators", true) } else { description }
    }

    fn fit(&self, rows: &Rows<T>) -> Result<FittedImpute> {
        if let Fill::Constant(value) = self.fill {
            OutOfRange::check("the value to impute", value, value.is_finite(), "finite")?;
        }
        self.learn(rows.raw_x(), rows.schema().columns(), rows.weights())
    }

    fn accepts(&self, _: &Column) -> bool {
        true
    }
}

impl Transform for FittedImpute {
    fn transform(&self, inputs: &Inputs<'_>) -> Result<Array2<f64>> {
        let width = self.fills.len();
        map_rows(inputs.raw_x_of_width(width)?, width + self.indicated.len(), |given, made| {
            for ((made, &value), &fill) in made.iter_mut().zip(given).zip(&self.fills) {
                *made = if value.is_nan() { fill } else { value };
            }
            for (made, &column) in made[width..].iter_mut().zip(&self.indicated) {
                *made = f64::from(given[column].is_nan());
            }
        })
    }

    fn columns(&self, given: &[Column]) -> Vec<Column> {
        given.iter().cloned().chain(self.indicated.iter().map(|&column| indicator_of(&given[column]))).collect()
    }
}
