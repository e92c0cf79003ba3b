//! The strategy that ends every selection, and is the whole of a plain grid.

use crate::data::Task;
use crate::evaluate::{DropReason, Field, Request, Strategy};

/// Finishes as many of the running as the budget allows. If none gets a score, the dropped come back, one at a time.
#[derive(Default)]
pub(crate) struct Exhaustive {
    has_result: bool,
}

impl<'m, T: Task> Strategy<'m, T> for Exhaustive {
    fn ask(&mut self, field: &mut Field<'_, 'm, T>) -> Option<Request<'m, T>> {
        if field.running.is_empty() && !self.has_result {
            field.revive_best();
        }
        let leader = field.running.first()?;
        let batches = (0..field.plan.batches()).filter(|&batch| !leader.scores.has(batch)).collect();
        let affordable = field.fits_left() / leader.fits_left(field.plan);
        field.drop_if(|place, _| (place >= affordable).then_some(DropReason::OutOfFits));
        Some(Request::of(batches))
    }

    fn tell(&mut self, request: &Request<'m, T>, field: &mut Field<'_, 'm, T>) {
        field.keep_those_with(&request.batches, |_| false);
        self.has_result = field.running.iter().any(|entry| entry.scores.validation(field.plan, 0).is_ok());
        field.settle();
    }
}
