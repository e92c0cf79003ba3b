use ndarray::{Array2, ArrayView1, ArrayView2};

use super::step::map_rows;
use super::summary::{Sample, level_weights};
use super::{Step, Transform};
use crate::data::{Column, ColumnKind, Inputs, Rows, Task};
use crate::description::Description;
use crate::error::{OutOfRange, Result};
use crate::numeric::order::first_largest;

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
        let fill = |(values, column): (ArrayView1<'_, f64>, &Column)| match (column.kind(), self.fill) {
            (ColumnKind::Categorical(levels), _) => {
                let totals = level_weights(values, levels.len(), weights);
                Ok(first_largest(totals.into_iter().take(levels.len())) as f64)
            }
            (_, Fill::Median) => Ok(Sample::of(values, weights).map_or(0.0, |sample| sample.quantiles([0.5])[0])),
            (_, Fill::Mean) => Sample::of(values, weights).map_or(Ok(0.0), |sample| Ok(sample.moments()?.0)),
            (_, Fill::Constant(value)) => Ok(value),
        };
        let has_gap = |&column: &usize| {
            (0..x.nrows()).any(|row| x[[row, column]].is_nan() && weights.is_none_or(|weights| weights[row] > 0.0))
        };
        Ok(FittedImpute {
            fills: x.columns().into_iter().zip(columns).map(fill).collect::<Result<_>>()?,
            indicated: (0..x.ncols()).filter(|column| self.indicators && has_gap(column)).collect(),
        })
    }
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
        let indicator = |&column: &usize| Column::numeric(format!("{} is missing", given[column].name()));
        given.iter().cloned().chain(self.indicated.iter().map(indicator)).collect()
    }
}
