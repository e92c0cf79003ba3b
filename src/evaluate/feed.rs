//! The candidates of a family that proposes its members as the run goes.

use std::ops::Range;
use std::sync::Arc;

use super::{Candidate, Origin};
use crate::data::Task;
use crate::description::Description;
use crate::model::{AnyFamily, Proposer};

pub(super) struct Feed<'m, T: Task> {
    pub family: AnyFamily<'m, T>,
    pub proposer: Box<dyn Proposer>,
    pub kin: usize,
    /// The places in the lineup that its candidates have taken. Those after them are kept for the rest.
    pub taken: Range<usize>,
}

impl<'m, T: Task> Feed<'m, T> {
    /// The next batch, given the loss of the candidate at each place.
    pub fn next_batch(&mut self, loss_at: impl Fn(usize) -> f64) -> Vec<Arc<Candidate<'m, T>>> {
        let members = self.proposer.propose(&Vec::from_iter(self.taken.clone().map(loss_at)));
        let origin = if self.taken.is_empty() { Origin::Blind } else { Origin::Steered };
        let positions = self.taken.end..;
        self.taken.end += members.len();
        let candidate = |(member, position): (usize, usize)| {
            // A model that cannot even be built must not end a run that is under way. Its fit fails with the same cause.
            let unbuilt = |_| Description::built_in("Unbuilt").with("position", position);
            let description = self.family.describe(member).unwrap_or_else(unbuilt);
            Arc::new(Candidate { position, family: self.family.clone(), member, kin: self.kin, description, origin })
        };
        members.into_iter().zip(positions).map(candidate).collect()
    }

    /// The candidates that it has yet to propose.
    pub fn waiting(&self) -> usize {
        self.family.size() - self.taken.len()
    }
}
