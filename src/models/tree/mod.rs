//! Decision trees.

mod explain;
mod fit;
mod fitted;
mod grow;
mod nodes;
mod order;
mod prune;
mod scan;
#[cfg(feature = "serde")]
mod stored;
pub(super) mod tally;
mod targets;

pub use fitted::{FittedTree, TreeNode, TreeSplit};
#[cfg(feature = "serde")]
pub(crate) use stored::StoredTree;

use std::hash::Hash;

use super::derive::{family, for_both_tasks, model, predictor};
use crate::data::Task;
use crate::description::Description;
use crate::error::{ModelError, OutOfRange, Result};
use crate::model::BuiltIn;
use prune::Pruning;

const UNLIMITED: usize = usize::MAX;

/// A decision tree (CART), for regression or classification.
///
/// Each split is the one that most lowers the squared error or the Gini impurity. Nothing is random: a tie goes
/// to the first column and then to the lowest threshold. A leaf predicts the weighted mean of its training
/// rows, or their class shares and the commonest class, the first if tied.
///
/// Values are compared as `f64` and need no scaling. Rows of weight 0 are left out. A row with a level that training
/// did not see goes both ways at each split on that category, in proportion to the training weight. Time grows as
/// rows × columns × the mean depth of a row, and depth has no limit.
///
/// ```
/// use heldout::{model::FittedTree, ndarray::array, prelude::*};
///
/// let x = array![[1.0], [2.0], [3.0], [11.0], [12.0], [13.0]];
/// let data = Dataset::classification(x, ["ice", "ice", "ice", "rain", "rain", "rain"])?.with_names(["warmth"])?;
/// let selection =
///     ModelSelector::new(Accuracy).cross_validator(KFold::new(3)).candidates(Tree::depths(1..=5)).select(&data)?;
/// assert_eq!(selection.best().name(), "Tree(max_depth=1)");
///
/// let tree: &FittedTree = selection.model().downcast_ref().unwrap();
/// assert_eq!(tree.to_string(), "warmth <= 7: ice (100% of 3 rows)\nwarmth > 7: rain (100% of 3 rows)");
/// # Ok::<(), heldout::Error>(())
/// ```
///
/// # Errors
/// Fitting fails if a setting is out of range, a value is missing, a column is categorical, the targets'
/// variance overflows, or there are more than 2³⁰ rows.
#[derive(Debug, Clone, Copy, PartialEq)]
#[doc(alias("DecisionTreeClassifier", "DecisionTreeRegressor", "rpart"))]
pub struct Tree {
    max_depth: usize,
    min_leaf_size: usize,
    entropy: bool,
    pruning: Pruning,
}

impl Tree {
    /// A tree that grows until each leaf is pure or cannot be split.
    pub fn new() -> Self {
        Self { max_depth: UNLIMITED, min_leaf_size: 1, entropy: false, pruning: Pruning::Penalty(0.0) }
    }

    /// Allows at most `depth` splits between the root and a leaf. Depth 0 is a single leaf.
    pub fn max_depth(self, depth: usize) -> Self {
        Self { max_depth: depth, ..self }
    }

    /// Keeps at least `rows` training rows in each leaf, whatever their weights. The default is 1.
    #[doc(alias = "min_samples_leaf")]
    pub fn min_leaf_size(self, rows: usize) -> Self {
        Self { min_leaf_size: rows, ..self }
    }

    /// Measures the impurity of classes by entropy, in bits, and not by Gini's index. A regression refuses it.
    pub fn entropy(self) -> Self {
        Self { entropy: true, ..self }
    }

    /// Prunes the grown tree to the smallest that minimises mean impurity + `penalty` × leaves. 0 prunes nothing.
    #[doc(alias("ccp_alpha", "prune"))]
    pub fn penalty(self, penalty: f64) -> Self {
        Self { pruning: Pruning::Penalty(penalty), ..self }
    }

    /// One candidate for each [maximum depth](Self::max_depth).
    pub fn depths(depths: impl IntoIterator<Item = usize>) -> TreeFamily {
        TreeFamily::of(depths.into_iter().map(|depth| Self::new().max_depth(depth)))
    }

    /// One candidate for each pruning [penalty](Self::penalty).
    pub fn penalties(penalties: impl IntoIterator<Item = f64>) -> TreeFamily {
        TreeFamily::of(penalties.into_iter().map(|penalty| Self::new().penalty(penalty)))
    }

    /// 26 pruning penalties, from the least that leaves only the root down to 10⁻⁵ of it.
    ///
    /// A candidate is a ratio. Each fit finds its own largest penalty, so no validation row shapes the grid.
    #[doc(alias = "cost_complexity_pruning_path")]
    pub fn path() -> TreeFamily {
        let member = |step: i32| Self { pruning: Pruning::Ratio(10_f64.powf(f64::from(-step) / 5.0)), ..Self::new() };
        TreeFamily::of((0..=25).map(member))
    }

    fn impurity_unit(&self) -> &'static str {
        if self.entropy { "bits" } else { "" }
    }

    fn check(&self, is_regression: bool) -> Result<()> {
        OutOfRange::check_at_least_one("min_leaf_size", self.min_leaf_size)?;
        match self.pruning {
            _ if self.entropy && is_regression => Err(ModelError::NeedsClasses { setting: "entropy" }.into()),
            Pruning::Penalty(penalty) => OutOfRange::check_not_negative("penalty", penalty),
            Pruning::Ratio(_) => Ok(()),
        }
    }
}

impl Default for Tree {
    fn default() -> Self {
        Self::new()
    }
}

/// Trees that differ only in depth or pruning, and so are all read off one grown tree.
///
/// [`Tree::depths`], [`Tree::penalties`] and [`Tree::path`] make one. Its settings apply to every member.
/// Each column is sorted once for all folds and the refit. Scores are bit for bit those of separate fits.
#[derive(Debug, Clone, PartialEq)]
pub struct TreeFamily(Vec<Tree>);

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
}

impl<T: Task> BuiltIn<T> for Tree {
    type Fitted = FittedTree;

    fn description(&self) -> Description {
        let mut description = Description::built_in("Tree");
        if self.max_depth != UNLIMITED {
            description = description.with("max_depth", self.max_depth);
        }
        if self.min_leaf_size != 1 {
            description = description.with("min_leaf_size", self.min_leaf_size);
        }
        if self.entropy {
            description = description.with("impurity", "entropy");
        }
        description = match self.pruning {
            Pruning::Penalty(0.0) => description,
            Pruning::Penalty(penalty) => description.with_penalty("penalty", penalty, self.impurity_unit()),
            Pruning::Ratio(ratio) => description.with_penalty("penalty_ratio", ratio, self.impurity_unit()),
        };
        if self.max_depth != UNLIMITED {
            description = description.with_complexity_in("depth", self.max_depth as f64);
        }
        let leaves = if self.min_leaf_size == 1 { f64::INFINITY } else { (self.min_leaf_size as f64).recip() };
        description.with_complexity_in("leaf size", leaves)
    }

    fn fit_settings(&self) -> impl Hash {
        (self.min_leaf_size, self.entropy)
    }

    for_both_tasks!(Tree => FittedTree, fit: fit::fit_together, predict: fit::predict_together, shortcut: fit::prepare);
}

model!(Tree as Tree => FittedTree, for T where T: Task);
predictor!(Tree => FittedTree, for T where T: Task);
family!(TreeFamily of Tree => FittedTree, for T where T: Task);
