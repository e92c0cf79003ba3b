//! The strategy that ends every selection, and is the whole of a plain grid.

use crate::data::Task;
use crate::evaluate::{DropReason, Request, Standings, Strategy};

/// Finishes as many of the running as the budget allows. If none gets a finite score, the dropped come back, one at a time.
pub(crate) struct Exhaustive;

impl<'m, T: Task> Strategy<'m, T> for Exhaustive {
    fn ask(&mut self, standings: &mut Standings<'_, 'm, T>) -> Option<Request<'m, T>> {
        if standings.running.is_empty() && !standings.has_result() {
            standings.revive_best();
        }
        let leader = standings.running.first()?;
        let batches = (0..standings.plan.batches()).filter(|&batch| !leader.scores.has(batch)).collect();
        let affordable = standings.fits_left() / leader.fits_left(standings.plan);
        standings.drop_if(|place, _| (place >= affordable).then_some(DropReason::OutOfFits));
        Some(Request::of(batches))
    }

    fn tell(&mut self, request: &Request<'m, T>, standings: &mut Standings<'_, 'm, T>) {
        standings.keep_those_with(&request.batches, |_| false);
        standings.settle();
    }
}
