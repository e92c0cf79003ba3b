//! Telling a Bayesian search how its candidates did, and entering its next ones.

use super::{Entry, Standings};
use crate::data::Task;

impl<'a, 'm, T: Task> Standings<'a, 'm, T> {
    /// The candidates that are yet to be proposed.
    pub fn waiting(&self) -> usize {
        self.lineup.waiting()
    }

    /// Enters the next batch of proposals, if there is one and the budget can finish a candidate. None may be running.
    pub fn enter_proposals(&mut self) -> bool {
        if self.waiting() == 0 || !self.can_spend(self.plan.folds().len()) {
            return false;
        }
        let champion = self.champion();
        let mut losses = vec![f64::INFINITY; self.lineup.len()];
        self.settled.iter().for_each(|entry| losses[entry.place] = self.final_loss(entry));
        // Folds differ in how hard they are, so a dropped candidate counts by how far it trailed the champion on its own.
        for (entry, _) in self.dropped.iter().filter(|(entry, _)| entry.standing.is_some()) {
            let Some(champion) = champion else { break };
            let so_far = |one: &Entry<'a, 'm, T>| one.scores.loss_on(entry.scores.numbers(), self.plan);
            let estimate = || self.final_loss(champion) + (so_far(entry) - so_far(champion)).max(0.0);
            losses[entry.place] = *entry.loss.get_or_init(estimate);
        }
        self.enter(self.lineup.extend(|place| losses[place]));
        true
    }
}
