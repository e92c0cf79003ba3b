//! How far scores can be trusted: intervals, paired tests and the correction for choosing.
//!
//! Most programs reach these through [`Selection`](crate::select::Selection) and [`Report`](crate::test_set::Report).
//! They work from stored results, and the same seed gives the same figures on any number of threads. The rules for a
//! selection are below. Those for a test score are at [`Report::interval`](crate::test_set::Report::interval), and the
//! allowances that both share are at [`Doubt`].
//!
//! # What counts as independent
//!
//! | The data declares | Resampled as one |
//! |---|---|
//! | Nothing | A row, with all its predictions under repeated folds or the bootstrap |
//! | Groups, or both with `Unseen::Groups` | A whole group |
//! | Times, or both with `Unseen::Times` | A stretch of time: about √(distinct times) of them, from 5 to 30 |
//! | Both, with both unseen | Each in turn. The variances by group and by time add up, less that by row, which both include |
//!
//! Rows keep their weights. Unequal groups count as the number of equal ones that they are worth (Kish). To bound the
//! cost, rows or groups are dealt at random into at most 64 blocks for validation figures, and 500 for test intervals.
//! Dependence that is not declared, or that outlasts a stretch of time, makes every figure too confident.
//!
//! A large selection keeps no predictions, unless groups and times are both unseen. Its figures come from about 40
//! stored blocks of rows, or else from whole folds, which gives weaker tests. With one validation set or folds that
//! overlap, each fold stores up to 64 blocks that keep groups and stretches whole. Metrics that cannot be computed from
//! sums use up to 10 blocks: for ROC AUC those of each fold, or whole folds if there are groups or times.
//!
//! # The corrected score
//!
//! [`corrected_score`](crate::select::Selection::corrected_score) is bootstrap bias-corrected cross-validation (BBC-CV,
//! Tsamardinos et al. 2018). It chooses again on each of 50 to 500 resamples of the validation results, and scores that
//! choice on the rows left out. The winner's validation score is worsened by the mean amount by which those choices
//! fell short of the winner on the same rows.
//!
//! - It knows nothing of earlier selections on the same rows.
//! - It describes fits on a fold's training rows, so it is a little pessimistic about the refitted winner.
//! - After racing or halving, the choice is also repeated among all candidates, on their results before the first cut.
//!   That luck is scaled by the root of the share of rows seen by then, and the larger correction is used. If those
//!   results are too few, the score is refused, and a test report compares with the uncorrected one.
//! - After a [Bayesian search](crate::select::Search::bayesian), the luck that it climbed to is added.
//! - Under a metric with no worst value, a loser takes no part if one block sets it back by over 8 times what a typical
//!   block moves the winner's score. It would win the resamples that miss the block and then be judged on it.
//! - After a rule, it is the worse of the chosen candidate's own score and the corrected top score.
//!
//! [`Selection::interval`](crate::select::Selection::interval) is a t interval around it. The variance is the
//! jackknife's, widened by 2 / its degrees of freedom, and by 15% where folds train on each other's validation rows.
//! The better end reaches further by half of the likely gain from the refit, which is the generalisation gap times the
//! share of rows that a fold did not train on.
//!
//! # Paired comparisons
//!
//! [`compare`](crate::select::Selection::compare) is the corrected resampled t-test of Nadeau and Bengio (2003). Folds
//! share training rows, so the variance of the mean difference is (1 / folds + validation rows / training rows) × that
//! of one fold's difference. A few folds estimate the latter poorly, so it comes from a jackknife over blocks of rows,
//! and repeated folds count once. The fold scores are used instead if an F test at 5% finds that they vary more than
//! their rows explain, as those of an unstable model do.
//!
//! The test is conservative for stable models, and blind to one that is wildly wrong on a few rows, since those rows
//! also swell its variance. So a candidate does not [tie](crate::select::Selection::tied_with_best) either if it would
//! differ were it as steady as the winner. A candidate that is truly as good as any is left out of the ties at most
//! once in 20. A tie means that the data cannot separate two candidates, not that they are equal.
//!
//! # The one-standard-error rule
//!
//! The standard error is the standard deviation of the top candidate's fold scores over √folds. Repeated folds count
//! once, since they add no rows. Where folds have no scores of their own, it is the jackknife's.

mod blocks;
mod doubt;
mod estimate;
mod interval;
mod optimism;
mod paired;
mod panel;
mod rare_class;
mod reach;
mod reference;
mod shift;
mod shuffles;
mod unpaired;

pub use doubt::Doubt;
pub use paired::{Comparison, corrected_t_test};

pub(crate) use blocks::{Blocks, stretches};
pub(crate) use doubt::{allowance_for_skew, skewness};
pub(crate) use estimate::{ROUNDING, Variance, effective_groups, mean, normal_critical};
pub(crate) use interval::{LEVEL, Scoring, interval_from_variance};
pub(crate) use optimism::optimism;
pub(crate) use paired::corrected_variance;
pub(crate) use panel::{Cells, Panel};
pub(crate) use reach::Reach;
pub(crate) use reference::{Trained, distance_between, group_size, summarise};
pub(crate) use shift::{LEAST_EXPECTED, LEAST_SHIFT, SHIFT_SIGNIFICANCE, chi_squared, kolmogorov_tail, rank_sum};
pub(crate) use shuffles::Shuffles;
pub(crate) use unpaired::Measured;
