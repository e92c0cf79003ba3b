use super::Outcomes;
use crate::data::Task;
use crate::error::Result;

/// The sums that a metric keeps of some rows.
#[derive(Debug, Clone, PartialEq)]
pub struct Tally(pub Vec<f64>);

/// A metric that can be computed from sums over rows, so that predictions need not be kept.
pub trait Additive<T: Task> {
    /// The sums of these rows. The score itself may be undefined on them.
    ///
    /// # Errors
    /// If a row cannot be scored.
    fn tally(&self, outcomes: &Outcomes<'_, T>) -> Result<Tally>;

    /// The score of the rows in `tally`. `classes` are the class names, by code.
    ///
    /// # Errors
    /// If the score is undefined.
    fn finish(&self, tally: &Tally, classes: &[String]) -> Result<f64>;

    /// Adds the rows of `other` to `total`: by default, sum by sum.
    fn merge(&self, total: &mut Tally, other: &Tally) {
        total.0.iter_mut().zip(&other.0).for_each(|(sum, more)| *sum += more);
    }

    /// The tally, if these sums determine it. Least squares can then skip its predictions.
    #[doc(hidden)]
    fn tally_squared_error(&self, _sums: &SquaredError) -> Option<Tally> {
        None
    }
}

/// Weighted sums over some rows, which least squares gets without predicting them.
#[derive(Debug, Clone, Copy, Default)]
pub struct SquaredError {
    /// Σw
    pub(crate) weight: f64,
    /// Σw(y − ŷ)²
    pub(crate) squared_error: f64,
    /// ȳ = Σwy / Σw
    pub(crate) truth_mean: f64,
    /// Σw(y − ȳ)²
    pub(crate) truth_spread: f64,
}

/// Merges tallies in sorted order, so that the total does not depend on the order of the folds.
pub(crate) fn pool<'a, T: Task>(metric: &dyn Additive<T>, tallies: impl Iterator<Item = &'a Tally>) -> Option<Tally> {
    let mut tallies: Vec<&Tally> = tallies.collect();
    tallies.sort_unstable_by(|a, b| a.0.iter().map(|sum| sum.to_bits()).cmp(b.0.iter().map(|sum| sum.to_bits())));
    let (first, rest) = tallies.split_first()?;
    let mut total = (*first).clone();
    rest.iter().for_each(|tally| metric.merge(&mut total, tally));
    Some(total)
}

/// The methods of `Metric` for a type that is `Additive`.
macro_rules! scored_by_tallies {
    ($task:ty) => {
        fn score(&self, outcomes: &$crate::metric::Outcomes<'_, $task>) -> $crate::Result<f64> {
            let sums: &dyn $crate::metric::Additive<$task> = self;
            sums.finish(&sums.tally(outcomes)?, outcomes.classes())
        }

        fn pooling(&self) -> $crate::metric::Pooling<'_, $task> {
            $crate::metric::Pooling::Tallies(self)
        }
    };
}

/// Implements `Metric` for an `Additive` type, from its name, direction and range.
macro_rules! additive_metric {
    ($task:ty: $metric:ty, $name:expr, $direction:ident, $range:expr) => {
        impl $crate::metric::Metric<$task> for $metric {
            $crate::metric::tally::scored_by_tallies!($task);

            fn name(&self) -> String {
                let name: fn(&Self) -> &str = $name;
                name(self).to_owned()
            }

            fn direction(&self) -> $crate::metric::Direction {
                $crate::metric::Direction::$direction
            }

            fn range(&self) -> std::ops::RangeInclusive<f64> {
                $range
            }
        }
    };
}

pub(super) use {additive_metric, scored_by_tallies};
