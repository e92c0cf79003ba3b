use ndarray::Array2;

use super::step::{built_in, map_rows};
use super::summary::Sample;
use super::{Step, Transform};
use crate::data::{Inputs, Rows, Task};
use crate::description::Description;
use crate::error::{OutOfRange, Result};

/// Moves the values of each numeric column that lie beyond two bounds onto them. Missing values stay missing.
#[derive(Debug, Clone, Copy)]
#[doc(alias = "winsorize")]
pub struct Clip(Bounds);

#[derive(Debug, Clone, Copy)]
enum Bounds {
    Fixed([f64; 2]),
    Quantiles([f64; 2]),
    Outliers,
    #[cfg_attr(not(feature = "models"), expect(dead_code, reason = "only the portfolio asks for it"))]
    FarOutliers,
}

impl Clip {
    /// At fixed bounds. Either may be infinite.
    pub fn between(low: f64, high: f64) -> Self {
        Self(Bounds::Fixed([low, high]))
    }

    /// At two quantiles of the training rows, such as 0.01 and 0.99.
    pub fn quantiles(low: f64, high: f64) -> Self {
        Self(Bounds::Quantiles([low, high]))
    }

    /// Beyond the 1% and 99% quantiles by half the distance between them. If those are equal, the extremes stand in.
    ///
    /// That leaves ordinary values, rare flags and the next stretch of a trend as they are. One wild value in a new row
    /// can then move a linear model's prediction only so far.
    pub fn outliers() -> Self {
        Self(Bounds::Outliers)
    }

    /// Beyond the extremes by the distance between them. That leaves the long tail of a skewed column as it is.
    #[cfg(feature = "models")]
    pub(crate) fn far_outliers() -> Self {
        Self(Bounds::FarOutliers)
    }

    fn check(self) -> Result<()> {
        let (Bounds::Fixed([low, high]) | Bounds::Quantiles([low, high])) = self.0 else { return Ok(()) };
        if let Bounds::Quantiles(shares) = self.0 {
            shares.into_iter().try_for_each(|share| OutOfRange::check_share("a quantile to clip at", share))?;
        }
        OutOfRange::check("the upper bound", high, !high.is_nan(), "a number")?;
        OutOfRange::check("the lower bound", low, low <= high, "at most the upper bound")
    }
}

fn fences(sample: Sample) -> [f64; 2] {
    let [low, high] = sample.quantiles([0.01, 0.99]);
    let (low, high) = if low < high { (low, high) } else { sample.range() };
    let margin = high / 2.0 - low / 2.0;
    [low - margin, high + margin]
}

fn far_fences(sample: Sample) -> [f64; 2] {
    let (low, high) = sample.range();
    [low - (high - low), high + (high - low)]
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
    const IS_BUILT_IN: bool = built_in::<Self::Fitted>();

    fn describe(&self) -> Description {
        let clip = Description::built_in("Clip");
        match self.0 {
            Bounds::Fixed([low, high]) => clip.with("low", low).with("high", high),
            Bounds::Quantiles([low, high]) => clip.with("low_quantile", low).with("high_quantile", high),
            Bounds::Outliers => clip,
            Bounds::FarOutliers => clip.with("far", true),
        }
    }

    fn fit(&self, rows: &Rows<T>) -> Result<FittedClip> {
        self.check()?;
        let bounds = |column| {
            let bounds = match self.0 {
                Bounds::Fixed(bounds) => Some(bounds),
                Bounds::Quantiles(shares) => Sample::of(column, rows.weights()).map(|sample| sample.quantiles(shares)),
                Bounds::Outliers => Sample::of(column, rows.weights()).map(fences),
                Bounds::FarOutliers => Sample::of(column, rows.weights()).map(far_fences),
            };
            bounds.unwrap_or([f64::MIN, f64::MAX]).map(|bound| bound.clamp(f64::MIN, f64::MAX))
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
