//! The areas under the ROC and precision-recall curves.

use std::ops::RangeInclusive;

use super::fold_check::{check_folds, has_small_even_folds};
use super::ranked::{Ranked, Sides};
use crate::data::{Classification, Structure};
use crate::error::{MetricError, Result};
use crate::metric::classes::{Scope, scoped_constructors};
use crate::metric::{Direction, Metric, Needs, Outcomes, Pooling, SamplingForm};
use crate::numeric::sum;
use crate::split::Folds;

/// The area under the ROC curve: the chance that a positive row outscores a negative one, with ties counting half.
///
/// Any scores will do, not only probabilities. Each fold is scored alone and the folds are averaged, since scores from
/// different fits need not share a scale. So each fold must validate both sides, which is checked before any fit.
/// That rules out leave-one-out.
///
/// ```
/// use heldout::metric::{Metric, RocAuc, Truth};
///
/// let outcomes = Truth::labels([false, true, false, true]).scores_of(true, &[0.1, 0.4, 0.6, 0.9])?;
/// assert_eq!(RocAuc::of(true).score(&outcomes)?, 0.75);
/// # Ok::<(), heldout::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct RocAuc(Scope);

/// The mean, over the positive rows, of the precision at each one's score. It does not interpolate.
///
/// It is undefined if there is no positive row, and each fold must validate one.
///
/// It takes scores as [`RocAuc`] does. On few positive rows it is too high, so where folds have under 100 each, all
/// validation rows are scored together: by their probabilities, or else by the rank of each score within its fold.
/// Folds that are larger, or whose shares of positives differ by over a tenth and a row, are averaged.
#[derive(Debug, Clone)]
pub struct AveragePrecision(Scope);

fn average_precision(ranked: &Ranked) -> f64 {
    let area = ranked.sum(|step| step.own.positive * (step.reached.positive / step.reached.total()));
    (area / ranked.total().positive).min(1.0)
}

/// The `area` of one class, or its average over the classes that have true rows.
fn score(
    outcomes: &Outcomes<'_, Classification>,
    scope: &Scope,
    area: impl Fn(u32) -> Result<f64>,
    metric: &dyn Fn() -> String,
) -> Result<f64> {
    if let Some(class) = scope.class(outcomes.classes())? {
        return area(class);
    }
    let truth = outcomes.truth();
    let supports = sum::histogram(outcomes.len(), outcomes.weights(), outcomes.classes().len(), |sums, row, weight| {
        sums[truth[row] as usize] += weight;
    });
    let classes = supports.into_iter().enumerate().filter(|&(_, support)| support > 0.0);
    Ok(scope.average(classes, |class| area(class as u32))?.ok_or_else(|| MetricError::no_weight(metric()))?)
}

/// Implements `Metric` for an area. Folds with fewer than `$least_positives` positive rows are scored together.
macro_rules! area_metric {
    ($metric:ty, $name:literal, $sides:expr, $area:expr, $form:expr, $least_positives:expr) => {
        impl $metric {
            scoped_constructors!("have a true row of positive weight");

            fn over(scope: Scope) -> Self {
                Self(scope)
            }
        }

        impl Metric<Classification> for $metric {
            fn name(&self) -> String {
                format!("{} {}", $name, self.0)
            }

            fn direction(&self) -> Direction {
                Direction::Maximise
            }

            fn score(&self, outcomes: &Outcomes<'_, Classification>) -> Result<f64> {
                let name = || self.name();
                score(outcomes, &self.0, |class| Ok($area(&$sides.rank(outcomes, class, &name)?)), &name)
            }

            fn needs(&self) -> Needs {
                Needs::Scores
            }

            fn pooling(&self) -> Pooling<'_, Classification> {
                Pooling::MeanOfFolds
            }

            fn check_folds(&self, rows: &Structure, folds: &Folds) -> Result<()> {
                check_folds(self.name(), &self.0, $sides, rows, folds)
            }

            fn range(&self) -> RangeInclusive<f64> {
                0.0..=1.0
            }

            fn sampling_form(&self, outcomes: &Outcomes<'_, Classification>) -> SamplingForm {
                self.0.class(outcomes.classes()).ok().flatten().map_or(SamplingForm::Other, $form)
            }

            fn pools_scores(&self, rows: &Structure, folds: &Folds) -> bool {
                let least: Option<usize> = $least_positives;
                folds.len() > 1 && least.is_some_and(|least| has_small_even_folds(&self.0, least, rows, folds))
            }
        }
    };
}

area_metric!(RocAuc, "ROC AUC", Sides::Both, Ranked::concordance, |class| SamplingForm::RocAuc { class }, None);
area_metric!(
    AveragePrecision,
    "average precision",
    Sides::Positives,
    average_precision,
    |class| SamplingForm::OverClass { class },
    Some(100)
);
