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
/// Keep it with the project, under version control. It guards against forgetting: it does not stop anyone who deletes
/// the file, or calls [`TestSet::evaluate`].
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
///
/// # What opens
///
/// | The test rows | [`evaluate`](Self::evaluate) | [`reopen`](Self::reopen) |
/// |---|---|---|
/// | Are in no earlier opening | Records, then opens | The same |
/// | Were opened for this same winner | Opens, and records nothing | The same |
/// | Were opened for another winner, or overlap an opening | Refuses, and says by how many rows | Records, then opens |
///
/// The same winner has the same description, baseline, development rows and weights, and the same predictions to about
/// seven digits: its own for up to 1,000 development rows, and its own and the baseline's for every test row. So an
/// edited model is another winner even under its old name, and so is one whose fit is not seeded. If the edit shows
/// only on the test rows, the model does predict them, and is refused before any result is shown.
///
/// An opening in a file of format 1 has no record of predictions. It can be repeated only if the baseline states a
/// version, as built-in models do, and the winner either states one or does not just recite its training targets.
///
/// # How rows are recognised
///
/// Rows are compared by their features, target and time, in any order, or by row id if there are no features. A
/// repeated row counts once for each earlier copy.
///
/// | Change since the earlier opening | Recognised? |
/// |---|---|
/// | Rows reordered, or split with another seed | Yes |
/// | Features dropped, added, renamed or reordered | Yes |
/// | Some columns transformed | Yes, if the others are most of the columns, or tell most rows apart as a numeric target usually does |
/// | Rows added to the data | Yes, if most columns keep their names and the values under those names |
/// | Most columns transformed under their old names, with a class as the target | No |
///
/// A new row that equals an opened one counts as overlap, which is common with few columns of few values: use `reopen`
/// then. So do the same features under another target, so give each problem its own ledger. Of over a million cells, a
/// million cells' worth of rows is kept, and at least 100 rows. An overlap of a few rows can then go unnoticed. The
/// file holds a hash of each kept cell, from which values can be guessed.
///
/// # Failures
///
/// | Event | Result |
/// |---|---|
/// | The test set is refused for another reason | Nothing is recorded |
/// | The winner fails on the test rows | The opening counts, since the error releases the rows |
/// | The program dies while the models predict | The opening counts, and the same selection can complete it |
/// | The disk is full | The set is handed back unopened, and no line is left unfinished |
/// | Two processes open at once | A file lock makes one wait, and it then sees the other's opening |
/// | A line is damaged or unfinished, the format is newer, or the file cannot be locked | Every opening is refused, with the cause |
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
    /// # Errors
    /// As [`TestSet::evaluate`]. The set is also handed back unopened, with a
    /// [`LedgerError`](crate::error::LedgerError), if any of its rows have been opened before, or if the file is
    /// damaged or cannot be used.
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
