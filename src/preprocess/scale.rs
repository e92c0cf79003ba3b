use ndarray::{Array2, ArrayView2};

use super::step::{built_in, map_rows};
use super::summary::{Sample, moments};
use super::{Step, Transform};
use crate::data::{Inputs, Rows, Task};
use crate::description::Description;
use crate::error::{ModelError, Result};

/// Maps each numeric column to (x − centre) / spread.
///
/// Missing values stay missing. A column that is constant in training becomes 0 on every row.
#[derive(Debug, Clone, Copy)]
#[doc(alias("StandardScaler", "MinMaxScaler", "RobustScaler"))]
pub struct Scale(Method);

#[derive(Debug, Clone, Copy)]
enum Method {
    Standard,
    Range,
    Robust,
}

impl Scale {
    /// By the mean and the standard deviation, which divides by n.
    pub fn standard() -> Self {
        Self(Method::Standard)
    }

    /// So that the training values run from 0 to 1.
    pub fn range() -> Self {
        Self(Method::Range)
    }

    /// By the median and the interquartile range, or the standard deviation if that range is zero.
    pub fn robust() -> Self {
        Self(Method::Robust)
    }

    fn measure(self, x: ArrayView2<'_, f64>, weights: Option<&[f64]>) -> Result<FittedScale> {
        let by_column = |measure: fn(Sample) -> Result<(f64, f64)>| -> Result<(Vec<f64>, Vec<f64>)> {
            x.columns().into_iter().map(|column| Sample::of(column, weights).map_or(Ok((0.0, 0.0)), measure)).collect()
        };
        let (centres, spreads) = match self.0 {
            Method::Standard => moments(x, weights).map(|scaling| (scaling.means, scaling.deviations))?,
            Method::Range => by_column(|sample| {
                let (low, high) = sample.range();
                Ok((low, high - low))
            })?,
            Method::Robust => by_column(|sample| {
                let [low, median, high] = sample.quantiles([0.25, 0.5, 0.75]);
                Ok((median, if high > low { high - low } else { sample.moments()?.1 }))
            })?,
        };
        match spreads.iter().all(|spread| spread.is_finite()) {
            true => Ok(FittedScale { centres, spreads }),
            false => Err(ModelError::Overflow.into()),
        }
    }
}

/// A fitted [`Scale`].
#[derive(Debug, Clone, PartialEq)]
pub struct FittedScale {
    pub(super) centres: Vec<f64>,
    pub(super) spreads: Vec<f64>,
}

impl FittedScale {
    /// What is subtracted from each of the step's columns.
    pub fn centres(&self) -> &[f64] {
        &self.centres
    }

    /// What each of the step's columns is then divided by. Zero for a constant one.
    pub fn spreads(&self) -> &[f64] {
        &self.spreads
    }
}

impl<T: Task> Step<T> for Scale {
    type Fitted = FittedScale;
    const IS_BUILT_IN: bool = built_in::<Self::Fitted>();

    fn describe(&self) -> Description {
        match self.0 {
            Method::Standard => Description::built_in("Scale"),
            Method::Range => Description::built_in("Scale").with("by", "range"),
            Method::Robust => Description::built_in("Scale").with("by", "quartiles"),
        }
    }

    fn fit(&self, rows: &Rows<T>) -> Result<FittedScale> {
        self.measure(rows.raw_x(), rows.weights())
    }
}

impl Transform for FittedScale {
    fn transform(&self, inputs: &Inputs<'_>) -> Result<Array2<f64>> {
        let width = self.centres.len();
        map_rows(inputs.raw_x_of_width(width)?, width, |given, made| {
            for (((made, value), centre), &spread) in made.iter_mut().zip(given).zip(&self.centres).zip(&self.spreads) {
                *made = if spread == 0.0 { value * 0.0 } else { (value - centre) / spread };
            }
        })
    }
}
