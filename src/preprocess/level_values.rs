use ndarray::Array2;

use super::Transform;
use super::step::map_rows;
use super::summary::level_slot;
use crate::data::{Column, Inputs};
use crate::error::Result;

/// A fitted [`Ordinal`](super::Ordinal) or [`TargetEncoding`](super::TargetEncoding): a number for each level.
#[derive(Debug, Clone, PartialEq)]
pub struct LevelValues {
    /// The number of columns that go in.
    pub(super) width: usize,
    /// One for each column that comes out.
    pub(super) lookups: Vec<Lookup>,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Lookup {
    pub name: String,
    /// The column that it reads.
    pub column: usize,
    /// For each level, and then for a gap.
    pub by_slot: Vec<f64>,
    /// For any other code.
    pub unseen: f64,
}

impl LevelValues {
    /// For the new column called `name`, the number of each level in the order of the schema, and then that of a gap.
    pub fn of(&self, name: &str) -> Option<&[f64]> {
        Some(&self.lookups.iter().find(|lookup| lookup.name == name)?.by_slot)
    }
}

impl Transform for LevelValues {
    fn transform(&self, inputs: &Inputs<'_>) -> Result<Array2<f64>> {
        map_rows(inputs.raw_x_of_width(self.width)?, self.lookups.len(), |given, made| {
            for (made, Lookup { column, by_slot, unseen, .. }) in made.iter_mut().zip(&self.lookups) {
                *made = level_slot(given[*column], by_slot.len() - 1).map_or(*unseen, |slot| by_slot[slot]);
            }
        })
    }

    fn columns(&self, _: &[Column]) -> Vec<Column> {
        self.lookups.iter().map(|lookup| Column::numeric(&lookup.name)).collect()
    }
}
