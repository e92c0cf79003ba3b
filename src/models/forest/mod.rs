//! Random forests.

mod bag;
mod explain;
mod fit;
mod fitted;
mod grow;
mod node;
mod out_of_bag;
mod search;
#[cfg(feature = "serde")]
mod stored;

pub use fitted::FittedForest;
#[cfg(feature = "serde")]
pub(crate) use stored::StoredForest;

use std::hash::Hash;

use super::derive::{family, for_both_tasks, model, predictor};
use super::ensemble::{Growth, check_size};
use crate::data::{Regression, Task};
use crate::description::Description;
use crate::error::Result;
use crate::model::BuiltIn;

const USUAL_TREES: usize = 100;

/// A random forest, for regression or classification. Gaps, categories and weights need no preparation.
///
/// It averages deep trees, each grown on a bootstrap sample of the rows, or of the groups if there are any. Each split
/// most lowers the squared error or the Gini impurity among a few columns drawn at random. The classes' shares among
/// the training rows count as one more tree, so no probability is 0.
///
/// It [reads columns](super::Boosting#how-columns-are-read) and [weights](super::Boosting#weights) as `Boosting` does,
/// and has the same [precision](super::Boosting#precision).
///
/// ```
/// use heldout::prelude::*;
///
/// let (data, _) = Csv::open("examples/data/penguins.csv")?.classification("species")?;
/// let selection = ModelSelector::new(LogLoss).candidates(Forest::new().over_trees([2, 50])).select(&data)?;
/// assert_eq!(selection.best().name(), "Forest(trees=50)");
/// # Ok::<(), heldout::Error>(())
/// ```
///
/// # Errors
/// Fitting fails if a setting is out of range, or there are more than 2²⁸ rows.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[doc(alias("RandomForestClassifier", "RandomForestRegressor", "ranger"))]
pub struct Forest {
    /// `None` is the default, which a name leaves out.
    trees: Option<usize>,
    growth: Growth,
    is_extremely_randomised: bool,
}

impl Forest {
    /// A forest of 100 trees.
    pub fn new() -> Self {
        Self::default()
    }

    /// Grows this many trees, up to 100,000.
    #[doc(alias = "n_estimators")]
    pub fn trees(self, trees: usize) -> Self {
        Self { trees: Some(trees), ..self }
    }

    /// Allows at most `depth` splits between a root and a leaf. By default there is no limit.
    pub fn max_depth(self, depth: usize) -> Self {
        Self { growth: Growth { max_depth: Some(depth), ..self.growth }, ..self }
    }

    /// Keeps at least `rows` training rows on each side of a split. The default is 1 for classes. For regression it is
    /// 5, or a quarter of the training rows if that is less.
    ///
    /// A row counts each time that it is drawn, and by its weight against the mean weight in the node.
    #[doc(alias = "min_samples_leaf")]
    pub fn min_leaf_size(self, rows: usize) -> Self {
        Self { growth: Growth { min_leaf_size: Some(rows), ..self.growth }, ..self }
    }

    /// Lets each split choose among this share of the columns, drawn anew. More are drawn if none of those can split.
    ///
    /// The default is the square root of their number for classes, and a third for regression.
    #[doc(alias("max_features", "mtry"))]
    pub fn column_share(self, share: f64) -> Self {
        Self { growth: Growth { column_share: Some(share), ..self.growth }, ..self }
    }

    /// Grows extremely randomised trees (Geurts et al., 2006). Each sees every row, and each column offers one of its
    /// splits at random, and not its best.
    #[doc(alias("ExtraTreesClassifier", "ExtraTreesRegressor", "extra_trees"))]
    pub fn extremely_randomised(self) -> Self {
        Self { is_extremely_randomised: true, ..self }
    }

    /// One candidate for each number of [trees](Self::trees), with these settings.
    pub fn over_trees(self, trees: impl IntoIterator<Item = usize>) -> ForestFamily {
        ForestFamily::of(trees.into_iter().map(|trees| self.trees(trees)))
    }

    /// The number of trees, if it is in range.
    fn size(&self) -> Result<usize> {
        check_size("trees", self.trees.unwrap_or(USUAL_TREES))
    }
}

fn usual_leaf_size(is_regression: bool) -> usize {
    if is_regression { 5 } else { 1 }
}

/// Forests that differ only in their number of trees, and so are all read off the largest.
///
/// [`Forest::over_trees`] makes one. Its scores are bit for bit those of separate fits.
#[derive(Debug, Clone, PartialEq)]
pub struct ForestFamily(Vec<Forest>);

impl<T: Task> BuiltIn<T> for Forest {
    type Fitted = FittedForest;

    fn description(&self) -> Description {
        let description = Description::built_in("Forest").reads_raw_features().with_given("trees", self.trees);
        // More trees are no more flexible. But of two forests that tie, the smaller should win.
        (self.growth.describe(description, usual_leaf_size(T::NAME == Regression::NAME)))
            .with_given("extremely_randomised", self.is_extremely_randomised.then_some(true))
            .with_complexity_in("trees", self.trees.unwrap_or(USUAL_TREES) as f64)
    }

    fn fit_settings(&self) -> impl Hash {
        (self.growth, self.is_extremely_randomised)
    }

    for_both_tasks!(Forest => FittedForest, fit: fit::fit_together, predict: fitted::predict_together);
}

model!(Forest as Forest => FittedForest, for T where T: Task);
predictor!(Forest => FittedForest, for T where T: Task);
family!(ForestFamily of Forest => FittedForest, for T where T: Task);
