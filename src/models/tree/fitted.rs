use std::sync::Arc;

use ndarray::{Array1, Array2};

use super::nodes::Nodes;
use crate::data::{Column, Inputs, Schema, Task};
use crate::error::Result;
use crate::metric::Predictions;
use crate::models::branch::{Branch, spread};
use crate::numeric::order::first_largest;

/// A fitted [`Tree`](super::Tree). It displays as its rules, with the names of the columns and classes.
#[derive(Debug, Clone, PartialEq)]
pub struct FittedTree {
    /// Members of a family share these.
    pub(super) nodes: Arc<Nodes>,
    /// For each node, the one that answers for it in this member: itself, or an ancestor that is a leaf here.
    pub(super) stops: Vec<u32>,
    pub(super) schema: Arc<Schema>,
}

/// One node of a [`FittedTree`].
#[derive(Clone, Copy)]
pub struct TreeNode<'a> {
    tree: &'a FittedTree,
    node: usize,
    depth: usize,
}

/// The question that a node asks.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct TreeSplit<'a> {
    /// The position of the column that is tested.
    pub column: usize,
    /// Halfway between the nearest training values on either side.
    pub threshold: f64,
    /// Takes the rows whose value is at most the threshold.
    pub left: TreeNode<'a>,
    /// Takes the others.
    pub right: TreeNode<'a>,
}

impl FittedTree {
    /// The node that every row starts from.
    pub fn root(&self) -> TreeNode<'_> {
        TreeNode { tree: self, node: 0, depth: 0 }
    }

    /// The most splits that a row passes. A single leaf has depth 0.
    pub fn depth(&self) -> usize {
        self.walk().map(|node| node.depth).fold(0, usize::max)
    }

    /// The number of leaves.
    pub fn leaves(&self) -> usize {
        self.walk().filter(|node| node.split().is_none()).count()
    }

    /// The columns that the tree was fitted on. In a pipeline, these are what the last step made.
    pub fn columns(&self) -> &[Column] {
        self.schema.columns()
    }

    /// Each column's share of the impurity that the splits remove. All are 0 if they remove none.
    ///
    /// It is measured on the training rows, and so favours columns with many distinct values.
    #[doc(alias = "feature_importances")]
    pub fn importances(&self) -> Array1<f64> {
        let mut gains = Array1::zeros(self.columns().len());
        for node in self.walk() {
            node.split().inspect(|split| gains[split.column] += self.nodes.gain(node.node));
        }
        let total = gains.sum();
        if total > 0.0 { gains / total } else { gains }
    }

    fn walk(&self) -> impl Iterator<Item = TreeNode<'_>> {
        let mut pending = vec![self.root()];
        std::iter::from_fn(move || {
            let node = pending.pop()?;
            pending.extend(node.split().into_iter().flat_map(|split| [split.right, split.left]));
            Some(node)
        })
    }

    pub(super) fn locate<'x>(&self, inputs: &Inputs<'x>) -> Result<Located<'x>> {
        let x = inputs.x_of_width(self.columns().len())?;
        Ok(Located { leaves: self.nodes.leaves_of(x, inputs.cancel())?, unknown: self.schema.rows_of_unknown_level(x) })
    }

    pub(super) fn predict_located<T: Task>(&self, located: &Located<'_>, wants_scores: bool) -> Predictions<T> {
        let leaves = &located.leaves;
        let nodes = leaves.iter().map(|&leaf| self.stops[leaf as usize] as usize);
        let values = nodes.clone().map(|node| T::from_f64(self.nodes.summaries[node].prediction)).collect();
        let classes = self.schema.classes().len();
        let scores = (wants_scores && classes > 0).then(|| {
            let mut scores = Array2::zeros((leaves.len(), classes));
            for (row, node) in nodes.enumerate() {
                self.nodes.shares_of(node).iter().for_each(|&(class, share)| scores[[row, class as usize]] = share);
            }
            scores
        });
        let mut predictions = Predictions { values, are_probabilities: scores.is_some(), scores };
        for &(row, cells) in &located.unknown {
            let means = self.mean_over_levels(cells);
            predictions.values[row] =
                T::from_f64(if classes == 0 { means[0] } else { first_largest(means.clone()) as f64 });
            predictions.scores.iter_mut().for_each(|scores| scores.row_mut(row).assign(&means));
        }
        predictions
    }

    /// The branch of `node` in this member, which may stop there.
    pub(super) fn branch(&self, node: usize) -> Branch<f64> {
        match self.nodes.branches[node] {
            branch if self.stops[branch.left as usize] == branch.left => branch,
            _ => Branch::leaf(node),
        }
    }

    /// `None` if the cell stands for an unknown level.
    pub(super) fn known_cell(&self, row: &[f64], column: usize) -> Option<f64> {
        self.schema.level_column(column).is_none_or(|column| !column.is_unknown_in(row)).then(|| row[column])
    }

    /// The prediction, or the class shares, of a row with an unknown level.
    fn mean_over_levels(&self, row: &[f64]) -> Array1<f64> {
        let (nodes, classes) = (&*self.nodes, self.schema.classes().len());
        let mut means = Array1::zeros(classes.max(1));
        let add = |leaf: usize, share: f64| match classes {
            0 => means[0] += share * nodes.summaries[leaf].prediction,
            _ => nodes.shares_of(leaf).iter().for_each(|&(class, own)| means[class as usize] += share * own),
        };
        spread(
            |node| self.branch(node),
            |node| nodes.summaries[node].weight,
            |column| self.known_cell(row, column),
            add,
        );
        // Rounding must not take a probability past 1.
        if classes == 0 { means } else { &means / means.sum() }
    }
}

/// Some rows, placed in the nodes that trees fitted together share.
pub(super) struct Located<'x> {
    leaves: Vec<u32>,
    /// The rows with an unknown level, which reach several leaves.
    unknown: Vec<(usize, &'x [f64])>,
}

impl<'a> TreeNode<'a> {
    /// Its question and children, or `None` for a leaf.
    pub fn split(&self) -> Option<TreeSplit<'a>> {
        let branch = self.tree.branch(self.node);
        let [left, right] = branch.children(self.node)?.map(|node| Self { node, depth: self.depth + 1, ..*self });
        Some(TreeSplit { column: branch.column as usize, threshold: branch.test, left, right })
    }

    /// The number of splits above it.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// The number of training rows that reached it, apart from those of weight 0.
    pub fn rows(&self) -> usize {
        self.tree.nodes.summaries[self.node].rows
    }

    /// The mean target of those rows, in a regression tree.
    pub fn mean(&self) -> Option<f64> {
        self.tree.schema.classes().is_empty().then(|| self.tree.nodes.summaries[self.node].prediction)
    }

    /// The name of their commonest class and its share of their weight, in a classification tree.
    pub fn class(&self) -> Option<(&'a str, f64)> {
        let FittedTree { nodes, schema, .. } = self.tree;
        let predicted = nodes.summaries[self.node].prediction;
        let &(code, share) = nodes.shares_of(self.node).iter().find(|class| f64::from(class.0) == predicted)?;
        Some((&schema.classes()[code as usize], share))
    }
}

impl std::fmt::Debug for TreeNode<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("TreeNode").field("depth", &self.depth).field("rows", &self.rows()).finish_non_exhaustive()
    }
}
