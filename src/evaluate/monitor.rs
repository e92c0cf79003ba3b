//! The state of a run that all its threads share: how far it is, and whether it must stop.

use std::sync::Mutex;
use std::time::Instant;

use super::{Controls, Event, Progress};
use crate::data::CancelToken;
use crate::description::Description;
use crate::error::{Error, Result};
use crate::metric::Direction;
use crate::numeric::once::Once;
use crate::numeric::parallel::{alone, lock};

#[derive(Default)]
struct State {
    progress: Progress,
    /// Whether `progress.best` was scored on every fold.
    best_is_final: bool,
}

pub(super) struct Monitor<'a, 'm> {
    controls: &'a Controls<'m>,
    cancel: Option<&'a CancelToken>,
    direction: Direction,
    began: Instant,
    state: Mutex<State>,
    fatal: Once<Error>,
}

impl<'a, 'm> Monitor<'a, 'm> {
    pub fn new(controls: &'a Controls<'m>, cancel: Option<&'a CancelToken>, direction: Direction) -> Self {
        Self { controls, cancel, direction, began: Instant::now(), state: Mutex::default(), fatal: Once::default() }
    }

    pub fn is_observed(&self) -> bool {
        !self.controls.observers.is_empty()
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancel.is_some_and(CancelToken::is_cancelled)
    }

    pub fn is_out_of_time(&self) -> bool {
        self.controls.max_time.is_some_and(|time| self.began.elapsed() >= time)
    }

    /// Whether no fit may start.
    pub fn is_halted(&self) -> bool {
        self.is_cancelled() || self.fatal.get().is_some()
    }

    /// Ends the run with `cause`, unless another came first.
    pub fn abort(&self, cause: Error) {
        self.fatal.get_or_make(|| cause);
    }

    /// The cause that ended the run, if one did.
    pub fn check(&self) -> Result<()> {
        self.fatal.get().cloned().map_or(Ok(()), Err)
    }

    /// Expects `fits` more fits.
    pub fn plan(&self, fits: usize) {
        let progress = &mut lock(&self.state).progress;
        progress.planned = progress.done.saturating_add(fits).min(self.controls.max_fits.unwrap_or(usize::MAX));
    }

    /// Notes the leader of a round, unless some candidate has been scored on every fold.
    pub fn lead(&self, candidate: &Description, score: f64) {
        if let State { progress, best_is_final: false } = &mut *lock(&self.state) {
            progress.best = Some((candidate.clone(), score));
        }
    }

    /// Counts `fits` fits as done, and tells the observers of `event`.
    pub fn report(&self, fits: usize, event: Option<Event<'_>>) {
        if !self.is_observed() {
            return;
        }
        let State { progress, best_is_final } = &mut *lock(&self.state);
        progress.done += fits;
        progress.planned = progress.planned.max(progress.done);
        progress.elapsed = self.began.elapsed();
        let Some(event) = event else { return };
        match event {
            Event::Fitted { from_journal: true, .. } => progress.from_journal += fits,
            Event::Scored { candidate, score } => {
                let best = progress.best.as_ref().filter(|_| *best_is_final);
                if best.is_none_or(|(_, best)| self.direction.compare(score, *best).is_lt()) {
                    (progress.best, *best_is_final) = (Some((candidate.clone(), score)), true);
                }
            }
            _ => {}
        }
        alone(|| self.controls.observers.iter().for_each(|observer| observer.observe(&event, progress)));
    }

    pub fn tell(&self, event: Event<'_>) {
        self.report(0, Some(event));
    }
}
