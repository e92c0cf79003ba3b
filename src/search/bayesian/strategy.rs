//! Scoring proposals batch by batch.

use crate::data::Task;
use crate::evaluate::{Request, Standings, Strategy};

/// Follows some strategies with the candidates that are there from the start, and again with each batch of proposals.
pub(crate) struct InBatches<'m, T: Task> {
    strategies: Vec<Box<dyn Strategy<'m, T>>>,
    current: usize,
}

impl<'m, T: Task> InBatches<'m, T> {
    /// The last of `strategies` must leave none running.
    pub fn new(strategies: Vec<Box<dyn Strategy<'m, T>>>) -> Self {
        Self { strategies, current: 0 }
    }
}

impl<'m, T: Task> Strategy<'m, T> for InBatches<'m, T> {
    fn ask(&mut self, standings: &mut Standings<'_, 'm, T>) -> Option<Request<'m, T>> {
        loop {
            if let Some(request) = self.strategies[self.current].ask(standings) {
                return Some(request);
            }
            self.current = (self.current + 1) % self.strategies.len();
            if self.current == 0 && !standings.enter_proposals() {
                return None;
            }
        }
    }

    fn tell(&mut self, request: &Request<'m, T>, standings: &mut Standings<'_, 'm, T>) {
        self.strategies[self.current].tell(request, standings);
    }
}
