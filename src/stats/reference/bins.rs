//! Choosing the bins that a column is counted in.

use crate::data::{Rows, Task, Units};
use crate::model::Bins;
use crate::numeric::random::Random;

/// Numbers are cut into this many equal shares, or into fewer so that each has this many rows.
const MOST_SHARES: usize = 20;
const LEAST_ROWS: usize = 5;

/// Edges come from this many rows at most. Every row is then counted.
const SAMPLE: usize = 2000;

pub(super) struct Binner<'a, T> {
    rows: &'a Rows<T>,
    sample: Vec<usize>,
    /// The rows from the earliest, if they have times.
    by_time: Vec<usize>,
}

impl<'a, T: Task> Binner<'a, T> {
    pub fn of(rows: &'a Rows<T>) -> Self {
        let times = rows.times().unwrap_or_default();
        let mut by_time = Vec::from_iter(0..times.len());
        by_time.sort_by_key(|&row| times[row]);
        Self { rows, sample: Random::new(rows.seed()).spread_sample(SAMPLE.min(rows.len()), rows.len()), by_time }
    }

    /// For the feature at this position, which holds `values`.
    pub fn bins(&self, feature: usize, values: &[f64]) -> Bins {
        let (schema, column) = (self.rows.schema(), &self.rows.schema().columns()[feature]);
        if schema.tells_time(feature) || column.is_numeric() && self.moves_with_time(values) {
            Bins::Time
        } else if column.is_numeric() {
            Bins::Edges(edges(self.sample.iter().map(|&row| values[row]).filter(|value| !value.is_nan()).collect()))
        } else {
            Bins::Levels { lone: lone_rows(values, column.levels().len(), self.rows.units()) }
        }
    }

    /// Whether the values only rise as time passes, or only fall, as a year or a running number does.
    fn moves_with_time(&self, values: &[f64]) -> bool {
        let in_order = self.by_time.iter().map(|&row| values[row]).filter(|value| !value.is_nan());
        in_order.clone().is_sorted() != in_order.rev().is_sorted()
    }
}

/// Edges lie halfway between values, so that rounding moves no row across one. A common value has a bin to itself.
fn edges(mut values: Vec<f64>) -> Vec<f64> {
    values.sort_unstable_by(f64::total_cmp);
    let (shares, mut edges) = ((values.len() / LEAST_ROWS).clamp(2, MOST_SHARES), Vec::new());
    for &value in (1..shares).filter_map(|share| values.get(share * values.len() / shares)) {
        let (start, end) = (values.partition_point(|&v| v < value), values.partition_point(|&v| v <= value));
        edges.push(values[..start].last().map_or(value.next_down(), |below| below.midpoint(value)));
        edges.extend((end - start > 1).then(|| values.get(end).map_or(value, |above| above.midpoint(value))));
    }
    edges.retain(|edge| edge.is_finite());
    edges.sort_unstable_by(f64::total_cmp);
    edges.dedup();
    edges
}

/// The rows whose level occurs in one unit only. Their share is the chance that the next row's is unseen (Good 1953).
fn lone_rows(codes: &[f64], levels: usize, units: Units<'_>) -> u64 {
    let (mut first_unit, mut is_shared, mut sizes) = (vec![None; levels], vec![false; levels], vec![0; levels]);
    for (row, &code) in codes.iter().enumerate().filter(|(_, code)| !code.is_nan()) {
        let (level, unit) = (code as usize, units.key(row));
        is_shared[level] |= *first_unit[level].get_or_insert(unit) != unit;
        sizes[level] += 1;
    }
    sizes.into_iter().zip(is_shared).filter(|(_, is_shared)| !is_shared).map(|(size, _)| size).sum()
}
