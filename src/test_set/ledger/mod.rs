//! A file that remembers which test rows have been opened.

mod content;
mod file;
mod overlap;
mod record;

use std::path::PathBuf;

use super::{EvaluateError, Opening, Report, TestSet};
use crate::data::{Table, Task};
use crate::error::{LedgerError, Result};
use crate::select::Selection;
use content::Content;
use file::LedgerFile;
use record::{Record, trial_key};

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

/// What to do if test rows have been opened before.
#[derive(Clone, Copy, PartialEq, Eq)]
enum SecondLook {
    Refuse,
    Count,
}

impl Ledger {
    /// The ledger at `path`. The file is created at the first opening.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into() }
    }

    /// As [`TestSet::evaluate`], with the opening on the disk before any model sees the rows.
    ///
    /// The same winner, fitted on the same rows, may open the same test rows again, which reveals nothing new.
    ///
    /// # Errors
    /// As [`TestSet::evaluate`]. The set is also handed back unopened, with a [`LedgerError`], if any of its rows
    /// have been opened before, or if the file cannot be read or written.
    pub fn evaluate<'m, T: Task, L, K>(
        &self,
        test: TestSet<T>,
        selection: &Selection<'m, T, L, K>,
    ) -> Result<Report<'m, T, L, K>, EvaluateError<T, L>> {
        test.open(selection, |rows| self.admit(rows, selection, SecondLook::Refuse).map(Some))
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
        test.open(selection, |rows| self.admit(rows, selection, SecondLook::Count).map(Some))
    }

    /// Records the opening, and returns the others that share rows with it.
    fn admit<T: Task, L, K>(
        &self,
        test: &Table,
        selection: &Selection<'_, T, L, K>,
        second_look: SecondLook,
    ) -> Result<Vec<Opening>> {
        let content = Content::new(test, &selection.development.table);
        let key = trial_key(selection, &content)?;
        let (mut openings, mut is_repeat) = (Vec::new(), false);
        // The lock is held from reading to writing, so that of two processes, one sees the other's opening.
        let file = LedgerFile::lock_and_read(&self.path, |earlier: Record| {
            is_repeat |= earlier.key == key;
            if earlier.key != key {
                openings.extend(overlap::with(&content, earlier));
            }
        })?;
        if !is_repeat {
            if second_look == SecondLook::Refuse && !openings.is_empty() {
                return Err(LedgerError::AlreadyOpened { path: self.path.clone(), rows: test.len(), openings }.into());
            }
            file.append(&Record::new(selection.best().name(), key, &content))?;
        }
        Ok(openings)
    }
}
