//! Numeric columns that stand for a level of a category, and how they say that a row's level is unknown.

use ndarray::ArrayView2;

use super::Schema;

/// A column that held one value for the training rows of a level, and another for the rest.
///
/// A level that training did not see gets the mean of the two over the training rows. That is neutral for a model that
/// is linear in the column. A model that splits or measures distances must look for it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct LevelColumn {
    pub position: usize,
    pub low: f64,
    pub high: f64,
}

impl Eq for LevelColumn {}

impl LevelColumn {
    pub fn is_unknown_in(&self, row: &[f64]) -> bool {
        (self.low < row[self.position]) & (row[self.position] < self.high)
    }
}

impl Schema {
    pub(crate) fn level_column(&self, position: usize) -> Option<&LevelColumn> {
        let place = self.level_columns.binary_search_by_key(&position, |column| column.position).ok()?;
        Some(&self.level_columns[place])
    }

    /// The rows of row-major `x` in which some category's level is unknown, each with its position.
    pub(crate) fn rows_of_unknown_level<'x>(&self, x: ArrayView2<'x, f64>) -> Vec<(usize, &'x [f64])> {
        if self.level_columns.is_empty() {
            return Vec::new();
        }
        let rows = x.to_slice().expect("features are row-major").chunks_exact(x.ncols()).enumerate();
        rows.filter(|(_, row)| self.level_columns.iter().any(|column| column.is_unknown_in(row))).collect()
    }
}
