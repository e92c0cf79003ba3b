//! Reading each fold's training rows where they lie, without a copy.
//!
//! No fold starts from another's solution, since that has seen its validation rows.

use super::Logistic;
use super::training::fit_together;
use crate::data::{Classification, Rows};
use crate::model::built_in::{fits, pick};
use crate::model::{Fits, FoldContext, Shortcut};

pub(super) struct InPlace<'a> {
    pub models: &'a [Logistic],
    pub rows: &'a Rows<Classification>,
}

impl Shortcut<Classification> for InPlace<'_> {
    fn fit<'a>(
        &'a self,
        fold: &'a FoldContext<Classification>,
        members: &[usize],
    ) -> Option<Box<dyn Fits<Classification> + 'a>> {
        // A short window is cheaper to copy than to pick out.
        if fold.training.len() * self.rows.schema().columns().len() < self.rows.len() {
            return None;
        }
        let fitted = fit_together(&pick(self.models, members), self.rows, fold.training.positions()).ok()?;
        Some(fits::<Classification, Logistic>(fitted))
    }
}
