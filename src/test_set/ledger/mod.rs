//! A file that remembers which test rows have been opened.

mod content;
mod file;
mod identity;
mod overlap;
mod record;
mod visit;

use std::path::{Path, PathBuf};

use super::opened::{Admitted, Opened};
use super::{EvaluateError, Report, TestSet};
use crate::data::{Task, compiled_here};
use crate::error::Result;
use crate::select::Selection;
use visit::{SecondLook, Visit};

/// A file that records each opening of test rows, so that running a program again gives no second look.
///
/// It knows rows by their content, in any order, and also after features were dropped, added or renamed.
/// The [guide](crate::guide::ledger) says what it can and cannot recognise.
///
/// ```
/// use heldout::{prelude::*, test_set::Ledger};
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("houses.ledger");
///
/// let ledger = Ledger::new(path);
/// let (data, _) = Csv::open("examples/data/windsor_houses.csv")?.regression("price")?;
/// let (selection, test) = ModelSelector::new(MeanSquaredError).candidate(Constant).run(data.clone())?;
/// let report = ledger.evaluate(test, &selection)?;
///
/// let (selection, test) = ModelSelector::new(MeanSquaredError).candidate(Knn::new(5)).run(data)?;
/// assert!(ledger.evaluate(test, &selection).is_err());
/// # Ok::<(), heldout::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Ledger {
    path: PathBuf,
}

impl Ledger {
    /// The ledger at `path`. The file is created at the first opening.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into() }
    }

    /// As [`TestSet::evaluate`], with the opening on the disk before any model sees the rows.
    ///
    /// The same winner, fitted on the same rows, may open the same test rows again, which reveals nothing new.
    /// It is the same only if it and the baseline predict those rows as they did before.
    ///
    /// # Errors
    /// As [`TestSet::evaluate`]. The set is also handed back unopened, with a [`LedgerError`](crate::error::LedgerError),
    /// if any of its rows have been opened before, or if the file is damaged or cannot be used.
    pub fn evaluate<'m, T: Task, L, K>(
        &self,
        test: TestSet<T>,
        selection: &Selection<'m, T, L, K>,
    ) -> Result<Report<'m, T, L, K>, EvaluateError<T, L>> {
        self.open(test, selection, SecondLook::Refuse)
    }

    /// As [`evaluate`](Self::evaluate), but takes another look on purpose. The report counts the other looks.
    ///
    /// # Errors
    /// As `evaluate`, except for earlier openings.
    pub fn reopen<'m, T: Task, L, K>(
        &self,
        test: TestSet<T>,
        selection: &Selection<'m, T, L, K>,
    ) -> Result<Report<'m, T, L, K>, EvaluateError<T, L>> {
        self.open(test, selection, SecondLook::Count)
    }

    fn open<'m, T: Task, L, K>(
        &self,
        test: TestSet<T>,
        selection: &Selection<'m, T, L, K>,
        second_look: SecondLook,
    ) -> Result<Report<'m, T, L, K>, EvaluateError<T, L>> {
        let visit =
            compiled_here!(visit as for<'m> fn(&Path, SecondLook, Admitted<'m, T>) -> Result<Result<Opened<'m, T>>>);
        test.open(selection, |admitted| visit(&self.path, second_look, admitted))
    }
}

fn visit<'m, T: Task>(
    path: &Path,
    second_look: SecondLook,
    admitted: Admitted<'m, T>,
) -> Result<Result<Opened<'m, T>>> {
    let visit = Visit::begin(path, second_look, admitted.rows.table(), &admitted.results)?;
    let predictions = admitted.predict();
    let openings = visit.finish(&admitted.rows, predictions.each_ref())?;
    Ok(Opened::new(admitted, predictions, Some(openings)))
}
