use std::fmt;
use std::marker::PhantomData;

use super::align::align;
use super::{Opening, Report};
use crate::data::{Dataset, Table, Task};
use crate::error::{Error, Result};
use crate::model::AnyPredictor;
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
    /// The declared structure that the split ignored.
    ignored: Box<[&'static str]>,
    task: PhantomData<fn() -> T>,
}

impl<T: Task> TestSet<T> {
    pub(super) fn new(table: Table, ignored: Vec<&'static str>) -> Self {
        Self { table: Box::new(table), ignored: ignored.into(), task: PhantomData }
    }

    /// Seals test rows that you were given separately.
    ///
    /// Classes and category levels are matched to the selection's by name. Row ids continue after the selection's.
    pub fn seal<L>(data: Dataset<T, L>) -> Self {
        Self::new(data.table, Vec::new())
    }

    /// The number of rows.
    #[allow(clippy::len_without_is_empty, reason = "a test set is never empty")]
    pub fn len(&self) -> usize {
        self.table.len()
    }

    /// Opens the test set, and scores the selection's winner and baseline on it.
    ///
    /// # Errors
    /// [`EvaluateError::Refused`] hands the set back unopened: the selection has seen its rows, its columns or
    /// classes do not fit, or the baseline cannot be fitted. [`EvaluateError::Failed`] releases the rows: the winner
    /// failed on them, or the ranking metric is undefined.
    pub fn evaluate<'m, L, K>(
        self,
        selection: &Selection<'m, T, L, K>,
    ) -> Result<Report<'m, T, L, K>, EvaluateError<T, L>> {
        self.open(selection, |_| Ok(None))
    }

    /// `admit` has the last word before a model sees the rows. It returns what a ledger knows of them.
    pub(super) fn open<'m, L, K>(
        self,
        selection: &Selection<'m, T, L, K>,
        admit: impl FnOnce(&Table) -> Result<Option<Vec<Opening>>>,
    ) -> Result<Report<'m, T, L, K>, EvaluateError<T, L>> {
        let ready = align(&self.table, &selection.development.table)
            .and_then(|table| Ok((fit_baseline(selection)?, admit(&table)?, table)));
        let (baseline, openings, table) = match ready {
            Ok(ready) => ready,
            Err(cause) => return Err(EvaluateError::Refused { cause, test: self }),
        };
        let rows = Dataset::of(table, selection.development.labels.clone());
        Report::new(selection, &rows, &*baseline, self.ignored.into(), openings)
            .map_err(|cause| EvaluateError::Failed { cause, rows: Box::new(rows) })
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
    /// No model has seen the rows.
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
