//! Features from earlier targets, for forecasting.

use std::sync::Arc;

use super::history::{Lagged, Span};
use super::{Column, Dataset, Regression, distinct_names, read_at_most};
use crate::error::{DataError, OutOfRange, Result};

const MOST_IN_A_LIST: usize = 1000;

/// Which earlier targets become features, for [`Dataset::with_lags`]. All lengths are in the unit of the data's times.
#[derive(Debug, Clone)]
#[doc(alias("shift", "rolling", "moving_average"))]
pub struct Lags {
    horizon: u64,
    lags: Result<Vec<u64>, DataError>,
    widths: Result<Vec<u64>, DataError>,
}

impl Lags {
    /// For forecasts that are made up to `horizon` units ahead. No feature reads a target that is more recent than that.
    pub fn horizon(horizon: u64) -> Self {
        Self { horizon, lags: Ok(Vec::new()), widths: Ok(Vec::new()) }
    }

    /// Sets up to 1,000 lags. Each gives the target that many units earlier, and must be at least the horizon.
    pub fn at(self, lags: impl IntoIterator<Item = u64>) -> Self {
        Self { lags: read_at_most(MOST_IN_A_LIST, "lags", lags.into_iter(), |lags| lags.collect()), ..self }
    }

    /// Sets up to 1,000 rolling means. Each gives the mean target over that many units, which end one horizon earlier.
    pub fn means(self, widths: impl IntoIterator<Item = u64>) -> Self {
        Self { widths: read_at_most(MOST_IN_A_LIST, "rolling means", widths.into_iter(), |all| all.collect()), ..self }
    }

    fn spans(self) -> Result<Vec<Span>> {
        let Self { horizon, lags, widths } = self;
        OutOfRange::check("the horizon", horizon as f64, horizon > 0, "at least 1")?;
        let lag = |lag: u64| match lag >= horizon {
            true => Ok(Span { nearest: lag, farthest: lag }),
            false => Err(DataError::LagWithinHorizon { lag, horizon }.into()),
        };
        let mean = |width: u64| {
            OutOfRange::check("the width of a rolling mean", width as f64, width > 0, "at least 1")?;
            Ok(Span { nearest: horizon, farthest: horizon.saturating_add(width - 1) })
        };
        let spans = lags?.into_iter().map(lag).chain(widths?.into_iter().map(mean)).collect::<Result<Vec<_>>>()?;
        OutOfRange::check_at_least_one("the number of lags and rolling means", spans.len())?;
        Ok(spans)
    }
}

impl Dataset<Regression> {
    /// Adds earlier targets of each row's own group as features, after the other columns.
    ///
    /// Declare groups and times first, and split afterwards. A lag counts time and not rows, so it is a gap where that
    /// time has no row, and the mean where it has several. A rolling mean is of the rows that its period has. Weights
    /// play no part. A model remembers its lags, and [`forecast`](crate::model::FittedModel::forecast) makes them anew.
    /// Other columns are taken as they are, so each must be known one horizon ahead.
    ///
    /// The first rows always have gaps. Data from arrays therefore needs an [`Impute`](crate::model::Impute) step, or a
    /// model that takes gaps.
    ///
    /// A validation or test row reads targets up to one horizon before it, as it would in use. Splits with no gap judge
    /// a model that is fitted up to the end of the history, and forecasts the times that follow. If every forecast will
    /// be a whole horizon after the last row fitted on, give the splits a `gap` of the horizon less 1.
    ///
    /// ```
    /// use heldout::{data::Lags, ndarray::Array2, prelude::*};
    ///
    /// let days = Dataset::regression(Array2::<f64>::zeros((5, 0)), vec![10.0, 20.0, 40.0, 80.0, 160.0])?.with_times(1..=5)?;
    /// let days = days.with_lags(Lags::horizon(2).at([2]).means([2]))?;
    /// assert!(days.schema().columns().iter().map(|column| column.name()).eq(["target lag 2", "target mean of lags 2 to 3"]));
    /// assert_eq!(days.x().row(4).to_vec(), [40.0, 30.0]);
    /// # Ok::<(), heldout::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the data has no times or has lags already, a lag is shorter than the horizon, or a column's name is taken.
    pub fn with_lags(mut self, lags: Lags) -> Result<Self> {
        self.check_no_lags("lags")?;
        let (table, horizon) = (&mut self.table, lags.horizon);
        let lagged = Lagged { horizon, spans: lags.spans()?, is_per_group: table.structure.groups.is_some() };
        let x = lagged.appended_to(table.x.view(), &table.structure, &table.structure)?;

        let schema = Arc::make_mut(&mut table.schema);
        let target = schema.reading.as_ref().map_or("target", |reading| &reading.target.column);
        let column = |&Span { nearest, farthest }: &Span| match nearest == farthest {
            true => Column::numeric(format!("{target} lag {nearest}")),
            false => Column::numeric(format!("{target} mean of lags {nearest} to {farthest}")),
        };
        schema.columns.extend(lagged.spans.iter().map(column));
        distinct_names(schema.columns.iter().map(Column::name))?;
        (schema.allows_missing, schema.lags) = (true, Some(Arc::new(lagged)));
        schema.check(x.view())?;
        table.x = x.into();
        Ok(Self { origin: None, ..self })
    }
}
