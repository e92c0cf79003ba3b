//! A tree as flat arrays, so that nothing recurses: not walking, cloning or dropping it.

use std::ops::Range;

use ndarray::ArrayView2;

use crate::data::Cancel;
use crate::error::ModelError;
use crate::models::branch::{Branch, GROUP, descend};
use crate::numeric::parallel;

const ROWS_PER_JOB: usize = 1024;

/// The training rows that reached a node.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Summary {
    pub rows: usize,
    pub weight: f64,
    /// The mean, or the code of the commonest class.
    pub prediction: f64,
    pub impurity: f64,
    /// Its part of [`Nodes::shares`].
    pub shares: Range<usize>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Nodes {
    pub branches: Vec<Branch<f64>>,
    pub summaries: Vec<Summary>,
    /// The code and share of each class that is present in a node.
    pub shares: Vec<(u32, f64)>,
}

impl Nodes {
    pub fn len(&self) -> usize {
        self.branches.len()
    }

    /// Adds a leaf whose summary is yet to be filled in.
    pub fn add_leaf(&mut self) -> usize {
        self.branches.push(Branch::leaf(self.len()));
        self.summaries.push(Summary::default());
        self.len() - 1
    }

    pub fn children(&self, node: usize) -> Option<[usize; 2]> {
        self.branches[node].children(node)
    }

    pub fn shares_of(&self, node: usize) -> &[(u32, f64)] {
        &self.shares[self.summaries[node].shares.clone()]
    }

    /// How much the split of `node` lowers the mean impurity of all training rows.
    pub fn gain(&self, node: usize) -> f64 {
        let risk = |node: usize| self.summaries[node].weight / self.summaries[0].weight * self.summaries[node].impurity;
        self.children(node).map_or(0.0, |[left, right]| (risk(node) - risk(left) - risk(right)).max(0.0))
    }

    /// Puts `piece` in the place of `leaf`. Returns what is added to the numbers of its other nodes.
    pub fn graft(&mut self, leaf: usize, piece: Self) -> usize {
        let (offset, share_offset) = (self.len() - 1, self.shares.len());
        for (node, (mut branch, mut summary)) in piece.branches.into_iter().zip(piece.summaries).enumerate() {
            branch.left = if branch.left == 0 { leaf as u32 } else { branch.left + offset as u32 };
            summary.shares = summary.shares.start + share_offset..summary.shares.end + share_offset;
            let place = if node == 0 { leaf } else { self.add_leaf() };
            (self.branches[place], self.summaries[place]) = (branch, summary);
        }
        self.shares.extend(piece.shares);
        offset
    }

    /// The leaf that each row of row-major `x` reaches.
    pub fn leaves_of(&self, x: ArrayView2<'_, f64>, cancel: Cancel<'_>) -> Result<Vec<u32>, ModelError> {
        let (cells, width) = (x.to_slice().expect("features are row-major"), x.ncols());
        let mut leaves = vec![0; x.nrows()];
        let walk = |rows: Range<usize>, leaves: &mut [u32]| {
            if cancel.is_raised() {
                return;
            }
            for (nodes, cells) in leaves.chunks_mut(GROUP).zip(cells[rows.start * width..].chunks(GROUP * width)) {
                descend(nodes, |_, node| self.branches[node], |row, column| cells[row * width + column]);
            }
        };
        if self.children(0).is_some() {
            parallel::for_each_run(&mut leaves, ROWS_PER_JOB, &walk);
        }
        cancel.check().map(|()| leaves)
    }
}
