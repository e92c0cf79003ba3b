//! The checks that read a table's distinct rows. A twin would be its own best predictor.

use super::TellingFeature;
use super::neighbours::Neighbours;
use super::twins::Contents;
use crate::data::{RowSet, Structure, Table};
use crate::numeric::parallel;

/// A feature is reported from this share of the target on, and from the second if its presence alone explains that.
const TELLING_SHARE: f64 = 0.98;
const PRESENCE_SHARE: f64 = 0.75;

/// Row order is reported from this share on, if it is also this many standard errors (1 / √rows) above 0.
const ORDER_SHARE: f64 = 0.2;
const ORDER_ERRORS: f64 = 4.0;

pub(super) struct DistinctRows {
    /// Where they lie among all the rows.
    pub positions: RowSet,
    pub table: Table,
}

impl DistinctRows {
    pub fn of(table: &Table, contents: &Contents) -> Self {
        let positions = contents.first_rows();
        Self { table: table.gather(&positions), positions }
    }

    pub fn neighbours(&self) -> Neighbours<'_> {
        Neighbours::new(&self.table.structure)
    }

    /// The share of the target that each column explains by itself.
    pub fn explained(&self, neighbours: &Neighbours<'_>) -> Vec<Option<f64>> {
        parallel::map(0..self.table.x.ncols(), |column| neighbours.by_feature(self.table.x.column(column)))
    }

    /// A `column` whose values explain this share of the target, if they or their presence give it away.
    pub fn telling(
        &self,
        neighbours: &Neighbours<'_>,
        column: usize,
        explained: Option<f64>,
    ) -> Option<TellingFeature> {
        let by_presence = neighbours.by_presence(self.table.x.column(column)).filter(|&share| share >= PRESENCE_SHARE);
        let explained = by_presence.or(explained.filter(|&share| share >= TELLING_SHARE))?;
        let column = self.table.schema.columns()[column].name().to_owned();
        Some(TellingFeature { column, explained, by_presence: by_presence.is_some() })
    }
}

/// The share of the target that the previous row explains, if it is clear and no times are declared.
pub(super) fn row_order(rows: &Structure, neighbours: &Neighbours<'_>) -> Option<f64> {
    let least = ORDER_SHARE.max(ORDER_ERRORS / (rows.len() as f64).sqrt());
    neighbours.by_row_order().filter(|&share| share >= least && rows.times().is_none())
}
