//! How far an interval must reach for a heavy tail, and when none can be trusted.

use super::rare_class::rarer_side;
use super::{effective_groups, mean, normal_critical};
use crate::data::{Rows, Task};
use crate::metric::{Direction, Metric, Pooling};

/// An interval is in doubt from this skewness of the score on. The mean of 16 squared Gaussian errors has as much.
const MOST_SKEWNESS: f64 = 0.7;

/// It is also in doubt on fewer groups than this.
const LEAST_GROUPS: f64 = 10.0;

/// And where a score for ranking rests on fewer rows of a class than this.
const LEAST_OF_CLASS: f64 = 12.0;

/// Why an interval may hold the truth less often than its level says.
///
/// No method sees what the rows lack, so intervals allow for it. A doubt says that the allowance may not be enough.
///
/// | Case | Allowance | In doubt |
/// |---|---|---|
/// | A few rows carry a loss that has no bound | The worse end follows the skewness of the validation losses (Hall 1992). What exceeds that of Gaussian errors counts 4.5 times, since a sample seldom shows all of it | From a skewness of 0.7 in the score |
/// | Few groups | The t distribution, on the effective number | Under 10 |
/// | An AUC or average precision on few rows of a class | The lower end allows for a kind of row that is ranked at chance, and that the sample lacks | Under 12 in the test set, or in a fold |
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Doubt {
    /// A few rows carry the loss. Rarer and worse ones are then likely, so the true score may be worse than the
    /// interval.
    HeavyTail,
    /// The rows come from too few groups.
    FewGroups {
        /// How many groups of equal size they are worth.
        effective: f64,
    },
    /// The test set, or a fold, has too few rows on one side of the class that an AUC or average precision ranks.
    RareClass,
}

impl Doubt {
    /// The doubt about a score of `rows` by `metric`, of which a `share` is scored at a time.
    ///
    /// `skewness` is that of the score, towards the worse.
    pub(crate) fn of<T: Task>(
        metric: &dyn Metric<T>,
        rows: &Rows<T>,
        share: f64,
        skewness: impl FnOnce() -> f64,
    ) -> Option<Self> {
        match effective_groups(rows) {
            Some(effective) if effective.round() < LEAST_GROUPS => Some(Self::FewGroups { effective }),
            _ if rarer_side(metric, rows).is_some_and(|rarer| rarer * share < LEAST_OF_CLASS) => Some(Self::RareClass),
            _ => (Self::can_have_tail(metric) && skewness() >= MOST_SKEWNESS).then_some(Self::HeavyTail),
        }
    }

    /// Whether the metric sums over rows, and one row can make it as bad as it likes.
    pub(crate) fn can_have_tail<T: Task>(metric: &dyn Metric<T>) -> bool {
        let worst = metric.direction().worst_of(metric.range());
        worst.is_infinite() && matches!(metric.pooling(), Pooling::Tallies(_))
    }
}

/// The skewness of a score towards the worse, from its value without each unit. It is below 1, and 0 with no spread.
pub(crate) fn skewness(without: &[f64], direction: Direction) -> f64 {
    let centre = mean(without);
    let scale = without.iter().fold(0.0, |most, score| (score - centre).abs().max(most));
    let sum = |power| without.iter().map(|score| direction.as_loss((centre - score) / scale).powi(power)).sum::<f64>();
    if scale > 0.0 { sum(3) / sum(2).powf(1.5) } else { 0.0 }
}

/// The standard errors that an interval at `level` must add on the worse side of a score with this `skewness`.
///
/// A skewed score is mostly too good, and its variance is then too small as well. This inverts Hall's (1992) cubic.
pub(crate) fn allowance_for_skew(skewness: f64, level: f64) -> f64 {
    let z = normal_critical(level);
    // Past this, the cubic's allowance would fall again.
    let skewness = skewness.min(1.1 / z);
    if skewness > f64::EPSILON.sqrt() {
        3.0 / skewness * (1.0 - (1.0 - skewness * (z + skewness / 6.0)).cbrt()) - z
    } else {
        0.0
    }
}
