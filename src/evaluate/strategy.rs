//! What the scheduler asks of a way of searching.

use super::{Effort, Plan, Standings};
use crate::data::Task;

/// Decides which fits run. It runs none itself.
pub(crate) trait Strategy<'m, T: Task> {
    /// What to score the running candidates on next, or `None` if it has no more to ask.
    fn ask(&mut self, standings: &mut Standings<'_, 'm, T>) -> Option<Request<'m, T>>;

    /// The results of `request` are in the standings, unless the run was stopped.
    fn tell(&mut self, request: &Request<'m, T>, standings: &mut Standings<'_, 'm, T>);
}

/// One round, for every running candidate.
pub(crate) struct Request<'m, T: Task> {
    /// In rising order.
    pub batches: Vec<usize>,
    /// Less than the full effort, and the plan that gives that.
    pub reduced: Option<(Effort, Plan<'m, T>)>,
    /// Of every `.1` jobs, only number `.0` is run.
    pub share: (usize, usize),
    /// The most fits that are expected after these.
    pub later_fits: usize,
}

impl<T: Task> Request<'_, T> {
    /// All the jobs of `batches` with full effort, and nothing after.
    pub fn of(batches: Vec<usize>) -> Self {
        Self { batches, reduced: None, share: (0, 1), later_fits: 0 }
    }
}
