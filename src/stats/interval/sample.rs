use crate::data::{Rows, Targets, Task, Units};
use crate::error::{Result, StatsError};
use crate::numeric::weights::weight_of;
use crate::stats::estimate::effective_count;
use crate::stats::{Blocks, Variance};

/// More rows or groups than this are resampled in this many blocks, which bounds the cost and loses next to nothing.
const MOST_BLOCKS: usize = 500;

/// Test rows, with their weights and the blocks within which they may depend on each other.
pub(super) struct Sample<'a> {
    pub len: usize,
    pub units: Units<'a>,
    pub blocks: Blocks,
    pub seed: u64,
    weights: Option<&'a [f64]>,
    /// The rows, one block after another.
    order: Vec<usize>,
    /// Each block's share of the weight.
    shares: Vec<f64>,
}

impl<'a> Sample<'a> {
    pub fn new<T: Task>(rows: &'a Rows<T>, units: Units<'a>, seed: u64) -> Result<Self> {
        let blocks = Blocks::new(rows, units, MOST_BLOCKS, seed, false)?;
        let (order, weights) = (blocks.order.to_vec(), rows.weights());
        let sample = Self { len: rows.len(), units, order, blocks, seed, weights, shares: Vec::new() };
        let total = sample.total_weight();
        Ok(Self { shares: sample.sums(|row| sample.weight(row) / total), ..sample })
    }

    pub fn is_dependent(&self) -> bool {
        !matches!(self.units, Units::Rows)
    }

    pub fn shares(&self) -> &[f64] {
        &self.shares
    }

    /// How many blocks of equal weight the blocks are worth.
    pub fn effective_blocks(&self) -> f64 {
        effective_count(&self.shares)
    }

    pub fn weight(&self, row: usize) -> f64 {
        weight_of(self.weights, row)
    }

    pub fn total_weight(&self) -> f64 {
        self.weights.map_or(self.len as f64, |weights| weights.iter().sum())
    }

    /// The weighted mean of one value for each row.
    pub fn mean(&self, values: &[f64]) -> f64 {
        let total = self.total_weight();
        values.iter().enumerate().map(|(row, value)| self.weight(row) / total * value).sum()
    }

    /// The rows of each block.
    pub fn members(&self) -> impl Iterator<Item = &[usize]> {
        self.blocks.ranges().map(|range| &self.order[range])
    }

    /// The sum of `value` over each block's rows.
    pub fn sums(&self, value: impl Fn(usize) -> f64) -> Vec<f64> {
        self.members().map(|rows| rows.iter().map(|&row| value(row)).sum()).collect()
    }

    /// The jackknife variance of the sum of `value` over all rows, which is zero, if only the blocks are independent.
    ///
    /// A large block pulls the estimate towards itself, so its sum understates its noise by its share.
    pub fn variance_of_sum(&self, value: impl Fn(usize) -> f64) -> Variance {
        let unpulled = |(sum, share): (f64, &f64)| if *share < 1.0 { sum / (1.0 - share) } else { 0.0 };
        let (sums, count) = (self.sums(value).into_iter().zip(&self.shares).map(unpulled), self.blocks.len() as f64);
        let value = sums.map(|sum| sum * sum).sum::<f64>() * (count - 1.0) / count;
        Variance { value, freedom: count - 1.0 }.on_at_most(self.effective_blocks())
    }

    /// What a score with no spread rests on: the rows of the rarest class, or the dependent blocks if those are fewer.
    pub fn fewest_trials<T: Task>(&self, rows: &Rows<T>) -> f64 {
        let most = if self.is_dependent() { self.effective_blocks() } else { self.len as f64 };
        let Targets::Classes(codes) = T::targets(rows.y()) else { return most };
        let mut weights = vec![Vec::new(); rows.schema().classes().len()];
        codes.iter().enumerate().for_each(|(row, &code)| weights[code as usize].push(self.weight(row)));
        weights.iter().map(|weights| effective_count(weights)).fold(most, f64::min)
    }

    /// Refuses `found` blocks if a method needs more.
    pub fn require(&self, found: usize, needed: usize) -> Result<()> {
        if found < needed {
            return Err(StatsError::TooFew { what: self.blocks.made_of, found, needed }.into());
        }
        Ok(())
    }
}
