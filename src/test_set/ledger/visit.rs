//! Deciding whether an opening repeats an earlier one, or is another look.

use std::path::Path;

use super::content::Content;
use super::file::LedgerFile;
use super::identity::{OpeningKey, predictions_hash};
use super::overlap;
use super::record::{Entry, Predicted, Record};
use crate::data::{Rows, Table, Task};
use crate::error::{LedgerError, Result};
use crate::metric::Predictions;
use crate::select::Results;
use crate::test_set::Opening;

/// What to do if test rows have been opened before.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SecondLook {
    Refuse,
    Count,
}

/// One attempt to open test rows. The ledger may refuse it twice: before a model sees them, and before a result is
/// shown.
///
/// The file is unlocked while the models predict. They may wait for the thread pool, whose jobs may need the ledger
/// too.
pub(super) struct Visit<'a> {
    path: &'a Path,
    second_look: SecondLook,
    winner: String,
    content: Content,
    key: OpeningKey,
}

/// An opening in the file.
struct Earlier {
    /// Whether it may be of the visit at hand.
    has_key: bool,
    /// The hash of its predictions, if it got that far and its format has one.
    predictions: Option<String>,
    overlap: Option<Opening>,
}

impl<'a> Visit<'a> {
    /// Returns once an opening of `test` for this winner is on the disk.
    pub fn begin<T: Task>(
        path: &'a Path,
        second_look: SecondLook,
        test: &Table,
        selection: &Results<'_, T>,
    ) -> Result<Self> {
        let content = Content::new(test, selection.table());
        let (winner, key) = (selection.best().name().to_owned(), OpeningKey::new(selection, &content)?);
        let visit = Self { path, second_look, winner, content, key };
        let (file, earlier) = visit.read()?;
        if !earlier.iter().any(|one| one.has_key) {
            file.append(&[visit.new_look(&earlier)?])?;
        }
        Ok(visit)
    }

    /// Binds the opening to the predictions of the winner and the baseline. Returns the others that share rows with it.
    pub fn finish<T: Task>(self, test: &Rows<T>, models: [&Result<Predictions<T>>; 2]) -> Result<Vec<Opening>> {
        let hash = predictions_hash(&self.content, test, models);
        let predicted = Entry::Predicted(Predicted { key: self.key.hash.clone(), predictions: hash.clone() });
        let (file, mut earlier) = self.read()?;
        if let Some(repeated) = own(&earlier, Some(&hash)) {
            earlier.remove(repeated);
        } else if let Some(begun) = own(&earlier, None) {
            file.append(&[predicted])?;
            earlier.remove(begun);
        } else {
            file.append(&[self.new_look(&earlier)?, predicted])?;
        }
        Ok(earlier.into_iter().filter_map(|one| one.overlap).collect())
    }

    /// The record of this visit as a look of its own, if it may have one.
    fn new_look(&self, earlier: &[Earlier]) -> Result<Entry, LedgerError> {
        let openings: Vec<Opening> = earlier.iter().filter_map(|one| one.overlap.clone()).collect();
        if self.second_look == SecondLook::Refuse && !openings.is_empty() {
            return Err(LedgerError::AlreadyOpened { path: self.path.to_owned(), rows: self.content.rows, openings });
        }
        Ok(Entry::Opened(Record::new(&self.winner, self.key.hash.clone(), &self.content)))
    }

    /// The file stays locked until it is dropped, so that of two processes, one sees what the other wrote.
    fn read(&self) -> Result<(LedgerFile<'a>, Vec<Earlier>), LedgerError> {
        let mut earlier = Vec::new();
        let file = LedgerFile::lock_and_read(self.path, |entry| match entry {
            Entry::Opened(record) => {
                let has_key = record.key == self.key.hash && (record.awaits_predictions || self.key.shows_edits);
                earlier.push(Earlier { has_key, predictions: None, overlap: overlap::with(&self.content, record) });
            }
            Entry::Predicted(Predicted { key, predictions }) => {
                if let Some(begun) = own(&earlier, None).filter(|_| key == self.key.hash) {
                    earlier[begun].predictions = Some(predictions);
                }
            }
        })?;
        Ok((file, earlier))
    }
}

/// The position of the latest opening that has the visit's key and these `predictions`.
fn own(earlier: &[Earlier], predictions: Option<&str>) -> Option<usize> {
    earlier.iter().rposition(|one| one.has_key && one.predictions.as_deref() == predictions)
}
