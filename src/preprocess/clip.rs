use ndarray::Array2;

use super::step::map_rows;
use super::summary::Sample;
use super::{Step, Transform};
use crate::data::{Inputs, Rows, Task};
use crate::description::Description;
use crate::error::{OutOfRange, Result};

/// Moves the values of each numeric column that lie beyond two bounds onto them. Missing values stay missing.
#[derive(Debug, Clone, Copy)]
#[doc(alias = "winsorize")]
pub struct Clip {
    low: f64,
    high: f64,
    are_quantiles: bool,
}

impl Clip {
    /// At fixed bounds. Either may be infinite.
    pub fn between(low: f64, high: f64) -> Self {
        Self { low, high, are_quantiles: false }
    }

    /// At two quantiles of the training rows, such as 0.01 and 0.99.
    pub fn quantiles(low: f64, high: f64) -> Self {
        Self { low, high, are_quantiles: true }
    }

    fn check(self) -> Result<()> {
        let Self { low, high, are_quantiles } = self;
        if are_quantiles {
            [low, high].into_iter().try_for_each(|share| OutOfRange::check_share("a quantile to clip at", share))?;
        }
        OutOfRange::check("the upper bound", high, !high.is_nan(), "a number")?;
        OutOfRange::check("the lower bound", low, low <= high, "at most the upper bound")
    }
}

/// A fitted [`Clip`].
#[derive(Debug, Clone, PartialEq)]
pub struct FittedClip {
    pub(super) bounds: Vec<[f64; 2]>,
}

impl FittedClip {
    /// The lower and upper bound of each of the step's columns.
    pub fn bounds(&self) -> &[[f64; 2]] {
        &self.bounds
    }
}

impl<T: Task> Step<T> for Clip {
    type Fitted = FittedClip;
    const IS_BUILT_IN: bool = true;

    fn describe(&self) -> Description {
        let [low, high] = if self.are_quantiles { ["low_quantile", "high_quantile"] } else { ["low", "high"] };
        Description::built_in("Clip").with(low, self.low).with(high, self.high)
    }

    fn fit(&self, rows: &Rows<T>) -> Result<FittedClip> {
        self.check()?;
        let given = [self.low, self.high];
        let bounds = |column| match self.are_quantiles {
            true => Sample::of(column, rows.weights()).map_or([f64::MIN, f64::MAX], |sample| sample.quantiles(given)),
            false => given.map(|bound| bound.clamp(f64::MIN, f64::MAX)),
        };
        Ok(FittedClip { bounds: rows.raw_x().columns().into_iter().map(bounds).collect() })
    }
}

impl Transform for FittedClip {
    fn transform(&self, inputs: &Inputs<'_>) -> Result<Array2<f64>> {
        let width = self.bounds.len();
        map_rows(inputs.raw_x_of_width(width)?, width, |given, made| {
            for ((made, &value), &[low, high]) in made.iter_mut().zip(given).zip(&self.bounds) {
                *made = value.clamp(low, high);
            }
        })
    }
}
