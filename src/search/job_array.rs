//! One selection, shared among the tasks of a job array.

use crate::data::Task;
use crate::error::{JournalError, Result};
use crate::evaluate::{Request, Standings, Strategy};

/// One task of a job array, under Slurm or any scheduler that gives an index and a count.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ArrayTask {
    index: usize,
    count: usize,
}

impl ArrayTask {
    /// Task `index` of `count`, from 0.
    ///
    /// # Errors
    /// Unless `index` is below `count`.
    pub fn new(index: usize, count: usize) -> Result<Self> {
        if index >= count {
            return Err(JournalError::NoSuchTask { index, count }.into());
        }
        Ok(Self { index, count })
    }

    /// The name of its file in the journal.
    pub(crate) fn name(self) -> String {
        format!("task-{}", self.index)
    }
}

/// It asks once, for its share of the jobs that the budget allows, and leaves the results to the journal.
impl<'m, T: Task> Strategy<'m, T> for ArrayTask {
    fn ask(&mut self, standings: &mut Standings<'_, 'm, T>) -> Option<Request<'m, T>> {
        standings.running.truncate(standings.fits_left() / standings.plan.folds().len());
        standings.running.first()?;
        Some(Request { share: (self.index, self.count), ..Request::of((0..standings.plan.batches()).collect()) })
    }

    fn tell(&mut self, _: &Request<'m, T>, standings: &mut Standings<'_, 'm, T>) {
        standings.running.clear();
    }
}
