//! One metric, under a bound on another.

use std::marker::PhantomData;
use std::ops::RangeInclusive;

use super::{Additive, Bound, Direction, Metric, Needs, Outcomes, Pooling, Tally};
use crate::data::{Structure, Task};
use crate::error::{MetricError, Result};
use crate::split::Folds;

/// One metric, among the candidates that keep another within a bound: say, the best recall at a precision of 0.9.
///
/// Where the bound holds, the score is the objective's. Where it does not, the score lies beyond the worst that the
/// objective can give, by the amount missed: a recall of −0.05 is a precision of 0.85. So candidates that meet the
/// bound rank first, and the others by how near they come. If the objective has no worst value, a miss is infinitely
/// bad. An undefined constraint, such as the precision of no predictions, misses by as much as it can.
///
/// When it ranks candidates, the bound must hold with a margin, so that new rows are likely to meet it too: the
/// constraint counts at the worse end of its 90% interval on all validation rows. A precision of 0.9 then takes at least
/// 25 predicted rows. If no candidate holds the bound, the selection fails and names the nearest. Anywhere else, as on
/// test rows, there is no margin. The margin takes every fold, so racing and halving drop nobody.
///
/// ```
/// use heldout::metric::{Constrained, Metric, Precision, Recall, Truth};
///
/// let outcomes = Truth::labels([1, 1, 1, 1, 0]).predicted([1, 1, 1, 0, 1])?;
/// assert_eq!(Constrained::new(Recall::of(1), Precision::of(1), 0.7).score(&outcomes)?, 0.75);
/// assert_eq!(Constrained::new(Recall::of(1), Precision::of(1), 1.0).score(&outcomes)?, -0.25);
/// # Ok::<(), heldout::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Constrained<T, O, C> {
    objective: O,
    constraint: C,
    bound: f64,
    task: PhantomData<T>,
}

impl<T: Task, O: Metric<T> + Sync, C: Metric<T> + Sync> Constrained<T, O, C> {
    /// Scores by `objective`, provided that `constraint` is no worse than `bound`.
    pub fn new(objective: O, constraint: C, bound: f64) -> Self {
        Self { objective, constraint, bound, task: PhantomData }
    }

    fn phrase(&self, objective: String, constraint: String) -> String {
        let relation = if self.constraint.direction() == Direction::Maximise { ">=" } else { "<=" };
        format!("{objective} at {constraint} {relation} {}", self.bound)
    }

    fn parts(&self) -> Bound<'_, T> {
        Bound { objective: &self.objective, constraint: &self.constraint, limit: self.bound }
    }

    fn sums(&self) -> Result<[&dyn Additive<T>; 2], MetricError> {
        match (self.objective.pooling(), self.constraint.pooling()) {
            (Pooling::Tallies(objective), Pooling::Tallies(constraint)) => Ok([objective, constraint]),
            _ => Err(MetricError::undefined(self.name(), "a part keeps no tallies")),
        }
    }
}

impl<T: Task, O: Metric<T> + Sync, C: Metric<T> + Sync> Metric<T> for Constrained<T, O, C> {
    fn name(&self) -> String {
        self.phrase(self.objective.name(), self.constraint.name())
    }

    fn identity(&self) -> String {
        self.phrase(self.objective.identity(), self.constraint.identity())
    }

    fn direction(&self) -> Direction {
        self.objective.direction()
    }

    fn score(&self, outcomes: &Outcomes<'_, T>) -> Result<f64> {
        self.parts().score(|| self.objective.score(outcomes), self.constraint.score(outcomes))
    }

    fn needs(&self) -> Needs {
        self.objective.needs().max(self.constraint.needs())
    }

    fn pooling(&self) -> Pooling<'_, T> {
        self.sums().map_or(Pooling::Rows, |_| Pooling::Tallies(self))
    }

    fn check_folds(&self, rows: &Structure, folds: &Folds) -> Result<()> {
        self.parts().check()?;
        for part in [&self.objective as &dyn Metric<T>, &self.constraint] {
            if folds.len() > 1 && matches!(part.pooling(), Pooling::MeanOfFolds) {
                let reason = format!("{} is scored fold by fold, and a bound needs the rows together", part.name());
                return Err(MetricError::undefined(self.name(), reason).into());
            }
            part.check_folds(rows, folds)?;
        }
        Ok(())
    }

    fn range(&self) -> RangeInclusive<f64> {
        let (range, farthest) = (self.objective.range(), self.parts().farthest());
        range.start().min(farthest)..=range.end().max(farthest)
    }

    fn bound(&self) -> Option<Bound<'_, T>> {
        Some(self.parts())
    }
}

/// Both tallies as one: the length of the first, then the sums of each.
fn join([first, second]: [Tally; 2]) -> Tally {
    Tally([vec![first.0.len() as f64], first.0, second.0].concat())
}

/// The inverse of [`join`].
fn separate(joined: &Tally) -> [Tally; 2] {
    let (first, second) = joined.0[1..].split_at(joined.0[0] as usize);
    [Tally(first.to_vec()), Tally(second.to_vec())]
}

impl<T: Task, O: Metric<T> + Sync, C: Metric<T> + Sync> Additive<T> for Constrained<T, O, C> {
    fn tally(&self, outcomes: &Outcomes<'_, T>) -> Result<Tally> {
        let [objective, constraint] = self.sums()?;
        Ok(join([objective.tally(outcomes)?, constraint.tally(outcomes)?]))
    }

    fn finish(&self, tally: &Tally, classes: &[String]) -> Result<f64> {
        let ([objective, constraint], [first, second]) = (self.sums()?, separate(tally));
        self.parts().score(|| objective.finish(&first, classes), constraint.finish(&second, classes))
    }

    fn merge(&self, total: &mut Tally, other: &Tally) {
        let mut totals = separate(total);
        for ((sums, total), other) in self.sums().into_iter().flatten().zip(&mut totals).zip(&separate(other)) {
            sums.merge(total, other);
        }
        *total = join(totals);
    }
}
