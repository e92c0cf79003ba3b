//! One task's share of a selection that many processes run.

use super::ModelSelector;
use super::checks::check_before_fitting;
use super::settings::Settings;
use crate::data::{Dataset, Rows, Task, compiled_here};
use crate::error::{JournalError, Result, SearchError};
use crate::evaluate::{Journal, Scheduler};
use crate::search::ArrayTask;

impl<T: Task, K> ModelSelector<'_, T, K> {
    /// Does one task's share of the fits of [`select`](Self::select), into the [`journal`](Self::journal).
    ///
    /// A task does every `count`-th fit. A later `select` merges the shares, does whatever is missing, and lists the
    /// candidates that fail. To run one task again, give it the original count.
    ///
    /// # Errors
    /// If there is no journal or it cannot be used, racing, halving or a Bayesian search is on, or the folds cannot be made.
    pub fn select_task<L>(&self, development: &Dataset<T, L>, task: ArrayTask) -> Result<()> {
        compiled_here!(run_task as fn(&Settings<'_, T>, Rows<T>, ArrayTask) -> Result<()>)(
            &self.settings,
            development.rows(),
            task,
        )
    }
}

fn run_task<T: Task>(settings: &Settings<'_, T>, rows: Rows<T>, mut task: ArrayTask) -> Result<()> {
    let folder = settings.controls.journal.as_ref().ok_or(JournalError::TaskNeedsJournal)?;
    if settings.elimination.is_some() {
        return Err(JournalError::TaskCannotDrop.into());
    }
    let (plan, lineup) = settings.set_up(rows)?;
    if lineup.has_feeds() {
        return Err(SearchError::NeedsAllCandidates { method: "a job array" }.into());
    }
    check_before_fitting(&plan, &lineup)?;
    let journal = Journal::open(folder, &task.name(), &plan, &lineup)?;
    Scheduler::new(&plan, &lineup, &settings.controls, Some(&journal)).follow(&mut task)
}
