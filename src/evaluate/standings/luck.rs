//! The luck of choosing among a whole field, of which the ranking will hold only the survivors.

use super::Standings;
use crate::data::Task;
use crate::evaluate::Plan;
use crate::evaluate::uncertainty::luck_of_field;

impl<T: Task> Standings<'_, '_, T> {
    /// Estimates the luck of choosing among the whole field, unless that was done.
    ///
    /// `seen` describes the results that the running have. It is for halving, which then forgets them.
    pub fn note_luck(&mut self, seen: &Plan<'_, T>) {
        let scored = self.running.iter().filter(|entry| entry.standing.is_some_and(f64::is_finite));
        self.luck.get_or_insert_with(|| luck_of_field(self.plan, seen, scored.map(|one| (one.place, &one.scores))));
    }

    /// The same once a race is over, from the folds that all who took part have run.
    pub(in crate::evaluate) fn note_luck_of_race(&mut self) {
        let raced = || self.dropped.iter().map(|(entry, _)| entry).filter(|entry| entry.standing.is_some());
        if self.luck.is_some() || raced().next().is_none() {
            return;
        }
        // Cancellation leaves each candidate with whichever folds its threads had finished.
        let shared = &Vec::from_iter((0..self.plan.batches()).filter(|&fold| raced().all(|one| one.scores.has(fold))));
        let field = self.settled.iter().filter(|entry| entry.failure.is_none()).chain(raced());
        let field = field.map(|entry| (entry.scores.loss_on(shared, self.plan), entry));
        let mut field = Vec::from_iter(field.filter(|(loss, _)| loss.is_finite()));
        field.sort_by(|(a, one), (b, other)| a.total_cmp(b).then_with(|| one.candidate.break_tie(other.candidate)));
        let scores = Vec::from_iter(field.into_iter().map(|(_, entry)| (entry.place, entry.scores.only(shared))));
        let seen = self.plan.on_folds(shared.iter().map(|&fold| self.plan.folds().fold(fold)).collect());
        self.luck = Some(luck_of_field(self.plan, &seen, scores.iter().map(|(place, scores)| (*place, scores))));
    }
}
