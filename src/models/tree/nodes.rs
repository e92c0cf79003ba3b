//! A tree as flat arrays, so that nothing recurses: not walking, cloning or dropping it.

use std::ops::Range;

use ndarray::ArrayView2;

use crate::data::Cancel;
use crate::error::ModelError;
use crate::numeric::parallel;

/// Rows walk down together in groups of this many, so that their memory reads overlap.
const GROUP: usize = 8;
const ROWS_PER_JOB: usize = 1024;

/// Where a node sends a row: to `left` if its value is at most the threshold, or else to `left + 1`.
///
/// A leaf sends every row to itself.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Branch {
    pub threshold: f64,
    pub column: u32,
    pub left: u32,
}

impl Branch {
    pub fn leaf(node: usize) -> Self {
        Self { threshold: f64::INFINITY, column: 0, left: node as u32 }
    }
}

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

/// The root is node 0, and children come after their parent.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Nodes {
    pub branches: Vec<Branch>,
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
        let left = self.branches[node].left as usize;
        (left != node).then_some([left, left + 1])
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
                while self.descend(nodes, cells, width) {}
            }
        };
        if self.children(0).is_some() {
            parallel::for_each_run(&mut leaves, ROWS_PER_JOB, &walk);
        }
        cancel.check().map(|()| leaves)
    }

    /// Takes each row one step down, and says whether any moved.
    fn descend(&self, nodes: &mut [u32], cells: &[f64], width: usize) -> bool {
        let mut moved = false;
        for (row, node) in nodes.iter_mut().enumerate() {
            let Branch { threshold, column, left } = self.branches[*node as usize];
            moved |= left != *node;
            *node = left + u32::from(cells[row * width + column as usize] > threshold);
        }
        moved
    }
}
