//! One tree of an ensemble.

use std::ops::Range;

use super::locate::{MOST_SWEPT_NODES, locate, sweep};
use super::{Binned, GAP};
use crate::models::branch::{Branch, Test, spread};

/// The bins that go left.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct BinRange {
    first: u8,
    /// The last, less the first.
    width: u8,
}

impl BinRange {
    /// `first` must be at most `last`.
    pub fn new(first: u8, last: u8) -> Self {
        Self { first, width: last - first }
    }

    pub fn first(self) -> u8 {
        self.first
    }

    pub fn last(self) -> u8 {
        self.first + self.width
    }

    /// Moves a threshold on ordered bins without changing how it splits a node's training rows.
    ///
    /// It goes halfway to `next`, the lowest bin on the right that has rows. Unless the node `has_gaps`, new gaps go
    /// to the heavier side.
    pub fn centred(self, next: Option<u8>, has_gaps: bool, is_left_heavier: bool) -> Self {
        let last = match next {
            _ if self.last() == GAP => GAP,
            Some(next) => self.last().midpoint(next - 1),
            None => u8::MAX,
        };
        Self::new(if has_gaps { self.first } else { GAP + u8::from(!is_left_heavier) }, last)
    }
}

impl Test for BinRange {
    type Cell = u8;
    const NONE: Self = Self { first: 0, width: u8::MAX };

    #[inline(always)]
    fn sends_right(self, bin: u8) -> bool {
        bin.wrapping_sub(self.first) > self.width
    }
}

/// What the leaves of a tree add to a row's sums.
#[derive(Debug, Clone, PartialEq)]
pub enum Leaves {
    /// By node, a value for one sum.
    Values(Vec<f32>),
    /// A share for the sum of each class.
    Classes(ClassShares),
}

/// The code and share of each class that is present in a leaf.
#[derive(Debug, Clone, PartialEq)]
pub struct ClassShares {
    /// By node, its part of `shares`.
    pub parts: Vec<Range<u32>>,
    pub shares: Vec<(u32, f32)>,
}

impl ClassShares {
    #[inline(always)]
    pub fn of(&self, leaf: usize) -> &[(u32, f32)] {
        &self.shares[self.parts[leaf].start as usize..self.parts[leaf].end as usize]
    }
}

/// Its branches test features, not columns.
#[derive(Debug, Clone, PartialEq)]
pub struct BinTree {
    pub(in crate::models) branches: Vec<Branch<BinRange>>,
    /// By node, the weight of the training rows that reached it.
    pub weights: Vec<f32>,
    pub leaves: Leaves,
}

impl BinTree {
    /// Of `weights`, only those of the leaves are read.
    pub(in crate::models) fn new(mut branches: Vec<Branch<BinRange>>, mut weights: Vec<f32>, leaves: Leaves) -> Self {
        for node in (0..branches.len()).rev() {
            weights[node] = match branches[node].children(node) {
                Some([left, right]) => weights[left] + weights[right],
                None => weights[node].max(f32::MIN_POSITIVE),
            };
        }
        branches.shrink_to_fit();
        weights.shrink_to_fit();
        Self { branches, weights, leaves }
    }

    /// Adds the leaves of `rows` to `sums`, which holds one sum of all those rows after another.
    pub fn add_to(&self, binned: &Binned, rows: Range<usize>, sums: &mut [f64]) {
        let stride = rows.len();
        match &self.leaves {
            Leaves::Values(values) if values.len() <= MOST_SWEPT_NODES => {
                let mut by_node = [0.0; MOST_SWEPT_NODES];
                by_node.iter_mut().zip(values).for_each(|(wide, &value)| *wide = f64::from(value));
                sweep(
                    &self.branches,
                    binned,
                    rows,
                    #[inline(always)]
                    move |first, leaves| {
                        for (sum, &leaf) in sums[first..].iter_mut().zip(leaves) {
                            *sum += by_node[usize::from(leaf)];
                        }
                    },
                );
            }
            _ => locate(&self.branches, binned, rows, |row, leaf| self.add_leaf(leaf, 1.0, &mut sums[row..], stride)),
        }
    }

    /// Adds to the `sums` of one row, which goes both ways where its `bin` is unknown.
    pub fn add_spread(&self, bin: impl Fn(usize) -> Option<u8>, sums: &mut [f64]) {
        let weight = |node: usize| f64::from(self.weights[node]);
        spread(|node| self.branches[node], weight, bin, |leaf, share| self.add_leaf(leaf, share, sums, 1));
    }

    /// Adds `share` of a leaf to one row's sums, which are `stride` apart.
    #[inline(always)]
    pub fn add_leaf(&self, leaf: usize, share: f64, sums: &mut [f64], stride: usize) {
        match &self.leaves {
            Leaves::Values(values) => sums[0] += share * f64::from(values[leaf]),
            Leaves::Classes(shares) => {
                for &(class, own) in shares.of(leaf) {
                    sums[class as usize * stride] += share * f64::from(own);
                }
            }
        }
    }
}
