//! How surely a score moves when each row borrows a value from another.
//!
//! A unit of rows moves that difference twice, as a borrower and as a donor. The jackknife adds up its two influences.
//! That counts each pair's own noise twice, so it is taken away once, as for any data on pairs.

use super::{Blocks, Cells, Panel, Variance, effective_groups, mean};
use crate::data::{RowSet, Rows, Task, Units};
use crate::error::{Result, StatsError};
use crate::metric::{Metric, Outcomes, Pooling, Predictions};
use crate::numeric::random::Random;

/// The most blocks that rows are tallied in, and the most where leaving one out means scoring all the others again.
const TALLIED_BLOCKS: usize = 64;
const RESCORED_BLOCKS: usize = 20;

/// Some rows, their plain predictions and their donors, ready to be paired with any column's shuffled predictions.
pub(crate) struct Shuffles<'a, T: Task> {
    metric: &'a (dyn Metric<T> + Sync),
    /// In each of the rows' ways, and by shuffle: the pairs cut by their borrowers' blocks, and by their donors'.
    ways: Vec<[Vec<Cut<T>>; 2]>,
    /// By shuffle, the pairs cut at random.
    at_random: Vec<Cut<T>>,
    groups: f64,
}

/// The borrowers in blocks, with the results of their plain predictions.
struct Cut<T> {
    /// Those of the numbered blocks that have rows.
    blocks: Blocks,
    numbers: Vec<usize>,
    ordered: Rows<T>,
    plain: Cells,
}

impl<'a, T: Task> Shuffles<'a, T> {
    /// `borrowers` are positions among `all`, and so are their `donors` in each shuffle.
    pub fn new(
        metric: &'a (dyn Metric<T> + Sync),
        all: &Rows<T>,
        borrowers: &[usize],
        donors: &[Vec<usize>],
        plain: &Predictions<T>,
    ) -> Result<Self> {
        let most = if matches!(metric.pooling(), Pooling::Tallies(_)) { TALLIED_BLOCKS } else { RESCORED_BLOCKS };
        let mut involved = [borrowers, &donors.concat()].concat();
        involved.sort_unstable();
        involved.dedup();
        let (rows, together) = (all.subset(&borrowers.to_vec().into()), all.subset(&involved.clone().into()));
        let way = |units: Units<'_>| {
            let blocks = Blocks::new(&together, units, most, all.seed(), false)?;
            let (order, mut block_of) = (blocks.order.to_vec(), vec![0; all.len()]);
            for (number, block) in (0..).zip(blocks.ranges()) {
                order[block].iter().for_each(|&row| block_of[involved[row]] = number);
            }
            let by =
                |role: &[usize]| Cut::new(metric, &rows, plain, Vec::from_iter(role.iter().map(|&row| block_of[row])));
            let by_borrower = donors.iter().map(|_| by(borrowers)).collect::<Result<Vec<_>>>()?;
            if by_borrower[0].numbers.len() < 2 {
                return Err(StatsError::TooFew { what: blocks.made_of, found: 1, needed: 2 }.into());
            }
            Ok([by_borrower, donors.iter().map(|donors| by(donors)).collect::<Result<_>>()?])
        };
        let ways = Units::ways(&together.structure()).into_iter().map(way).collect::<Result<_>>()?;
        let mut random = Random::new(all.seed());
        let at_random =
            |_| Cut::new(metric, &rows, plain, Vec::from_iter(borrowers.iter().map(|_| random.below(most) as u32)));
        let at_random = donors.iter().map(at_random).collect::<Result<_>>()?;
        Ok(Self { metric, ways, at_random, groups: effective_groups(&rows).unwrap_or(f64::INFINITY) })
    }

    /// The variance of the mean score of the `shuffled` predictions, less the plain score.
    pub fn variance(&self, shuffled: &[Predictions<T>]) -> Result<Variance> {
        let influences = |cuts: &[Cut<T>]| -> Result<[f64; TALLIED_BLOCKS]> {
            let mut by_block = [0.0; TALLIED_BLOCKS];
            for (cut, predictions) in cuts.iter().zip(shuffled) {
                let each = cut.numbers.iter().zip(cut.influences(self.metric, predictions)?);
                each.for_each(|(&block, influence)| by_block[block] += influence / shuffled.len() as f64);
            }
            Ok(by_block)
        };
        let squares = |influences: &[f64]| influences.iter().map(|influence| influence * influence).sum::<f64>();
        let of_pairs = squares(&influences(&self.at_random)?);
        let in_way = |[by_borrower, by_donor]: &[Vec<Cut<T>>; 2]| {
            let (borrowing, lending) = (influences(by_borrower)?, influences(by_donor)?);
            let both = squares(&Vec::from_iter(borrowing.iter().zip(lending).map(|(own, lent)| own + lent))) - of_pairs;
            if !both.is_finite() {
                return Err(StatsError::Fragile { metric: self.metric.name() }.into());
            }
            // Lending cannot take noise away, though a difference of estimates may seem to.
            let freedom = by_borrower[0].numbers.len() as f64 - 1.0;
            Ok(Variance { value: both.max(squares(&borrowing)) * freedom / (freedom + 1.0), freedom })
        };
        Ok(Variance::across(&self.ways.iter().map(in_way).collect::<Result<Vec<_>>>()?).on_at_most(self.groups))
    }
}

impl<T: Task> Cut<T> {
    fn new(metric: &dyn Metric<T>, rows: &Rows<T>, plain: &Predictions<T>, block_of_row: Vec<u32>) -> Result<Self> {
        let blocks = Blocks::of_neighbours(Units::Groups(&block_of_row), RowSet::all(rows.len()).to_vec(), usize::MAX);
        let (order, ordered) = (blocks.order.to_vec(), rows.subset(&blocks.order));
        let numbers = blocks.ranges().map(|block| block_of_row[order[block.start]] as usize).collect();
        Ok(Self { plain: cells_of(metric, &ordered, plain, &blocks)?, blocks, numbers, ordered })
    }

    /// How far leaving out each block moves the score of `shuffled` less the plain one. A lone block has no influence.
    fn influences(&self, metric: &(dyn Metric<T> + Sync), shuffled: &Predictions<T>) -> Result<Vec<f64>> {
        if self.numbers.len() < 2 {
            return Ok(Vec::new());
        }
        let cells = vec![cells_of(metric, &self.ordered, shuffled, &self.blocks)?, self.plain.clone()];
        let each = Panel::new(metric, self.ordered.schema().classes(), cells, self.blocks.len()).jackknife()?;
        let without = Vec::from_iter(each[0].iter().zip(&each[1]).map(|(shuffled, plain)| shuffled - plain));
        let centre = mean(&without);
        Ok(without.iter().map(|difference| difference - centre).collect())
    }
}

/// `ordered` has the rows in the order of `blocks`, and `predictions` has not.
fn cells_of<T: Task>(
    metric: &dyn Metric<T>,
    ordered: &Rows<T>,
    predictions: &Predictions<T>,
    blocks: &Blocks,
) -> Result<Cells> {
    let predictions = predictions.pick(&blocks.order);
    match metric.pooling() {
        Pooling::Tallies(_) => Cells::of_blocks(metric, &Outcomes::of_rows(ordered, &predictions), blocks),
        _ if blocks.len() < 2 => Ok(Cells::Scores(Vec::new())),
        _ => Cells::of_pseudo_values(metric, ordered, &predictions, blocks),
    }
}
