//! One selection, shared among the tasks of a job array.

use super::Journal;
use crate::data::{Dataset, Task};
use crate::error::{JournalError, Result};
use crate::select::candidate::Candidate;
use crate::select::contest::{is_eligible, set_up};
use crate::select::entrant::Entrant;
use crate::select::executor::Executor;
use crate::select::monitor::Monitor;
use crate::select::round::Round;
use crate::select::{Effort, Event, ModelSelector};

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
}

impl<T: Task, K> ModelSelector<'_, T, K> {
    /// Does one task's share of the fits of [`select`](Self::select), into the [`journal`](Self::journal).
    ///
    /// A later `select` merges the shares, does whatever is missing, and lists the candidates that fail.
    ///
    /// # Errors
    /// If there is no journal or it cannot be used, racing or halving is on, or the folds cannot be made.
    pub fn select_task<L>(&self, development: &Dataset<T, L>, task: ArrayTask) -> Result<()> {
        let (settings, controls) = (&self.settings, &self.settings.controls);
        let folder = controls.journal.as_ref().ok_or(JournalError::TaskNeedsJournal)?;
        if controls.elimination.is_some() {
            return Err(JournalError::TaskCannotDrop.into());
        }
        let (study, candidates) = set_up(settings, development.rows())?;
        let mut eligible: Vec<&Candidate> =
            candidates.iter().filter(|candidate| is_eligible(settings, &study.rows, candidate).is_ok()).collect();
        let journal = Journal::open(folder, &format!("task-{}", task.index), &study, &eligible)?;
        eligible.truncate(controls.max_fits.map_or(usize::MAX, |fits| fits / study.folds.len()));

        let executor = Executor::new(&study, &settings.families, settings.parallel).watching(controls);
        let monitor = Monitor::new(controls, study.ranking_metric().direction());
        let mut field: Vec<_> = eligible.into_iter().map(Entrant::new).collect();
        monitor.plan((field.len() * study.folds.len()).div_ceil(task.count));
        monitor.tell(Event::Started);
        let round = Round { executor: &executor, effort: Effort::Full, monitor: &monitor, store: Some(&journal) };
        round.run_part(&mut field, &Vec::from_iter(0..study.batches()), |job| job % task.count == task.index);
        monitor.tell(Event::Finished);
        monitor.check()
    }
}
