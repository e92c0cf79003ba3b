//! The selector's settings that decide which fits run, and who hears of them.

use std::sync::Arc;
use std::time::Duration;

use super::ModelSelector;
use super::settings::Elimination;
use crate::data::{CancelToken, Task};
use crate::evaluate::Observer;
use crate::search::{Halving, Racing};

impl<'m, T: Task, K> ModelSelector<'m, T, K> {
    /// Scores the folds one at a time, and drops candidates that are shown to be worse. It replaces `halving`.
    pub fn racing(mut self, racing: Racing) -> Self {
        self.settings.elimination = Some(Elimination::Racing(racing));
        self
    }

    /// Tries every candidate cheaply, and the better ones with ever more effort. It replaces `racing`.
    pub fn halving(mut self, halving: Halving) -> Self {
        self.settings.elimination = Some(Elimination::Halving(halving));
        self
    }

    /// Limits the run to `fits` fits, spent on whole candidates. The rest are [dropped](super::Selection::dropped).
    ///
    /// A fit is one candidate on one fold, even if it shares work or is read from a journal. The refit is free.
    /// If the budget ends racing or halving early, what is left of it goes to the leaders.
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
    /// Built-in ones stop within about 0.1 s. It is an error if no candidate has every fold yet, which under racing or
    /// halving is so until the last round. A journal keeps such a run's work.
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

#[cfg(feature = "serde")]
impl<T: Task, K> ModelSelector<'_, T, K> {
    /// Writes each finished fit's scores into `folder`, and reuses those that are there. It creates the folder.
    ///
    /// A run that was stopped, however abruptly, resumes to the same ranking. Only the fits under way are lost, and a
    /// damaged record is redone. Failed fits are tried again, and the winner is refitted each time. Two processes may
    /// use one folder, which must be on a file system that can lock files.
    ///
    /// | If this changes | Then |
    /// |---|---|
    /// | The list of candidates, or a budget | Stored fits are reused |
    /// | A candidate's name, version, exact hyperparameters, or order of steps and wrappers | That candidate is fitted anew |
    /// | The release of this crate | Candidates with a built-in model, step or wrapper, or the default steps, are fitted anew |
    /// | Racing, or whether [predictions are kept](Self::keep_predictions) | All are fitted anew |
    /// | The data, folds, metrics, [`seed`](Self::seed) or [`training_scores`](Self::training_scores) | The journal is refused |
    ///
    /// Your own model must state a [version](crate::model::Description::with_version), and its description must hold
    /// every setting that affects the fit. A metric is known by its name, so rename one that you edit.
    ///
    /// A refusal, a missing version or a full disk makes selecting fail with a [`JournalError`](crate::error::JournalError).
    #[doc(alias("checkpoint", "resume"))]
    pub fn journal(mut self, folder: impl Into<std::path::PathBuf>) -> Self {
        self.settings.controls.journal = Some(folder.into());
        self
    }
}
