//! The corrected resampled t-test of Nadeau and Bengio (2003).

use super::{LEVEL, Variance, mean};
use crate::error::{OutOfRange, Result, StatsError};

/// A test of whether two scores differ: those of two candidates on the same rows, or of a segment and the other rows.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Comparison {
    /// The first score minus the second.
    pub difference: f64,
    /// The standard error of the difference. For candidates it is widened because the folds share training rows.
    pub standard_error: f64,
    /// The two-sided p-value, had this been the only comparison.
    pub p_value: f64,
    /// The p-value times the number of such comparisons (Bonferroni), at most 1. For candidates that is the winner's
    /// rivals, if one of the two is the winner, and otherwise all pairs.
    pub adjusted_p_value: f64,
}

impl Comparison {
    pub(crate) fn new(difference: f64, variance: Variance, comparisons: usize) -> Self {
        let p_value = variance.p_value(difference);
        let adjusted_p_value = (p_value * comparisons.max(1) as f64).min(1.0);
        Self { difference, standard_error: variance.standard_error(), p_value, adjusted_p_value }
    }

    /// Whether the adjusted p-value is below 0.05.
    pub fn is_significant(&self) -> bool {
        self.adjusted_p_value < 1.0 - LEVEL
    }
}

/// The variance of a mean over `folds` folds: (1 / folds + validation rows / training rows) × one fold's variance.
pub(crate) fn corrected_variance(of_one_fold: Variance, folds: f64, validation_per_training_row: f64) -> Variance {
    of_one_fold.times(1.0 / folds + validation_per_training_row)
}

/// Tests whether fold-by-fold score differences, from anywhere, have a mean of zero.
///
/// `validation_per_training_row` is a fold's validation rows over its training rows: 1/4 for 5 folds.
/// For the candidates of a selection, use [`Selection::compare`](crate::select::Selection::compare).
///
/// ```
/// let test = heldout::stats::corrected_t_test(&[0.02, 0.01, 0.03, 0.0, 0.04], 0.25)?;
/// assert_eq!(format!("{:.4}", test.p_value), "0.1324");
/// # Ok::<(), heldout::Error>(())
/// ```
///
/// # Errors
/// If there are fewer than two differences, a number is not finite, or the ratio is negative.
pub fn corrected_t_test(differences: &[f64], validation_per_training_row: f64) -> Result<Comparison> {
    if differences.len() < 2 {
        return Err(StatsError::TooFew { what: "folds", found: differences.len(), needed: 2 }.into());
    }
    let of_one_fold = Variance::of_sample(differences);
    let check = |&value: &f64| OutOfRange::check("a difference, and its square,", value, value.is_finite(), "finite");
    differences.iter().chain([&of_one_fold.value]).try_for_each(check)?;
    OutOfRange::check_not_negative("the ratio of validation to training rows", validation_per_training_row)?;
    let variance = corrected_variance(of_one_fold, differences.len() as f64, validation_per_training_row);
    Ok(Comparison::new(mean(differences), variance, 1))
}
