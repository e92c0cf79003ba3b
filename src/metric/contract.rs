//! What a metric must say about itself.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use super::{Additive, Bound, Outcomes, SamplingForm, SquaredError};
use crate::data::{Structure, Task};
use crate::error::Result;
use crate::split::Folds;

/// A score from truth and predictions. It is never negated: it says which way is better.
pub trait Metric<T: Task> {
    /// The name in tables and errors. Metrics that differ must differ in name.
    fn name(&self) -> String;

    /// What a journal knows the metric by. A built-in metric's stays the same when its name is reworded.
    #[doc(hidden)]
    fn identity(&self) -> String {
        self.name()
    }

    /// Which way is better.
    fn direction(&self) -> Direction;

    /// Scores one set of rows.
    ///
    /// # Errors
    /// If the metric is undefined on these rows.
    fn score(&self, outcomes: &Outcomes<'_, T>) -> Result<f64>;

    /// What the model must give.
    fn needs(&self) -> Needs {
        Needs::Predictions
    }

    /// How folds combine.
    fn pooling(&self) -> Pooling<'_, T> {
        Pooling::Rows
    }

    /// Refuses folds on which the metric cannot be defined, before anything is fitted.
    ///
    /// # Errors
    /// With the reason, and what would work.
    fn check_folds(&self, _rows: &Structure, _folds: &Folds) -> Result<()> {
        Ok(())
    }

    /// Each row's loss, if the score depends only on the weighted mean of those and worsens as it grows.
    ///
    /// Intervals and racing use it. The losses are not multiplied by the weights.
    fn row_losses(&self, _outcomes: &Outcomes<'_, T>) -> Option<Vec<f64>> {
        None
    }

    /// The values that the score can take. Intervals are cut to it.
    fn range(&self) -> RangeInclusive<f64> {
        f64::NEG_INFINITY..=f64::INFINITY
    }

    /// What kind of statistic the score is on these rows, which decides how its interval is built.
    ///
    /// Call it on rows that [`score`](Self::score) accepts.
    #[doc(hidden)]
    fn sampling_form(&self, _outcomes: &Outcomes<'_, T>) -> SamplingForm {
        SamplingForm::Other
    }

    /// Whether these folds are too small for [`Pooling::MeanOfFolds`], so that their scores must be judged together.
    #[doc(hidden)]
    fn pools_scores(&self, _rows: &Structure, _folds: &Folds) -> bool {
        false
    }

    /// The parts of a metric that holds another within a bound.
    #[doc(hidden)]
    fn bound(&self) -> Option<Bound<'_, T>> {
        None
    }
}

/// Which way a score is better.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    /// Lower is better.
    Minimise,
    /// Higher is better.
    Maximise,
}

impl Direction {
    /// The score with its sign set so that lower is better.
    pub(crate) fn as_loss(self, score: f64) -> f64 {
        match self {
            // Adding zero turns -0 into 0, so that the two tie.
            Self::Minimise => score + 0.0,
            Self::Maximise => 0.0 - score,
        }
    }

    /// The worse end of `range`.
    pub(crate) fn worst_of(self, range: RangeInclusive<f64>) -> f64 {
        if self == Self::Minimise { *range.end() } else { *range.start() }
    }

    /// The better end of `range`.
    pub(crate) fn best_of(self, range: RangeInclusive<f64>) -> f64 {
        if self == Self::Minimise { *range.start() } else { *range.end() }
    }

    /// How far `score` is from the better end of `range`, or from zero if there is none.
    pub(crate) fn error(self, score: f64, range: RangeInclusive<f64>) -> f64 {
        (score - Some(self.best_of(range)).filter(|best| best.is_finite()).unwrap_or(0.0)).abs()
    }

    /// `range`, widened on the better and the worse side to hold `score` moved by these amounts.
    pub(crate) fn widened(
        self,
        range: RangeInclusive<f64>,
        score: f64,
        better: f64,
        worse: f64,
    ) -> RangeInclusive<f64> {
        let (below, above) = if self == Self::Minimise { (better, worse) } else { (worse, better) };
        range.start().min(score - below)..=range.end().max(score + above)
    }

    /// Orders scores from best to worst.
    pub(crate) fn compare(self, a: f64, b: f64) -> Ordering {
        self.as_loss(a).total_cmp(&self.as_loss(b))
    }
}

/// What a metric needs from a model.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Needs {
    /// A value or a class for each row.
    Predictions,
    /// A score for each class, higher for likelier ones. Probabilities will do.
    Scores,
    /// A probability for each class.
    Probabilities,
}

/// How a metric's folds combine into one score.
#[derive(Clone, Copy)]
pub enum Pooling<'a, T: Task> {
    /// Score all validation rows together, which keeps their predictions in memory.
    Rows,
    /// The same score as `Rows`, from sums that each fold adds to.
    Tallies(&'a dyn Additive<T>),
    /// Average the folds' scores. For metrics that compare scores, which differ in scale between fits.
    MeanOfFolds,
}

impl<T: Task> Pooling<'_, T> {
    /// Whether the score follows from the sums of squared errors.
    pub(crate) fn takes_squared_errors(self) -> bool {
        matches!(self, Self::Tallies(sums) if sums.tally_squared_error(&SquaredError::default()).is_some())
    }
}
