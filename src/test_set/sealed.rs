use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use super::align::align;
use super::report::Answers;
use super::scorable::check_scorable;
use super::{Opening, Report};
use crate::data::{Dataset, Origin, Table, Task};
use crate::error::{Error, Result};
use crate::model::{AnyPredictor, Predictor};
use crate::select::Selection;

/// Rows that no model has seen. They can be opened once, by [`evaluate`](Self::evaluate).
///
/// The type is not `Clone`, has no accessor for its rows, and prints none. That guards against accidents.
/// It cannot stop you from keeping a copy of the arrays, or from splitting again with another seed. It knows a row by
/// the dataset that it was cut from, so it does not know that row in a dataset built from changed or reordered arrays.
/// A `Ledger` (feature `serde`) knows rows by their content, and remembers them from one run to the next.
#[must_use = "the test rows live only here"]
pub struct TestSet<T> {
    table: Box<Table>,
    /// The cells that the rows were read from, if they were read on their own.
    origin: Option<Arc<dyn Origin>>,
    /// The declared structure that the split ignored.
    ignored: Box<[&'static str]>,
    task: PhantomData<fn() -> T>,
}

impl<T: Task> TestSet<T> {
    pub(super) fn new(table: Table, ignored: Vec<&'static str>) -> Self {
        Self { table: Box::new(table), origin: None, ignored: ignored.into(), task: PhantomData }
    }

    /// Seals test rows that you were given separately.
    ///
    /// Columns, classes and category levels are matched to the selection's by name, and groups by their ids. Row ids
    /// continue after the selection's. Declare groups, times and weights here if the development rows have them, and
    /// only then. If both sides were read from named columns, the test set's cells are read again as the others were.
    pub fn seal<L>(data: Dataset<T, L>) -> Self {
        Self { origin: data.origin, ..Self::new(data.table, Vec::new()) }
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
    /// - the selection has seen its rows, its groups or its future, as far as [`Unseen`](crate::data::Unseen) forbids;
    /// - its columns, classes or declarations differ from those of the development rows;
    /// - its targets leave the ranking metric undefined or infinite, as one class does for ROC AUC;
    /// - or the baseline cannot be fitted.
    ///
    /// [`EvaluateError::Failed`] releases the rows: the winner failed on them, or the ranking metric is undefined for
    /// its predictions.
    pub fn evaluate<'m, L, K>(
        self,
        selection: &Selection<'m, T, L, K>,
    ) -> Result<Report<'m, T, L, K>, EvaluateError<T, L>> {
        self.open(selection, |test, baseline| Ok((Answers::new(selection, test, baseline), None)))
    }

    /// `ask` shows the rows to the winner and the baseline, and adds what a ledger knows of them. It may still refuse.
    pub(super) fn open<'m, L, K>(
        self,
        selection: &Selection<'m, T, L, K>,
        ask: impl FnOnce(&Dataset<T, L>, &dyn Predictor<T>) -> Result<(Answers<T>, Option<Vec<Opening>>)>,
    ) -> Result<Report<'m, T, L, K>, EvaluateError<T, L>> {
        let ready = self.prepare(selection).and_then(|(rows, baseline)| Ok((ask(&rows, &*baseline)?, rows)));
        let ((answers, openings), rows) = match ready {
            Ok(ready) => ready,
            Err(cause) => return Err(EvaluateError::Refused { cause, test: self }),
        };
        Report::new(selection, &rows, answers, self.ignored.into(), openings)
            .map_err(|cause| EvaluateError::Failed { cause, rows: Box::new(rows) })
    }

    /// The rows in the selection's terms and the fitted baseline, unless there is a reason to stay sealed.
    fn prepare<'m, L, K>(&self, selection: &Selection<'m, T, L, K>) -> Result<(Dataset<T, L>, AnyPredictor<'m, T>)> {
        let (development, study) = (&selection.development, selection.study());
        let table = match (&self.origin, &development.schema().reading) {
            (Some(origin), Some(reading)) => origin.read_again(&self.table, development.schema(), reading)?,
            _ => (*self.table).clone(),
        };
        let test = Dataset::of(align(&table, &development.table, &self.ignored)?, development.labels.clone());
        check_scorable(study.ranking_metric(), &test.rows(), &study.rows, &*selection.model.predictor)?;
        Ok((test, fit_baseline(selection)?))
    }
}

fn fit_baseline<'m, T: Task, L, K>(selection: &Selection<'m, T, L, K>) -> Result<AnyPredictor<'m, T>> {
    let (baseline, rows) = (&selection.selector.settings.baseline, &selection.study().rows);
    baseline.check_weights(&baseline.description(0), rows)?;
    baseline.fit_member(rows, 0)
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
