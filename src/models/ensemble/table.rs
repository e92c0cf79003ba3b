//! The two kinds of histogram that a scan reads.

#![allow(clippy::needless_range_loop, reason = "a loop over lanes is one vector instruction, and reads best so")]

use super::Cell;
use super::scan::{LANES, Lanes, Table};

/// One bin of every lane, which is one cache line.
#[derive(Debug, Clone, Copy, Default)]
#[repr(align(64))]
pub struct CellRow(pub Lanes<Cell>);

/// By lane, the least and the most by which the left side's slope may count as exceeding its share of the node's.
///
/// A limit of 0 makes the splits that go that way worthless.
#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub least: Lanes<f32>,
    pub most: Lanes<f32>,
}

impl Limits {
    pub const NONE: Self = Self { least: [f32::NEG_INFINITY; LANES], most: [f32::INFINITY; LANES] };
}

/// A histogram of slopes and weights.
pub struct SlopeTable<'a> {
    bins: &'a [CellRow],
    slope: f32,
    limits: Limits,
    left_slopes: Lanes<i32>,
    left_weights: Lanes<i32>,
}

impl<'a> SlopeTable<'a> {
    #[inline(always)]
    pub fn new(bins: &'a [CellRow], total: Cell, limits: Limits) -> Self {
        Self { bins, slope: total.slope() as f32, limits, left_slopes: [0; LANES], left_weights: [0; LANES] }
    }
}

impl Table for SlopeTable<'_> {
    #[inline(always)]
    fn end(&self) -> usize {
        self.bins.len()
    }

    #[inline(always)]
    fn weights(&self, bin: usize) -> Lanes<i32> {
        self.bins[bin].0.map(Cell::weight)
    }

    #[inline(always)]
    fn empty_left(&mut self) {
        (self.left_slopes, self.left_weights) = ([0; LANES], [0; LANES]);
    }

    #[inline(always)]
    fn add_to_left(&mut self, bin: usize) -> Lanes<i32> {
        let cells = &self.bins[bin].0;
        for lane in 0..LANES {
            self.left_slopes[lane] += cells[lane].slope();
            self.left_weights[lane] += cells[lane].weight();
        }
        self.left_weights
    }

    #[inline(always)]
    fn imbalance(&self, mut shares: Lanes<f32>) -> Lanes<f32> {
        for lane in 0..LANES {
            let excess = self.left_slopes[lane] as f32 - self.slope * shares[lane];
            let excess = if excess > self.limits.least[lane] { excess } else { self.limits.least[lane] };
            let excess = if excess < self.limits.most[lane] { excess } else { self.limits.most[lane] };
            shares[lane] = excess * excess;
        }
        shares
    }
}

/// A histogram of the weights of classes. Its scores are those of the classes' indicators added up, which is Gini's.
pub struct ClassTable<'a> {
    /// By bin, then class.
    pub weights: &'a [Lanes<i32>],
    /// By class.
    pub totals: &'a [i32],
    pub left: &'a mut [Lanes<i32>],
}

impl Table for ClassTable<'_> {
    #[inline(always)]
    fn end(&self) -> usize {
        self.weights.len() / self.totals.len()
    }

    #[inline(always)]
    fn weights(&self, bin: usize) -> Lanes<i32> {
        let mut sums = [0; LANES];
        self.weights[bin * self.totals.len()..][..self.totals.len()].iter().for_each(|class| add(&mut sums, class));
        sums
    }

    #[inline(always)]
    fn empty_left(&mut self) {
        self.left.fill([0; LANES]);
    }

    #[inline(always)]
    fn add_to_left(&mut self, bin: usize) -> Lanes<i32> {
        let mut sums = [0; LANES];
        for (left, class) in self.left.iter_mut().zip(&self.weights[bin * self.totals.len()..]) {
            add(left, class);
            add(&mut sums, left);
        }
        sums
    }

    #[inline(always)]
    fn imbalance(&self, shares: Lanes<f32>) -> Lanes<f32> {
        let mut sums = [0.0; LANES];
        for (left, &total) in self.left.iter().zip(self.totals) {
            for lane in 0..LANES {
                let excess = left[lane] as f32 - total as f32 * shares[lane];
                sums[lane] += excess * excess;
            }
        }
        sums
    }
}

#[inline(always)]
fn add(sums: &mut Lanes<i32>, more: &Lanes<i32>) {
    *sums = std::array::from_fn(|lane| sums[lane] + more[lane]);
}
