use std::time::Duration;

use super::DropReason;
use crate::description::Description;
use crate::error::Error;

/// What each fit of a round is given.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Effort {
    /// Everything.
    Full,
    /// This share of its training rows.
    Rows(f64),
    /// This share of its iterations.
    Iterations(f64),
}

/// Hears how a selection is going. A closure of the two arguments is one.
///
/// Calls come one at a time, from whichever thread did the work, so keep them short.
///
/// ```
/// use heldout::prelude::*;
/// use heldout::select::{Event, Progress};
///
/// let selector = ModelSelector::new(MeanSquaredError).observer(|event: &Event, progress: &Progress| {
///     if let Event::Scored { candidate, score } = event {
///         eprintln!("{}/{} {candidate}: {score}", progress.done, progress.planned);
///     }
/// });
/// ```
pub trait Observer {
    /// Called after each event, with the state of the run at that point.
    fn observe(&self, event: &Event<'_>, progress: &Progress);
}

impl<F: Fn(&Event<'_>, &Progress)> Observer for F {
    fn observe(&self, event: &Event<'_>, progress: &Progress) {
        self(event, progress);
    }
}

/// Something that happened during a selection.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Event<'a> {
    /// The run begins.
    Started,
    /// A round begins. A run without racing, halving or a Bayesian search has one.
    Round {
        /// How many candidates take part.
        candidates: usize,
        /// What each fit is given.
        effort: Effort,
    },
    /// A candidate was fitted and scored on one fold, or under leave-one-out on a run of folds.
    Fitted {
        /// Which one.
        candidate: &'a Description,
        /// The fold's number, from 0, or the first of the run.
        fold: usize,
        /// The number of rows that it learned from.
        training_rows: usize,
        /// Whether the result was read from a journal instead.
        from_journal: bool,
    },
    /// A candidate has been scored on every fold, with full effort.
    Scored {
        /// Which one.
        candidate: &'a Description,
        /// Its validation score.
        score: f64,
    },
    /// A candidate failed.
    Failed {
        /// Which one.
        candidate: &'a Description,
        /// Why.
        cause: &'a Error,
    },
    /// A candidate is fitted no further, unless all the others fail.
    Dropped {
        /// Which one.
        candidate: &'a Description,
        /// Why.
        reason: &'a DropReason,
    },
    /// No more folds will be scored, whether or not the run succeeds. The winner is refitted next.
    ///
    /// If every ranked candidate fails there, the run starts again with those that were dropped.
    Finished,
    /// The top candidate is being fitted on all the rows.
    Refitting {
        /// Which one.
        candidate: &'a Description,
    },
    /// That fit has ended. If it failed, the next candidate's follows.
    Refitted,
}

/// How far a selection has come. A fit is one candidate on one fold.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Progress {
    /// The fits that are done, read from a journal, or not needed after a failure.
    pub done: usize,
    /// How many of those were read from a journal.
    pub from_journal: usize,
    /// The most that `done` is expected to reach. It falls as candidates are dropped.
    pub planned: usize,
    /// The time since the run began.
    pub elapsed: Duration,
    /// The best fully scored candidate so far, with its score. Until there is one, the leader of the last round.
    pub best: Option<(Description, f64)>,
}

impl Progress {
    /// The time that the remaining fits would take at the pace so far, once a fit has been timed.
    pub fn time_left(&self) -> Option<Duration> {
        let (timed, left) = (self.done - self.from_journal, self.planned.saturating_sub(self.done));
        Duration::try_from_secs_f64(self.elapsed.as_secs_f64() * left as f64 / timed as f64).ok()
    }
}
