//! Decision trees.

mod family;
mod fit;
mod fitted;
mod grow;
mod nodes;
mod order;
mod prune;
mod scan;
#[cfg(feature = "serde")]
mod stored;
mod targets;

pub use family::TreeFamily;
pub use fitted::{FittedTree, TreeNode, TreeSplit};
#[cfg(feature = "serde")]
pub(crate) use stored::StoredTree;

use crate::data::{Rows, Task};
use crate::description::Description;
use crate::error::{ModelError, OutOfRange, Result};
use crate::model::Model;
use crate::model::family::grid;
use crate::model::shortcut::{Plan, Shortcut};
use prune::Pruning;

const UNLIMITED: usize = usize::MAX;

/// A decision tree (CART), for regression or classification.
///
/// Each split is the one that most lowers the squared error or the Gini impurity. Nothing is random: a tie goes
/// to the first column and then to the lowest threshold. A leaf predicts the weighted mean of its training
/// rows, or their class shares and the commonest class, the first if tied.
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

    /// Keeps at least `rows` training rows in each leaf, whatever their weights. Rows of weight 0 do not count.
    #[doc(alias = "min_samples_leaf")]
    pub fn min_leaf_size(self, rows: usize) -> Self {
        Self { min_leaf_size: rows, ..self }
    }

    /// Measures the impurity of classes by entropy, in bits.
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
        TreeFamily(grid(depths).map(|depth| Self::new().max_depth(depth)).collect())
    }

    /// One candidate for each pruning [penalty](Self::penalty).
    pub fn penalties(penalties: impl IntoIterator<Item = f64>) -> TreeFamily {
        TreeFamily(grid(penalties).map(|penalty| Self::new().penalty(penalty)).collect())
    }

    /// 26 pruning penalties, from the least that leaves only the root down to 10⁻⁵ of it.
    ///
    /// A candidate is a ratio. Each fit finds its own largest penalty, so no validation row shapes the grid.
    #[doc(alias = "cost_complexity_pruning_path")]
    pub fn path() -> TreeFamily {
        let member = |step: i32| Self { pruning: Pruning::Ratio(10_f64.powf(f64::from(-step) / 5.0)), ..Self::new() };
        TreeFamily((0..=25).map(member).collect())
    }

    fn check(&self, is_regression: bool) -> Result<()> {
        OutOfRange::check_at_least_one("min_leaf_size", self.min_leaf_size)?;
        match self.pruning {
            _ if self.entropy && is_regression => Err(ModelError::NeedsClasses { setting: "entropy" }.into()),
            Pruning::Penalty(penalty) => OutOfRange::check_not_negative("penalty", penalty),
            Pruning::Ratio(_) => Ok(()),
        }
    }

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
        let (description, penalty) = match self.pruning {
            Pruning::Penalty(0.0) => (description, 0.0),
            Pruning::Penalty(penalty) => (description.with("penalty", penalty), penalty),
            Pruning::Ratio(ratio) => (description.with("penalty_ratio", ratio), ratio),
        };
        // The depth, discounted for pruning and large leaves. No tree is deeper than it has rows.
        let depth = self.max_depth.min(order::MOST_ROWS) as f64;
        description.with_complexity(depth / ((1.0 + penalty.abs().sqrt()) * self.min_leaf_size.max(1) as f64))
    }
}

impl Default for Tree {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Task> Model<T> for Tree {
    type Fitted = FittedTree;

    fn describe(&self) -> Description {
        self.description()
    }

    fn fit(&self, rows: &Rows<T>) -> Result<FittedTree> {
        fit::fit_together(&[*self], rows)?.remove(0)
    }

    fn shortcut<'a>(&'a self, plan: &Plan<'a, T>) -> Option<Box<dyn Shortcut<T> + 'a>> {
        fit::SharedSort::prepare(std::slice::from_ref(self), plan)
    }
}
