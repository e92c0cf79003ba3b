//! Candidates' results on disjoint units of rows, from which any resample of the units can be scored.

use super::estimate::spread;
use super::{Blocks, Variance};
use crate::data::{RowSet, Rows, Task};
use crate::error::{Result, catch_panic};
use crate::metric::{Additive, Metric, Outcomes, Pooling, Predictions, Tally};
use crate::numeric::parallel;

/// One candidate's result on each unit.
#[derive(Debug, Clone)]
pub(crate) enum Cells {
    /// Units pool exactly.
    Tallies(Vec<Tally>),
    /// Units are averaged. NaN stands for an undefined score, and is passed over.
    Scores(Vec<f64>),
}

impl Cells {
    /// Measures each block. `outcomes` must be in the order of `blocks`.
    pub fn of_blocks<T: Task>(metric: &dyn Metric<T>, outcomes: &Outcomes<'_, T>, blocks: &Blocks) -> Result<Self> {
        let pieces = blocks.ranges().map(|rows| outcomes.slice(rows));
        catch_panic(|| match metric.pooling() {
            Pooling::Tallies(sums) => pieces.map(|piece| sums.tally(&piece)).collect::<Result<_>>().map(Self::Tallies),
            _ => Ok(Self::Scores(pieces.map(|piece| metric.score(&piece).unwrap_or(f64::NAN)).collect())),
        })
    }

    /// Jackknife pseudo-values, for a metric whose score on one block says little of its score on all of them.
    ///
    /// Their mean moves with a resample of the blocks as the score itself would. The rows must be in the order of `blocks`.
    pub fn of_pseudo_values<T: Task>(
        metric: &dyn Metric<T>,
        rows: &Rows<T>,
        predictions: &Predictions<T>,
        blocks: &Blocks,
    ) -> Result<Self> {
        let score = |kept: RowSet| metric.score(&Outcomes::of_rows(&rows.subset(&kept), &predictions.pick(&kept)));
        catch_panic(|| {
            let (whole, count) = (score(RowSet::all(rows.len()))?, blocks.len() as f64);
            let without = blocks.ranges().map(|block| score((0..block.start).chain(block.end..rows.len()).collect()));
            Ok(Self::Scores(
                without.map(|rest| rest.map_or(f64::NAN, |rest| count * whole - (count - 1.0) * rest)).collect(),
            ))
        })
    }

    /// How many numbers the cells hold.
    pub(super) fn size(&self) -> usize {
        match self {
            Self::Tallies(tallies) => tallies.iter().map(|tally| tally.0.len()).sum(),
            Self::Scores(scores) => scores.len(),
        }
    }
}

/// Candidates × units, for one metric. There are at least two units.
pub(crate) struct Panel<'a, T: Task> {
    pub metric: &'a (dyn Metric<T> + Sync),
    pub classes: &'a [String],
    /// One for each candidate.
    pub cells: Vec<Cells>,
    /// The units of each stratum. Units vary at random within a stratum, and by design between strata.
    pub strata: Vec<Vec<usize>>,
}

impl<'a, T: Task> Panel<'a, T> {
    /// A panel whose `units` units are all alike.
    pub fn new(metric: &'a (dyn Metric<T> + Sync), classes: &'a [String], cells: Vec<Cells>, units: usize) -> Self {
        Self { metric, classes, cells, strata: vec![(0..units).collect()] }
    }

    pub fn units(&self) -> usize {
        self.strata.iter().map(Vec::len).sum()
    }

    fn sums(&self) -> &dyn Additive<T> {
        match self.metric.pooling() {
            Pooling::Tallies(sums) => sums,
            _ => unreachable!("only a metric that pools tallies has them"),
        }
    }

    fn finish(&self, total: &Tally) -> f64 {
        self.sums().finish(total, self.classes).unwrap_or(f64::NAN)
    }

    /// A candidate's score on `units`, which may repeat. NaN if it is undefined.
    pub fn score(&self, candidate: usize, units: &[usize]) -> f64 {
        match &self.cells[candidate] {
            Cells::Tallies(tallies) => {
                let Some((&first, rest)) = units.split_first() else { return f64::NAN };
                let (sums, mut total) = (self.sums(), tallies[first].clone());
                rest.iter().for_each(|&unit| sums.merge(&mut total, &tallies[unit]));
                self.finish(&total)
            }
            Cells::Scores(scores) => {
                let (sum, count) = sum_defined(units.iter().map(|&unit| scores[unit]));
                sum / count
            }
        }
    }

    /// A candidate's score without each unit in turn.
    fn leave_each_out(&self, candidate: usize) -> Vec<f64> {
        let tallies = match &self.cells[candidate] {
            Cells::Tallies(tallies) => tallies,
            Cells::Scores(scores) => {
                let (sum, count) = sum_defined(scores.iter().copied());
                let without = |score: &f64| if score.is_nan() { sum / count } else { (sum - score) / (count - 1.0) };
                return scores.iter().map(without).collect();
            }
        };
        let sums = self.sums();
        let join = |total: Option<&Tally>, more: &Tally| {
            let mut joined = more.clone();
            total.into_iter().for_each(|total| sums.merge(&mut joined, total));
            joined
        };
        // Tallies cannot be subtracted, so each score joins the totals before and after its unit.
        let mut after: Vec<Tally> = Vec::new();
        tallies[1..].iter().rev().for_each(|tally| after.push(join(after.last(), tally)));
        let mut before = None;
        let without = |tally| {
            let rest = after.pop().map(|after| join(before.as_ref(), &after)).or_else(|| before.clone());
            before = Some(join(before.as_ref(), tally));
            rest.map_or(f64::NAN, |rest| self.finish(&rest))
        };
        tallies.iter().map(without).collect()
    }

    /// For each candidate, its score without each unit in turn.
    pub fn jackknife(&self) -> Result<Vec<Vec<f64>>> {
        catch_panic(|| Ok(parallel::map(0..self.cells.len(), |one| self.leave_each_out(one))))
    }

    /// The jackknife variance of a score, from its value without each unit.
    pub fn variance(&self, without: impl Fn(usize) -> f64) -> Variance {
        let units = self.units() as f64;
        let freedom = units - self.strata.len() as f64;
        let within = |stratum: &Vec<usize>| spread(&stratum.iter().map(|&unit| without(unit)).collect::<Vec<_>>());
        Variance {
            value: self.strata.iter().map(within).sum::<f64>() * (units - 1.0).powi(2) / units / freedom,
            freedom,
        }
    }
}

/// The sum and the number of the scores that are not NaN.
fn sum_defined(scores: impl Iterator<Item = f64>) -> (f64, f64) {
    scores.filter(|score| !score.is_nan()).fold((0.0, 0.0), |(sum, count), score| (sum + score, count + 1.0))
}
