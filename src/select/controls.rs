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

    /// Limits the run to `fits` fits, spent on whole candidates in the order listed. The rest are
    /// [dropped](super::Selection::dropped).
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
    /// Those that share a fit start and finish together. To stop sooner, use [`cancel_token`](Self::cancel_token).
    pub fn max_time(mut self, time: Duration) -> Self {
        self.settings.controls.max_time = Some(time);
        self
    }

    /// Starts no new fit once `token` is cancelled, ranks the candidates scored by then, and refits the winner.
    ///
    /// Fits under way see [`Rows::is_cancelled`](crate::data::Rows::is_cancelled). What they return is discarded.
    /// Nested selectors stop too. It is an error if no candidate has every fold yet, which under racing or halving is so
    /// until the last round. A journal keeps such a run's work.
    ///
    /// Built-in fits stop within about 0.1 s. They do not interrupt one plain pass over the data, such as a copy or a
    /// sort, nor the test for separation in `Logistic::new(0.0)`, which takes longer from about 1,000 coefficients on.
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
    /// use one folder, and each reuses what was there when it started. The folder must be on a file system that can lock
    /// files. It holds no features, but its predictions can reveal the development rows' targets.
    ///
    /// | If this changes | Then |
    /// |---|---|
    /// | The list of candidates, or a budget | Stored fits are reused |
    /// | A candidate's name, version, exact hyperparameters, or order of steps and wrappers | That candidate is fitted anew |
    /// | The release of this crate | Candidates with a built-in model, step or wrapper, or the default steps, are fitted anew |
    /// | Racing, or whether [predictions are kept](Self::keep_predictions), which a much longer list can change | All are fitted anew |
    /// | The data, folds, metrics, [`seed`](Self::seed) or [`training_scores`](Self::training_scores) | The journal is refused |
    ///
    /// Your own model must state a [version](crate::model::Description::with_version), and its description must hold
    /// every setting that affects the fit. A metric is known by its name, so rename one that you edit. Under
    /// leave-one-out, one record covers up to 2,048 folds.
    ///
    /// A refusal, a missing version or a full disk makes selecting fail with a [`JournalError`](crate::error::JournalError).
    #[doc(alias("checkpoint", "resume"))]
    pub fn journal(mut self, folder: impl Into<std::path::PathBuf>) -> Self {
        self.settings.controls.journal = Some(folder.into());
        self
    }
}
