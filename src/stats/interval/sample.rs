use crate::data::{Rows, Targets, Task};
use crate::error::{Result, StatsError};
use crate::stats::{Blocks, Variance};

/// More rows or groups than this are resampled in this many blocks, which bounds the cost and loses next to nothing.
const MOST_BLOCKS: usize = 500;

/// Test rows, with their weights and the blocks within which they may depend on each other.
pub(super) struct Sample<'a> {
    pub len: usize,
    /// Whether groups or times are declared.
    pub is_dependent: bool,
    pub blocks: Blocks,
    pub seed: u64,
    weights: Option<&'a [f64]>,
    /// The rows, one block after another.
    order: Vec<usize>,
}

impl<'a> Sample<'a> {
    pub fn new<T: Task>(rows: &'a Rows<T>, seed: u64) -> Result<Self> {
        let (weights, rows) = (rows.weights(), &rows.structure());
        let blocks = Blocks::new(rows, MOST_BLOCKS, seed)?;
        let is_dependent = rows.groups().is_some() || rows.times().is_some();
        Ok(Self { len: rows.len(), is_dependent, order: blocks.order.to_vec(), blocks, seed, weights })
    }

    pub fn weight(&self, row: usize) -> f64 {
        self.weights.map_or(1.0, |weights| weights[row])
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

    /// The variance of the sum of `value` over all rows, if only the blocks are independent.
    pub fn variance_of_sum(&self, value: impl Fn(usize) -> f64) -> Variance {
        Variance::of_sample(&self.sums(value)).times(self.blocks.len() as f64)
    }

    /// What a score with no spread rests on: the rows of the rarest class, or the dependent blocks if those are fewer.
    pub fn fewest_trials<T: Task>(&self, rows: &Rows<T>) -> f64 {
        let most = if self.is_dependent { self.blocks.len() } else { self.len } as f64;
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

/// Kish's effective number of equal weights: (Σw)² / Σw².
pub(super) fn effective_count(weights: &[f64]) -> f64 {
    let total: f64 = weights.iter().sum();
    weights.iter().map(|weight| (weight / total).powi(2)).sum::<f64>().recip()
}
