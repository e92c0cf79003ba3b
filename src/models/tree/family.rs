use super::fit::{SharedSort, fit_together, predict_together};
use super::{FittedTree, Tree};
use crate::data::{Inputs, Rows, Task};
use crate::description::Description;
use crate::error::Result;
use crate::metric::Predictions;
use crate::model::Family;
use crate::model::shortcut::{Plan, Shortcut};

/// Trees that differ only in depth or pruning, and so are all read off one grown tree.
///
/// [`Tree::depths`], [`Tree::penalties`] and [`Tree::path`] make one. Its settings apply to every member.
#[derive(Debug, Clone, PartialEq)]
pub struct TreeFamily(pub(super) Vec<Tree>);

impl TreeFamily {
    /// Sets [`Tree::max_depth`]. A member that is already shallower stays so.
    pub fn max_depth(self, depth: usize) -> Self {
        self.map(|tree| tree.max_depth(depth.min(tree.max_depth)))
    }

    /// Sets [`Tree::min_leaf_size`].
    pub fn min_leaf_size(self, rows: usize) -> Self {
        self.map(|tree| tree.min_leaf_size(rows))
    }

    /// Sets [`Tree::entropy`].
    pub fn entropy(self) -> Self {
        self.map(Tree::entropy)
    }

    fn map(self, change: impl Fn(Tree) -> Tree) -> Self {
        Self(self.0.into_iter().map(change).collect())
    }
}

impl<T: Task> Family<T> for TreeFamily {
    type Fitted = FittedTree;

    fn size(&self) -> usize {
        self.0.len()
    }

    fn describe_member(&self, member: usize) -> Description {
        self.0[member].description()
    }

    fn fit_members(&self, rows: &Rows<T>, members: &[usize]) -> Result<Vec<Result<FittedTree>>> {
        fit_together(&members.iter().map(|&member| self.0[member]).collect::<Vec<_>>(), rows)
    }

    fn predict_members(&self, fitted: &[&FittedTree], inputs: &Inputs<'_>) -> Result<Vec<Result<Predictions<T>>>> {
        Ok(predict_together(fitted, inputs)?.into_iter().map(Ok).collect())
    }

    fn family_shortcut<'a>(&'a self, plan: &Plan<'a, T>) -> Option<Box<dyn Shortcut<T> + 'a>> {
        SharedSort::prepare(&self.0, plan)
    }
}
