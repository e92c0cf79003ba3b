use std::ops::RangeInclusive;
use std::sync::Arc;

use ndarray::{Array2, ArrayView2, AsArray, Axis, Ix2, aview1};

use super::Finish;
use crate::data::{Column, Inputs, Regression, Schema};
use crate::error::Result;
use crate::metric::Predictions;
use crate::model::{FittedModel, Predictor, predict_checked};
use crate::models::FittedBoosting;

/// A range is the prediction ± `factor` × the size of error that `spread` expects in that row.
pub(crate) struct Ranges {
    pub coverage: f64,
    pub factor: f64,
    pub spread: FittedBoosting,
    /// That of the [features](Self::features) which `spread` reads.
    pub schema: Arc<Schema>,
}

impl Ranges {
    pub fn schema_after(given: &Schema) -> Arc<Schema> {
        let columns = given.columns().iter().cloned().chain([Column::numeric("the prediction")]).collect();
        Arc::new(Schema { allows_missing: true, ..given.with_columns(columns) })
    }

    /// The model's own features, and its prediction.
    pub fn features(x: ArrayView2<'_, f64>, predicted: &[f64]) -> Array2<f64> {
        let mut all = Array2::zeros((x.nrows(), x.ncols() + 1));
        all.slice_axis_mut(Axis(1), (..x.ncols()).into()).assign(&x);
        all.column_mut(x.ncols()).assign(&aview1(predicted));
        all
    }

    /// The ranges of the rows of `x`, for which the model has `predicted` these values.
    pub fn around(&self, x: ArrayView2<'_, f64>, predicted: &[f64]) -> Result<Vec<RangeInclusive<f64>>> {
        let features = Self::features(x, predicted);
        let spreads: Predictions<Regression> =
            self.spread.predict(&Inputs::of_matrix(features.view(), &self.schema))?;
        let range = |(value, spread): (&f64, &f64)| value - self.factor * spread..=value + self.factor * spread;
        Ok(predicted.iter().zip(spreads.values()).map(range).collect())
    }
}

impl Finish<Regression> for Ranges {}

impl<K> FittedModel<'_, Regression, f64, K> {
    /// For each row of `x`, a range around its prediction that holds the target as often as
    /// [`with_coverage`](crate::select::Selection::with_coverage) asked. For named rows, get `x` from [`schema`](Self::schema).
    ///
    /// # Errors
    /// As [`predict`](Self::predict), or if the model was given no coverage.
    #[doc(alias("predict_interval", "prediction interval", "conformal"))]
    pub fn predict_ranges<'x>(&self, x: impl AsArray<'x, f64, Ix2>) -> Result<Vec<RangeInclusive<f64>>> {
        let ranges: &Ranges = self.coverage()?;
        self.with_inputs(x.into(), |inputs| {
            ranges.around(inputs.raw_x(), predict_checked(&*self.predictor, &inputs)?.values())
        })
    }
}
