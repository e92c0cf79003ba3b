use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use super::Report;
use super::align::align;
use super::opened::{Admitted, Opened};
use super::scorable::check_scorable;
use crate::data::{Dataset, Origin, Rows, Table, Task, compiled_here};
use crate::error::{Error, Result, TestSetError};
use crate::select::{Results, Selection};

/// Rows that no model has seen. They can be opened once, by [`evaluate`](Self::evaluate).
///
/// The type is not `Clone`, has no accessor for its rows, and prints none. That guards against accidents.
/// It cannot stop you from keeping a copy of the arrays, or from splitting again with another seed. It knows a row by
/// the dataset that it was cut from, so it does not know that row in a dataset built from changed or reordered arrays.
/// A `Ledger` (feature `serde`) knows rows by their content, and remembers them from one run to the next.
#[must_use = "the test rows live only here"]
pub struct TestSet<T> {
    table: Box<Table>,
    history: Box<History>,
    task: PhantomData<fn() -> T>,
}

/// How the rows came to be a test set.
struct History {
    /// The cells that they were read from, if they were read on their own.
    origin: Option<Arc<dyn Origin>>,
    /// The declared structure that their split ignored.
    ignored: Vec<&'static str>,
}

impl<T: Task> TestSet<T> {
    pub(super) fn new(table: Table, ignored: Vec<&'static str>) -> Self {
        Self { table: Box::new(table), history: Box::new(History { origin: None, ignored }), task: PhantomData }
    }

    /// Seals test rows that you were given separately.
    ///
    /// Columns, classes and category levels are matched to the selection's by name, and groups by their ids. Row ids
    /// continue after the selection's. Declare groups, times and weights here if the development rows have them, and
    /// only then. If both sides were read from named columns, the test set's cells are read again as the others were.
    pub fn seal<L>(data: Dataset<T, L>) -> Self {
        let history = History { origin: data.origin, ignored: Vec::new() };
        Self { table: Box::new(data.table), history: Box::new(history), task: PhantomData }
    }

    /// The number of rows.
    #[allow(clippy::len_without_is_empty, reason = "a test set is never empty")]
    pub fn len(&self) -> usize {
        self.table.len()
    }

    /// Opens the test set, and scores the selection's winner and baseline on it.
    ///
    /// # Errors
    /// [`EvaluateError::Refused`] hands the set back unopened:
    /// - the selection has seen its rows, its groups or its future, as far as [`Unseen`](crate::data::Unseen) forbids.
    ///   After `keeping_twins_together`, a repeat of a development row counts as a seen group;
    /// - it starts within the [gap in time](crate::split::TimeWindows::gap) that the selection's folds left;
    /// - its columns, classes or declarations differ from those of the development rows;
    /// - its targets leave the ranking metric undefined or infinite, as one class does for ROC AUC. To tell, the metric
    ///   reads them beside stand-in predictions, and no model sees the rows;
    /// - or the baseline cannot be fitted.
    ///
    /// [`EvaluateError::Failed`] releases the rows: the winner failed on them, or the ranking metric is undefined for
    /// its predictions.
    pub fn evaluate<'m, L, K>(
        self,
        selection: &Selection<'m, T, L, K>,
    ) -> Result<Report<'m, T, L, K>, EvaluateError<T, L>> {
        self.open(selection, |admitted| {
            Ok(compiled_here!(score as for<'m> fn(Admitted<'m, T>) -> Result<Opened<'m, T>>)(admitted))
        })
    }

    /// `score` shows the rows to the models. Its outer error is a refusal, and its inner one spends the set.
    pub(super) fn open<'m, L, K>(
        self,
        selection: &Selection<'m, T, L, K>,
        score: impl FnOnce(Admitted<'m, T>) -> Result<Result<Opened<'m, T>>>,
    ) -> Result<Report<'m, T, L, K>, EvaluateError<T, L>> {
        let admit = compiled_here!(admit as for<'m> fn(&TestSet<T>, &Results<'m, T>) -> Result<Admitted<'m, T>>);
        let scored = admit(&self, selection.results()).and_then(|admitted| {
            let test = Dataset::of(admitted.rows.table().clone(), selection.development().labels.clone());
            Ok((test, score(admitted)?))
        });
        match scored {
            Ok((test, Ok(opened))) => Ok(Report { selection: selection.clone(), test, opened }),
            Ok((rows, Err(cause))) => Err(EvaluateError::Failed { cause, rows: Box::new(rows) }),
            Err(cause) => Err(EvaluateError::Refused { cause, test: self }),
        }
    }
}

fn admit<'m, T: Task>(test: &TestSet<T>, results: &Results<'m, T>) -> Result<Admitted<'m, T>> {
    let development = results.table();
    let seen = results.best().description().earlier_choices().map(|choice| choice.seen_among(&test.table)).max();
    if let Some(seen @ 1..) = seen {
        return Err(TestSetError::SeenByEarlierSelection { seen, rows: test.len() }.into());
    }
    let table = match (&test.history.origin, &development.schema.reading) {
        (Some(origin), Some(reading)) => origin.read_again(&test.table, &development.schema, reading)?,
        _ => (*test.table).clone(),
    };
    let rows = Rows::all(align(&table, development, &test.history.ignored, results.time_gap())?);
    check_scorable(results.metric(), &rows, results.rows(), &**results.winner())?;
    let baseline = results.baseline()?;
    let fitted = baseline.fit(results.rows())?;
    Ok(Admitted {
        results: results.clone(),
        rows,
        baseline: (baseline.description, fitted),
        ignored: test.history.ignored.clone(),
    })
}

fn score<'m, T: Task>(admitted: Admitted<'m, T>) -> Result<Opened<'m, T>> {
    let predictions = admitted.predict();
    Opened::new(admitted, predictions, None)
}

impl<T: Task> fmt::Debug for TestSet<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "TestSet({} sealed rows)", self.len())
    }
}

/// Why [`TestSet::evaluate`] gave no report. Either way, the rows are not lost.
#[derive(thiserror::Error)]
pub enum EvaluateError<T: Task, L = f64> {
    /// Neither the rows nor any result on them has been shown.
    #[error("{cause}")]
    Refused {
        /// Why.
        cause: Error,
        /// The test set, still unopened.
        test: TestSet<T>,
    },
    /// A model has seen the rows, so the set is spent.
    #[error("{cause}")]
    Failed {
        /// Why.
        cause: Error,
        /// The test rows.
        rows: Box<Dataset<T, L>>,
    },
}

impl<T: Task, L> fmt::Debug for EvaluateError<T, L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl<T: Task, L> From<EvaluateError<T, L>> for Error {
    fn from(error: EvaluateError<T, L>) -> Self {
        let (EvaluateError::Refused { cause, .. } | EvaluateError::Failed { cause, .. }) = error;
        cause
    }
}
