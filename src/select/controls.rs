//! The settings that decide which fits run, and who hears of them.

use std::sync::Arc;
use std::time::Duration;

use super::{Halving, ModelSelector, Observer, Racing};
use crate::data::{CancelToken, Task};

/// How poor candidates are dropped early.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Elimination {
    Racing(Racing),
    Halving(Halving),
}

#[derive(Clone, Default)]
pub(crate) struct Controls<'m> {
    pub elimination: Option<Elimination>,
    pub max_fits: Option<usize>,
    pub max_time: Option<Duration>,
    pub cancel: Option<CancelToken>,
    pub observers: Vec<Arc<dyn Observer + Send + Sync + 'm>>,
    /// Set only with the `serde` feature.
    pub journal: Option<std::path::PathBuf>,
}

impl Controls<'_> {
    /// Whether every fit runs unwatched, so that they can run in any order.
    pub fn are_plain(&self) -> bool {
        let Self { elimination, max_fits, max_time, cancel, observers, journal } = self;
        elimination.is_none()
            && max_fits.is_none()
            && max_time.is_none()
            && cancel.is_none()
            && observers.is_empty()
            && journal.is_none()
    }

    /// Lets go of what belongs to one run, so that the settings can be used on other rows.
    pub fn detach(&mut self) {
        (self.cancel, self.observers, self.journal) = Default::default();
    }
}

impl<'m, T: Task, K> ModelSelector<'m, T, K> {
    /// Scores the folds one at a time, and drops candidates that are shown to be worse. It replaces `halving`.
    pub fn racing(mut self, racing: Racing) -> Self {
        self.settings.controls.elimination = Some(Elimination::Racing(racing));
        self
    }

    /// Tries every candidate cheaply, and the better ones with ever more effort. It replaces `racing`.
    pub fn halving(mut self, halving: Halving) -> Self {
        self.settings.controls.elimination = Some(Elimination::Halving(halving));
        self
    }

    /// Limits the run to `fits` fits, spent on whole candidates. The rest are [dropped](super::Selection::dropped).
    ///
    /// A fit is one candidate on one fold, even if it shares work or is read from a journal. The refit is free.
    pub fn max_fits(mut self, fits: usize) -> Self {
        self.settings.controls.max_fits = Some(fits);
        self
    }

    /// Starts no new candidate after `time`. The rest are [dropped](super::Selection::dropped).
    ///
    /// Candidates under way are finished, at least one is scored, and the winner is refitted, so the run lasts longer.
    /// To stop sooner, use [`cancel_token`](Self::cancel_token).
    pub fn max_time(mut self, time: Duration) -> Self {
        self.settings.controls.max_time = Some(time);
        self
    }

    /// Starts no new fit once `token` is cancelled, ranks the candidates scored by then, and refits the winner.
    ///
    /// Fits under way see [`Rows::is_cancelled`](crate::data::Rows::is_cancelled). What they return is discarded.
    pub fn cancel_token(mut self, token: CancelToken) -> Self {
        self.settings.controls.cancel = Some(token);
        self
    }

    /// Adds an observer of the run's progress.
    pub fn observer(mut self, observer: impl Observer + Send + Sync + 'm) -> Self {
        self.settings.controls.observers.push(Arc::new(observer));
        self
    }
}
