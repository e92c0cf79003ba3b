//! The check after shipping: whether new rows are still like the training rows, and the score still what it was.
//!
//! These are the results of [`FittedModel::check`] and its kin. A model carries its expected score and a summary of its
//! training columns. The summary is made when the model is first saved or checked, which takes a pass over the training
//! rows, about 10,000 predictions and no refit. A file without one, as all of format 1 are, predicts but cannot be
//! checked.

mod decay;
mod drift;
mod extrapolation;

use std::sync::Arc;

use ndarray::{ArrayView2, AsArray, Ix2};

pub use decay::Decay;
pub use drift::ColumnDrift;

use crate::data::{Dataset, Float, Rows, Schema, Structure, Table, Task, Unseen, compiled_here};
use crate::error::{CheckError, DataError, Error, Result, TestSetError};
use crate::metric::Metric;
use crate::model::{FittedModel, LazyReference, Predictor, Reference};
use crate::test_set::{align_classes, align_columns};

/// The columns that have shifted are a drift once their distances, each times its importance, add up to this.
const LEAST_HARM: f64 = 0.02;

fn is_drift(columns: &[ColumnDrift]) -> bool {
    columns.iter().filter(|column| column.has_shifted).map(ColumnDrift::harm).sum::<f64>() >= LEAST_HARM
}

/// How new rows compare with those that a model was trained on. It displays as a short table and its conclusions.
#[derive(Debug, Clone)]
pub struct Checkup {
    pub(crate) rows: usize,
    pub(crate) training_rows: u64,
    columns: Vec<ColumnDrift>,
    decay: Result<Decay>,
}

impl Checkup {
    /// Whether columns that the model relies on have shifted, by more than chance explains and by enough to matter.
    ///
    /// That is when the distances of those that [have shifted](ColumnDrift::has_shifted), each times its importance,
    /// add up to 0.02. Columns are compared one at a time, so a change in how they go together shows only as decay.
    ///
    /// With groups or times, each column's rows count for as many independent ones as they were worth in training. New
    /// rows count for fewer still if they declare larger groups, so give their groups where you can. With few groups or
    /// stretches of time, finding no drift says little.
    pub fn has_drifted(&self) -> bool {
        is_drift(&self.columns)
    }

    /// Whether the score on the new rows is clearly worse than expected.
    ///
    /// # Errors
    /// As [`decay`](Self::decay).
    pub fn has_decayed(&self) -> Result<bool> {
        self.decay().map(|decay| decay.is_clear)
    }

    /// Each of your columns: first those that have shifted, and otherwise by distance times importance.
    pub fn columns(&self) -> &[ColumnDrift] {
        &self.columns
    }

    /// The score on the new rows, beside the expected one.
    ///
    /// # Errors
    /// If the rows came without targets, are too few for an interval, or have weights on one side only. Also if the
    /// model or its metric fails on them, or a loaded model needs [`with_metric`](FittedModel::with_metric).
    pub fn decay(&self) -> Result<&Decay> {
        self.decay.as_ref().map_err(Clone::clone)
    }
}

impl<'m, T: Task, L, K> FittedModel<'m, T, L, K> {
    /// Compares the rows of `x`, as [`predict`](Self::predict) takes them, with the training rows.
    ///
    /// A loaded model needs nothing but its file. If the training rows had groups or times, these rows are taken to be
    /// as much alike as those were.
    ///
    /// ```
    /// use heldout::prelude::*;
    ///
    /// let (cars, _) = Csv::open("examples/data/Auto.csv")?.keep(["weight", "acceleration"]).regression("mpg")?;
    /// let selection = ModelSelector::new(RootMeanSquaredError).candidate(Linear::new()).select(&cars)?;
    /// let mut new = cars.x().to_owned();
    /// assert!(!selection.model().check(&new)?.has_drifted());
    ///
    /// new.column_mut(0).mapv_inplace(|pounds| pounds * 0.4536);
    /// let checkup = selection.model().check(&new)?;
    /// println!("{checkup}");
    /// assert!(checkup.has_drifted() && checkup.columns()[0].column == "weight");
    /// # Ok::<(), heldout::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there are no rows, the number of columns differs, a value is infinite or no level of its column, or the
    /// model's file holds no summary.
    #[doc(alias("drift", "monitor", "PSI"))]
    pub fn check<'x>(&self, x: impl AsArray<'x, f64, Ix2>) -> Result<Checkup> {
        self.checkup(&table_of(x.into(), &self.schema)?, Err(CheckError::NoTargets.into()))
    }

    /// [`check`](Self::check) for rows with their targets, which also tells whether the score has decayed.
    ///
    /// Columns, levels and classes are matched by name. Declare weights, groups, times and lags as for training.
    ///
    /// ```
    /// use heldout::prelude::*;
    ///
    /// let (cars, _) = Csv::open("examples/data/Auto.csv")?.keep(["weight"]).regression("mpg")?;
    /// let selection = ModelSelector::new(RootMeanSquaredError).candidate(Linear::new()).select(&cars)?;
    /// let thriftier = Dataset::regression(cars.x().to_owned(), cars.y() + 5.0)?.with_names(["weight"])?;
    /// let checkup = selection.model().check_dataset(&thriftier)?;
    /// assert!(checkup.has_decayed()? && !checkup.has_drifted());
    /// # Ok::<(), heldout::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the columns differ, or the model's file holds no summary.
    pub fn check_dataset<M>(&self, data: &Dataset<T, M>) -> Result<Checkup> {
        let (all, labelled) = aligned(&data.table, &self.schema)?;
        self.checkup(&all, labelled)
    }

    /// [`check`](Self::check) for a file or any other source, which is read as the training data was.
    ///
    /// If it has the target's column, the rows that have a target are scored too. Columns of weights, groups and time
    /// are used where it has them. Lags are left out, so only [`check_dataset`](Self::check_dataset) scores a forecast.
    ///
    /// ```
    /// use heldout::prelude::*;
    ///
    /// let (data, _) = Csv::open("examples/data/penguins.csv")?.keep(["island"]).classification("species")?;
    /// let selection = ModelSelector::new(Accuracy).candidate(Tree::new()).select(&data)?;
    /// let new = Csv::from_reader(format!("island\n{}", "Anvers\nBiscoe\nDream\n".repeat(20)).as_bytes())?;
    /// let checkup = selection.model().check_source(&new)?;
    /// assert!(checkup.has_drifted());
    /// assert_eq!(checkup.columns()[0].unseen_levels, ["Anvers"]);
    /// # Ok::<(), heldout::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there are no rows, a feature is absent, a cell does not suit its column, or the model's file holds no
    /// summary.
    #[cfg(feature = "csv")]
    pub fn check_source(&self, source: &crate::read::Source<impl crate::read::Format>) -> Result<Checkup> {
        let new = self.schema.read_new(source)?;
        let labelled = match new.labelled {
            None => Err(CheckError::NoTargets.into()),
            Some(_) if self.schema.lags.is_some() => Err(CheckError::NeedsLags.into()),
            Some(labelled) => labelled.map_err(reworded),
        };
        self.checkup(&new.all, labelled)
    }

    /// Gives a loaded model its ranking metric back, for checks to score by.
    ///
    /// Only your own metrics and cost matrices need this: a file holds just their names.
    ///
    /// ```
    /// # #[cfg(feature = "serde")] {
    /// use heldout::metric::{Outcome, RowMetric};
    /// use heldout::{model::FittedModel, prelude::*};
    ///
    /// let shortfall = RowMetric::loss("shortfall", |row: Outcome<Regression>| (row.predicted - row.truth).max(0.0));
    /// let (cars, _) = Csv::open("examples/data/Auto.csv")?.keep(["weight"]).regression("mpg")?;
    /// let file = ModelSelector::new(&shortfall).candidate(Linear::new()).select(&cars)?.model().to_bytes()?;
    ///
    /// let model = FittedModel::<Regression>::from_bytes(&file)?.with_metric(shortfall);
    /// assert!(!model.check_dataset(&cars)?.has_decayed()?);
    /// # }
    /// # Ok::<(), heldout::Error>(())
    /// ```
    #[must_use]
    pub fn with_metric(mut self, metric: impl Metric<T> + Send + Sync + 'm) -> Self {
        self.reference.metric = Some(Arc::new(metric));
        self
    }

    fn checkup(&self, all: &Table, labelled: Result<Table>) -> Result<Checkup> {
        let checkup = compiled_here!(
            checkup as fn(&dyn Predictor<T>, &LazyReference<'_, T>, &Table, Result<Table>) -> Result<Checkup>
        );
        checkup(&*self.predictor, &self.reference, all, labelled)
    }
}

fn checkup<T: Task>(
    model: &dyn Predictor<T>,
    lazy: &LazyReference<'_, T>,
    all: &Table,
    labelled: Result<Table>,
) -> Result<Checkup> {
    let reference = lazy.get().ok_or(CheckError::NoSummary)?;
    let decay = |table| decay::of(model, reference, lazy.metric.clone(), &as_in_training(table, reference));
    let rows = as_in_training::<T>(Table { weights: None, ..all.clone() }, reference);
    let mut columns = drift::of(reference, &rows);
    if !is_drift(&columns) {
        extrapolation::weigh(&mut columns, model, reference, &rows);
    }
    columns.sort_by(|a, b| b.has_shifted.cmp(&a.has_shifted).then(b.harm().total_cmp(&a.harm())));
    Ok(Checkup { rows: all.len(), training_rows: reference.rows, columns, decay: labelled.and_then(decay) })
}

/// Where rows have both groups and times, the same are held to be unseen as in training.
fn as_in_training<T: Task>(mut table: Table, reference: &Reference) -> Rows<T> {
    table.structure.unseen = match (reference.group_size.is_some(), reference.follows_time) {
        (true, false) if table.structure.groups.is_some() => Unseen::Groups,
        (false, true) if table.structure.times.is_some() => Unseen::Times,
        _ => Unseen::GroupsAndTimes,
    };
    Rows::all(table)
}

/// Gaps are what a check is for, so they pass even where the model takes none.
fn table_of(x: ArrayView2<'_, f64>, schema: &Schema) -> Result<Table> {
    if x.nrows() == 0 {
        return Err(DataError::NoRows.into());
    }
    let x = f64::widen(x.to_owned());
    let schema = Arc::new(Schema { allows_missing: true, ..schema.admitting(x.view()).into_owned() });
    schema.check(x.view())?;
    Ok(Table { structure: Structure::rows(x.nrows()), x: x.into(), schema, weights: None, cut_from: None })
}

/// `table` with the columns of `schema`, and the same with its classes too.
fn aligned(table: &Table, schema: &Schema) -> Result<(Table, Result<Table>)> {
    let (mut all, allows_missing) = (table.clone(), schema.allows_missing || table.schema.allows_missing);
    align_columns(&mut all, &Schema { allows_missing, ..schema.clone() }).map_err(reworded)?;
    let mut labelled = all.clone();
    Ok((all, align_classes(&mut labelled.structure, schema).map(|()| labelled).map_err(reworded)))
}

/// New rows are matched to a model as test rows are, whose errors speak of a test set.
fn reworded(error: impl Into<Error>) -> Error {
    match error.into() {
        Error::TestSet(TestSetError::ColumnCount { expected, found }) => {
            DataError::WrongColumnCount { expected, found }.into()
        }
        Error::TestSet(TestSetError::ColumnMismatch { position, expected, found }) => {
            CheckError::ColumnMismatch { position, expected, found }.into()
        }
        Error::TestSet(TestSetError::UnknownClass { class }) => CheckError::UnknownClass { class }.into(),
        other => other,
    }
}
