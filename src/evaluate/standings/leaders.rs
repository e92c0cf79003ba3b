//! Who is ahead.

use super::{Entry, Standings};
use crate::data::Task;

impl<'a, 'm, T: Task> Standings<'a, 'm, T> {
    /// The loss of a settled candidate, which is infinite if it failed.
    pub(super) fn final_loss(&self, entry: &Entry<'a, 'm, T>) -> f64 {
        *entry.loss.get_or_init(|| {
            entry.score(self.plan).map_or(f64::INFINITY, |score| self.plan.metric().direction().as_loss(score))
        })
    }

    /// The finished candidates that could win.
    fn finishers(&self) -> impl Iterator<Item = &Entry<'a, 'm, T>> {
        // `as_loss` at most flips the sign, so it also turns a loss back into a score.
        let score = |entry| self.plan.metric().direction().as_loss(self.final_loss(entry));
        self.settled.iter().filter(move |entry| self.plan.can_win(score(entry)))
    }

    /// Whether a candidate that could win has finished.
    pub fn has_result(&self) -> bool {
        self.finishers().next().is_some()
    }

    /// The best finished candidate that could win.
    pub(super) fn champion(&self) -> Option<&Entry<'a, 'm, T>> {
        self.finishers().min_by(|a, b| self.final_loss(a).total_cmp(&self.final_loss(b)).then(a.place.cmp(&b.place)))
    }

    /// The best of the running, or the best that has finished if that did as well on the same batches.
    pub fn leader(&self) -> Option<&Entry<'a, 'm, T>> {
        let first = self.running.first()?;
        let so_far = |entry: &Entry<'a, 'm, T>| entry.scores.loss_on(first.scores.numbers(), self.plan);
        Some(self.champion().filter(|champion| so_far(champion) <= so_far(first)).unwrap_or(first))
    }
}
