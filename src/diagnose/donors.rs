//! Which row lends its value to another when a column is shuffled.

use super::refits::JudgedFold;
use crate::data::{Task, Units};
use crate::numeric::random::Random;

/// Draws rows in proportion to their weight, from any unit but the borrower's own.
///
/// A row of the same group is too much alike to break the link with the target. Leaving out the own unit also makes the
/// expected harm the same in small folds as in large ones.
pub(super) struct Donors<'a> {
    units: Units<'a>,
    /// Positions among the development rows, in the order of their units.
    rows: Vec<usize>,
    /// The weight before each of them, and then that of all.
    weight_before: Vec<f64>,
}

impl<'a> Donors<'a> {
    /// `units` are those of the development rows.
    pub fn of<T: Task>(fold: &JudgedFold<T>, units: Units<'a>) -> Self {
        let mut rows = fold.judged.positions().to_vec();
        // One period or one group does not show how a column varies: its month or its region may not vary at all.
        if matches!(units, Units::Times(_)) || rows.iter().all(|&row| units.key(row) == units.key(rows[0])) {
            rows.extend(fold.training.positions().to_vec());
        }
        let weight = |row: usize| fold.judged.table().weights.as_ref().map_or(1.0, |weights| weights[row]);
        rows.retain(|&row| weight(row) > 0.0);
        rows.sort_by_key(|&row| units.key(row));
        let mut weight_before = Vec::from_iter(rows.iter().map(|&row| weight(row)).chain([0.0]));
        crate::numeric::order::accumulate(&mut weight_before);
        Self { units, rows, weight_before }
    }

    /// A donor for the row at this position among the development rows.
    pub fn draw(&self, row: usize, random: &mut Random) -> usize {
        let Self { units, rows, weight_before } = self;
        let start = weight_before[rows.partition_point(|&other| units.key(other) < units.key(row))];
        let end = weight_before[rows.partition_point(|&other| units.key(other) <= units.key(row))];
        let share = (random.bits() >> 11) as f64 / (1_u64 << 53) as f64;
        let among_others = share * (start + (weight_before[rows.len()] - end));
        let weight = if among_others < start { among_others } else { end + (among_others - start) };
        rows[weight_before[1..rows.len()].partition_point(|&before| before <= weight)]
    }
}
