//! What a winner remembers of the selections that chose it, so that a later one does not take it for a fresh idea.

use std::fmt;
use std::sync::Arc;

use foldhash::HashSet;

use super::Description;
use crate::data::Table;
use crate::error::Result;

pub(crate) struct EarlierChoice {
    /// With `ids`, the identity of the rows that it was made on.
    source: u128,
    ids: HashSet<usize>,
    pub metric: String,
    /// How much of the winner's score by `metric` was owed to its being chosen.
    pub luck: Result<f64>,
}

impl EarlierChoice {
    pub fn new(rows: &Table, metric: String, luck: Result<f64>) -> Self {
        Self { source: rows.source(), ids: ids_of(rows).collect(), metric, luck }
    }

    /// How many of `rows` it was made on.
    pub fn seen_among(&self, rows: &Table) -> usize {
        if rows.source() == self.source { ids_of(rows).filter(|id| self.ids.contains(id)).count() } else { 0 }
    }
}

fn ids_of(rows: &Table) -> impl Iterator<Item = usize> {
    (0..rows.len()).map(|row| rows.structure.id(row))
}

/// They are no part of what a model is, so all are equal, and none is stored.
#[derive(Clone, Default)]
pub(crate) struct EarlierChoices(Vec<Arc<EarlierChoice>>);

impl PartialEq for EarlierChoices {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for EarlierChoices {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

impl Description {
    pub(crate) fn chosen_in(mut self, choice: EarlierChoice) -> Self {
        self.earlier_choices.0.push(choice.into());
        self
    }

    /// Those of this model and of every part of it. One may come more than once.
    pub(crate) fn earlier_choices(&self) -> impl Iterator<Item = &EarlierChoice> {
        self.with_all_parts().into_iter().flat_map(|part| &part.earlier_choices.0).map(|choice| &**choice)
    }
}
