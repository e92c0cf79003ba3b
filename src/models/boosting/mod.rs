//! Gradient boosting.

mod explain;
mod fit;
mod fitted;
mod grow;
mod histogram;
mod leaves;
mod margins;
mod monotone;
mod objective;
mod slopes;
#[cfg(feature = "serde")]
mod stored;

pub use fitted::FittedBoosting;
pub use objective::Objective;
#[cfg(feature = "serde")]
pub(crate) use stored::StoredBoosting;

use std::hash::Hash;

use super::derive::{family, for_both_tasks, model, predictor};
use super::ensemble::{Growth, UNLIMITED, check_positive_share, check_size};
use crate::data::Task;
use crate::description::Description;
use crate::error::{ModelError, OutOfRange, Result};
use crate::model::BuiltIn;
use monotone::Trend;

const MOST_LEAVES: usize = 1 << 12;
const USUAL_LEAF_SIZE: usize = 5;

/// Gradient-boosted trees, for regression or classification. Gaps, categories and weights need no preparation.
///
/// Each round adds one small tree, grown leaf by leaf on the gradient and curvature of the loss. With three or more
/// classes it adds a tree for each, so with many a [`Forest`](super::Forest) is far quicker.
///
/// ```
/// use heldout::{model::FittedBoosting, prelude::*};
///
/// let (data, _) = Csv::open("examples/data/penguins.csv")?.classification("species")?;
/// let selection = ModelSelector::new(LogLoss)
///     .candidates(Boosting::new().rate(0.1).over_rounds([3, 10, 50]))
///     .select(&data)?;
/// assert_eq!(selection.best().name(), "Boosting(rounds=50, rate=0.1)");
///
/// let model: &FittedBoosting = selection.model().downcast_ref().unwrap();
/// assert_eq!(model.rounds(), 50);
/// # Ok::<(), heldout::Error>(())
/// ```
///
/// # Early stopping
/// Given no number of [rounds](Self::rounds), a fit watches a fifth of its own training rows, from an
/// [inner split](crate::data::Rows::inner_split) that keeps groups whole and takes the latest times. It boosts on the
/// rest until their loss has not fallen for 3 / [rate](Self::rate) rounds, and at least 20, up to 5,000 in all. It then
/// fits all its rows for a tenth more rounds than were best. On fewer than 20 rows it watches each fifth in turn, and
/// takes the median. The rows that score a candidate play no part.
///
/// [`Halving::over_iterations`](crate::select::Halving::over_iterations) runs a share of the rounds. Under early stopping
/// that is a share of the 5,000, which often saves nothing.
///
/// # How columns are read
/// Each fit learns this from its own training rows, and the bins of numbers from at most 32,768 of them.
///
/// | Column | Becomes |
/// |---|---|
/// | Up to 255 distinct numbers | A bin for each, so that the search for a split is exhaustive. A threshold lies about halfway between the values on its two sides |
/// | More numbers | Equally full bins: 3.3 × ∛rows of them, from 64 to 254. If a value has 4 rows on average, 254 |
/// | Gaps | Each split sends them the better way. Where it met none, they go to the heavier side |
/// | A category | A split takes one of its 255 commonest levels from the rest. A gap is a level. Levels of one row count as one |
/// | A category of 8 or more levels | Also a number: each level's mean target, or its share of each of the 8 commonest classes, drawn towards that of all rows. In a level of under 32 rows, groups or times, a training row gets the mean of only the earlier ones, in time or else in a random order, so that its own target does not show |
/// | A level that training did not see | It goes both ways at each split on that column, in proportion to the training weight |
///
/// A [column share](Self::column_share) counts each of those readings of a category as a column.
///
/// # Weights
/// Only their ratios matter, and rows of weight 0 are left out. Where up to 16 rows, and at most half, each outweigh all
/// the lighter rows together, each counts as only that much, or it would leave the others too light to split. The values
/// of leaves still give every row its whole weight.
///
/// # Precision
/// Scores of splits that agree to 16 bits count as tied. Leaves hold single precision, measured from a typical target,
/// so one target 10³⁸ times the others drowns them.
///
/// # Errors
/// Fitting fails if a setting is out of range or does not suit the task, there are more than 2²⁸ rows, or it is to stop
/// early and the rows have no inner split.
#[derive(Debug, Clone, PartialEq, Default)]
#[doc(alias("GradientBoosting", "HistGradientBoostingClassifier", "HistGradientBoostingRegressor"))]
#[doc(alias("LightGBM", "XGBoost", "CatBoost", "gbm"))]
pub struct Boosting {
    // `None` is the default, which a name leaves out.
    rounds: Option<usize>,
    objective: Option<Objective>,
    rate: Option<f64>,
    max_leaves: Option<usize>,
    growth: Growth,
    penalty: Option<f64>,
    row_share: Option<f64>,
    random_thresholds: bool,
    trends: Vec<(String, Trend)>,
}

/// The numbers of a [`Boosting`], with the defaults filled in.
#[derive(Debug, Clone, Copy)]
struct Recipe {
    rate: f64,
    max_leaves: usize,
    max_depth: usize,
    min_leaf_size: usize,
    penalty: f64,
    row_share: f64,
    column_share: f64,
    random_thresholds: bool,
}

impl Boosting {
    /// Boosting that stops early, with defaults that suit most tables.
    pub fn new() -> Self {
        Self::default()
    }

    /// Runs exactly this many rounds, up to 100,000, and does not stop early.
    #[doc(alias("n_estimators", "max_iter", "iterations", "num_iterations"))]
    pub fn rounds(self, rounds: usize) -> Self {
        Self { rounds: Some(rounds), ..self }
    }

    /// Sets the loss of a regression, which by default is the squared error. Classes always get the log loss.
    #[doc(alias = "loss")]
    pub fn objective(self, objective: Objective) -> Self {
        Self { objective: Some(objective), ..self }
    }

    /// Takes this share of each tree's step, above 0 and at most 1.
    ///
    /// The default is 0.03 up to 10,000 training rows. More rows overfit later, so it then rises with their square root,
    /// to at most 0.2.
    #[doc(alias("learning_rate", "eta"))]
    pub fn rate(self, rate: f64) -> Self {
        Self { rate: Some(rate), ..self }
    }

    /// Allows each tree from 2 to 4,096 leaves. The default is 24.
    #[doc(alias("num_leaves", "max_leaf_nodes"))]
    pub fn max_leaves(self, leaves: usize) -> Self {
        Self { max_leaves: Some(leaves), ..self }
    }

    /// Allows at most `depth` splits between a root and a leaf. By default there is no limit.
    pub fn max_depth(self, depth: usize) -> Self {
        Self { growth: Growth { max_depth: Some(depth), ..self.growth }, ..self }
    }

    /// Keeps at least `rows` of the rows that a tree is grown on to each side of a split. The default is 5, or a
    /// quarter of the training rows if that is less.
    ///
    /// A row counts by its weight times the loss's curvature, against the mean of that in the node. So rows are simply
    /// counted only if they have no weights, and the loss is squared, absolute or pinball. Of over 4,096 rows, the
    /// count is an estimate.
    #[doc(alias("min_samples_leaf", "min_data_in_leaf"))]
    pub fn min_leaf_size(self, rows: usize) -> Self {
        Self { growth: Growth { min_leaf_size: Some(rows), ..self.growth }, ..self }
    }

    /// Sets the L2 penalty on the values of leaves. The default is 1.
    ///
    /// It is added to a leaf's curvature, in which a row of mean weight counts 1 under squared error, and at most ¼
    /// for two classes.
    #[doc(alias("l2_regularization", "lambda_l2", "reg_lambda"))]
    pub fn penalty(self, penalty: f64) -> Self {
        Self { penalty: Some(penalty), ..self }
    }

    /// Chooses each tree's splits on about this share of the rows, drawn anew. The default is 0.8.
    ///
    /// Of over 4,096 rows, those with a small gradient are thinned out further, and the ones that stay count for more.
    /// The values of leaves always come from all rows.
    #[doc(alias("subsample", "bagging_fraction"))]
    pub fn row_share(self, share: f64) -> Self {
        Self { row_share: Some(share), ..self }
    }

    /// Lets each split choose among this share of the columns, drawn anew. The default is 0.5.
    #[doc(alias("max_features", "colsample_bynode", "feature_fraction", "feature_fraction_bynode"))]
    pub fn column_share(self, share: f64) -> Self {
        Self { growth: Growth { column_share: Some(share), ..self.growth }, ..self }
    }

    /// Makes each column offer one of its splits at random, and not its best. That gives smoother predictions, which
    /// often helps on small tables, and takes more rounds.
    #[doc(alias = "extra_trees")]
    pub fn random_thresholds(self) -> Self {
        Self { random_thresholds: true, ..self }
    }

    /// Keeps the prediction from falling as the numeric `column` rises. Of two classes, that is the probability of the
    /// second. A fit on more classes fails.
    #[doc(alias("monotone_constraints", "monotonic_cst"))]
    pub fn increasing(self, column: impl Into<String>) -> Self {
        self.with_trend(column.into(), Trend::Increasing)
    }

    /// Keeps the prediction from rising as `column` rises. See [`increasing`](Self::increasing).
    pub fn decreasing(self, column: impl Into<String>) -> Self {
        self.with_trend(column.into(), Trend::Decreasing)
    }

    /// One candidate for each number of [rounds](Self::rounds), with these settings.
    pub fn over_rounds(self, rounds: impl IntoIterator<Item = usize>) -> BoostingFamily {
        BoostingFamily::of(rounds.into_iter().map(|rounds| self.clone().rounds(rounds)))
    }

    /// It replaces any earlier trend of that column.
    fn with_trend(mut self, column: String, trend: Trend) -> Self {
        match self.trends.binary_search_by(|(known, _)| known.cmp(&column)) {
            Ok(place) => self.trends[place].1 = trend,
            Err(place) => self.trends.insert(place, (column, trend)),
        }
        self
    }

    /// For a fit on this many `rows`.
    fn recipe(&self, rows: usize) -> Recipe {
        Recipe {
            rate: self.rate.unwrap_or((0.0003 * (rows as f64).sqrt()).clamp(0.03, 0.2)),
            max_leaves: self.max_leaves.unwrap_or(24),
            max_depth: self.growth.max_depth.unwrap_or(UNLIMITED),
            min_leaf_size: self.growth.leaf_size(USUAL_LEAF_SIZE, rows),
            penalty: self.penalty.unwrap_or(1.0),
            row_share: self.row_share.unwrap_or(0.8),
            column_share: self.growth.column_share.unwrap_or(0.5),
            random_thresholds: self.random_thresholds,
        }
    }

    /// Checks all but the rounds, in which the members of a family differ.
    fn check(&self, is_regression: bool) -> Result<()> {
        let Recipe { rate, max_leaves, penalty, row_share, .. } = self.recipe(0);
        check_positive_share("rate", rate)?;
        OutOfRange::check("max_leaves", max_leaves as f64, (2..=MOST_LEAVES).contains(&max_leaves), "from 2 to 4096")?;
        OutOfRange::check_not_negative("penalty", penalty)?;
        check_positive_share("row_share", row_share)?;
        match self.objective {
            Some(_) if !is_regression => return Err(ModelError::NeedsValues { setting: "an objective" }.into()),
            Some(objective) => objective.check()?,
            None => {}
        }
        self.growth.check()
    }

    /// The number of rounds, if it was given and is in range.
    fn checked_rounds(&self) -> Result<Option<usize>> {
        self.rounds.map(|rounds| check_size("rounds", rounds)).transpose()
    }
}

/// Boosted models that differ only in their number of rounds, and so are all read off one run.
///
/// [`Boosting::over_rounds`] makes one. Its scores are bit for bit those of separate fits.
#[derive(Debug, Clone, PartialEq)]
pub struct BoostingFamily(Vec<Boosting>);

impl<T: Task> BuiltIn<T> for Boosting {
    type Fitted = FittedBoosting;

    fn description(&self) -> Description {
        let recipe = self.recipe(0);
        let mut description = Description::built_in("Boosting").reads_raw_features().with_given("rounds", self.rounds);
        if let Some(rounds) = self.rounds {
            description =
                description.with_complexity_in("rounds", rounds as f64).with_complexity_in("rate", recipe.rate);
        }
        description = (description.with_given("objective", self.objective.map(Objective::name)))
            .with_given("quantile", self.objective.and_then(Objective::quantile));
        description = description.with_given("rate", self.rate).with_given("max_leaves", self.max_leaves);
        description = description.with_complexity_in("leaves", recipe.max_leaves as f64);
        description = (self.growth.describe(description, USUAL_LEAF_SIZE))
            .with_given("penalty", self.penalty)
            .with_complexity_in("penalty", -recipe.penalty)
            .with_given("row_share", self.row_share)
            .with_given("random_thresholds", self.random_thresholds.then_some(true));
        self.trends.iter().fold(description, |description, (column, trend)| description.with(trend.name(), &**column))
    }

    fn fit_settings(&self) -> impl Hash {
        let reals = [self.rate, self.penalty, self.row_share].map(|real| real.map(f64::to_bits));
        let objective = self.objective.map(|objective| (objective.name(), objective.quantile().map(f64::to_bits)));
        (self.rounds.is_some(), objective, reals, self.max_leaves, self.growth, self.random_thresholds, &self.trends)
    }

    for_both_tasks!(Boosting => FittedBoosting, fit: fit::fit_together, predict: fitted::predict_together);
}

model!(Boosting as Boosting => FittedBoosting, for T where T: Task);
predictor!(Boosting => FittedBoosting, for T where T: Task);
family!(BoostingFamily of Boosting => FittedBoosting, for T where T: Task);
