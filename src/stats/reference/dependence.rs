//! How much less a column's rows tell for being alike within groups or stretches of time.

use super::group_size;
use crate::data::{Rows, Task, Units};
use crate::error::Result;
use crate::model::Bins;
use crate::stats::estimate::effective_count;
use crate::stats::shift::mid_ranks;
use crate::stats::{Blocks, SHIFT_SIGNIFICANCE, Variance, mean, normal_critical};

const MOST_BLOCKS: usize = 500;

/// Of a category, this many of the commonest levels are examined.
const MOST_LEVELS: usize = 5;

pub(super) struct Dependence {
    /// The rows in each of their [ways](Units::ways). Empty if they are independent.
    ways: Vec<Result<Blocks>>,
    /// The design effect if the rows of a unit were all the same.
    most: f64,
    /// The confidence level of one column's test.
    level: f64,
}

impl Dependence {
    pub fn of<T: Task>(rows: &Rows<T>, columns: usize) -> Self {
        let structure = &rows.table().structure;
        let (ways, most) = match rows.units() {
            Units::Rows => (Vec::new(), 1.0),
            Units::Groups(_) => (Units::ways(structure), group_size(rows).unwrap_or(1.0)),
            Units::Times(_) => (Units::ways(structure), rows.len() as f64),
        };
        let ways = ways.into_iter().map(|units| Blocks::new(rows, units, MOST_BLOCKS, rows.seed(), false)).collect();
        Self { ways, most, level: 1.0 - SHIFT_SIGNIFICANCE / columns.max(1) as f64 }
    }

    /// How many rows are worth an independent one, at most, for the statistics that a check compares: of gaps, and of
    /// ranks or common levels.
    pub fn design_effect(&self, values: &[f64], bins: &Bins, counts: &[u64]) -> f64 {
        if self.ways.is_empty() {
            return 1.0;
        }
        let binned = Vec::from_iter(values.iter().map(|&value| bins.of(value)));
        let of = |score: &dyn Fn(Option<usize>) -> f64| self.of_mean(binned.iter().map(|&bin| score(bin)).collect());
        let of_values = if let Bins::Levels { .. } = bins {
            let mut levels = Vec::from_iter(0..counts.len());
            levels.sort_by_key(|&level| std::cmp::Reverse(counts[level]));
            let of_level = |&level: &usize| of(&|bin| f64::from(bin == Some(level)));
            levels.iter().take(MOST_LEVELS).map(of_level).fold(1.0, f64::max)
        } else {
            let ranks = mid_ranks(&Vec::from_iter(counts.iter().map(|&count| count as f64)));
            let centred = |bin: Option<usize>| bin.map_or(0.0, |bin| ranks[bin] - 0.5);
            of(&centred).max(of(&|bin| centred(bin).abs()))
        };
        of_values.max(of(&|bin| f64::from(bin.is_none()))).clamp(1.0, self.most)
    }

    /// The variance of the mean of `scores`, over what it would be for independent rows.
    fn of_mean(&self, mut scores: Vec<f64>) -> f64 {
        if scores.iter().all(|&score| score == scores[0]) {
            return 1.0;
        }
        let centre = mean(&scores);
        scores.iter_mut().for_each(|score| *score -= centre);
        let independent: f64 = scores.iter().map(|score| score * score).sum();
        let in_way = |blocks: &Result<Blocks>| {
            let blocks = blocks.as_ref().ok()?;
            let ordered = blocks.order.map(|row| scores[row]);
            let squares: f64 = blocks.ranges().map(|block| ordered[block].iter().sum::<f64>().powi(2)).sum();
            let sizes = Vec::from_iter(blocks.ranges().map(|block| block.len() as f64));
            let freedom = (effective_count(&sizes) - 1.0).max(1.0);
            Some(Variance { value: (squares / independent * (freedom + 1.0) / freedom).max(1.0), freedom })
        };
        let Some(ways) = self.ways.iter().map(in_way).collect::<Option<Vec<_>>>() else { return self.most };
        // The tests take it as known, so it is widened by as much as Student's t would widen them.
        (Variance::across(&ways).margin(self.level) / normal_critical(self.level)).powi(2)
    }
}
