//! Predicting later rows with a model that reads earlier targets.

use ndarray::{Array1, ArrayView2, AsArray, Ix2};

use super::FittedModel;
use crate::data::{Dataset, Regression, Schema, Structure};
use crate::error::{DataError, Result};

impl<K> FittedModel<'_, Regression, f64, K> {
    /// Predicts new rows, with the [lags](Dataset::with_lags) that the targets of `history` give them.
    ///
    /// `x` has the columns without the lags, and `rows` their times and any groups. Of `history`, only the targets, times
    /// and groups are read, so it can be more recent than the training data. A group that it lacks has gaps for lags.
    ///
    /// ```
    /// use heldout::{data::{Lags, Structure}, ndarray::Array2, prelude::*};
    ///
    /// let sales = Vec::from_iter((0..140).map(|day| f64::from(day % 7)));
    /// let history = Dataset::regression(Array2::<f64>::zeros((140, 0)), sales)?.with_times(0..140)?;
    /// let data = history.clone().with_lags(Lags::horizon(7).at([7]))?;
    /// let selection = ModelSelector::new(MeanAbsoluteError).candidate(Forest::new().min_leaf_size(1)).select(&data)?;
    ///
    /// let next_week = Structure::rows(7).with_times(140..147)?;
    /// let forecast = selection.model().forecast(&history, &Array2::zeros((7, 0)), &next_week)?;
    /// assert_eq!(forecast.mapv(f64::round).to_vec(), [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
    /// # Ok::<(), heldout::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`predict`](Self::predict). Also if the model has no lags, times or groups are lacking, or a row lies more
    /// than the horizon after the end of the history.
    pub fn forecast<'x>(
        &self,
        history: &Dataset<Regression>,
        x: impl AsArray<'x, f64, Ix2>,
        rows: &Structure,
    ) -> Result<Array1<f64>> {
        let read_groups = history.schema().reading.as_ref().and_then(|reading| reading.groups.as_ref());
        // The reader's ids leave out letter case and spacing, so those given by hand might silently find no history.
        if read_groups.is_some_and(|groups| !groups.keeps_spellings) {
            let reason =
                "the history's groups were read from a column, so read the new rows too, with `forecast_source`";
            return Err(DataError::CannotLag { reason }.into());
        }
        self.predict(&with_lags(&self.schema, history, x.into(), rows)?)
    }

    /// [`forecast`](Self::forecast) for each row of a file or any other source. It needs no target column.
    ///
    /// Its times and groups are read as those of `history` were. The [guide](crate::guide::groups_and_time) has an example.
    ///
    /// # Errors
    /// As `forecast` and [`predict_csv`](Self::predict_csv), or if the history's times were not read from columns.
    #[cfg(feature = "csv")]
    pub fn forecast_source(
        &self,
        history: &Dataset<Regression>,
        source: &crate::read::Source<impl crate::read::Format>,
    ) -> Result<Array1<f64>> {
        let (x, rows) = (self.schema.without_lags().encode(source)?, history.schema().groups_and_times_of(source)?);
        self.predict(&with_lags(&self.schema, history, x.view(), &rows)?)
    }
}

fn with_lags(
    schema: &Schema,
    history: &Dataset<Regression>,
    x: ArrayView2<'_, f64>,
    rows: &Structure,
) -> Result<ndarray::Array2<f64>, DataError> {
    let lags = schema.lags.as_ref().ok_or(DataError::CannotLag { reason: "the model has none; use `predict`" })?;
    let unit = |schema: &Schema| schema.reading.as_ref()?.time.iter().map(|time| time.unit).max();
    if unit(schema).zip(unit(history.schema())).is_some_and(|(own, other)| own != other) {
        return Err(DataError::CannotLag { reason: "the history counts time in another unit than the training data" });
    }
    let (found, expected) = (x.ncols(), schema.without_lags().columns().len());
    if found != expected {
        return Err(DataError::LengthMismatch { what: "columns", found, per: "features besides the lags", expected });
    }
    lags.appended_to(x, rows, history.structure())
}
