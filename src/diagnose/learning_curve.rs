use crate::data::{RowSet, Rows, Task, Units, compiled_here};
use crate::error::{OutOfRange, Result};
use crate::numeric::random::derive_seed;
use crate::select::{Results, Selection};
use crate::split::{Fold, Folds, Holdout, Ignoring, Splitter};

/// The winner's scores against the number of training rows.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct LearningCurve {
    /// The winner's name.
    pub model: String,
    /// The name of the ranking metric.
    pub metric: String,
    /// From the fewest training rows to all of them.
    pub points: Vec<LearningPoint>,
}

/// One size of training set on a [`LearningCurve`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct LearningPoint {
    /// The training rows of a fold, on average.
    pub rows: f64,
    /// The training score, if it is defined.
    pub training: Option<f64>,
    /// The validation score, or why the model failed at this size.
    pub validation: Result<f64>,
}

impl<T: Task, L, K> Selection<'_, T, L, K> {
    /// Refits the winner on 1/`points`, 2/`points`, ... of each fold's training rows, with the same validation rows.
    ///
    /// A part keeps the class shares, consists of whole groups, and with times is the latest rows.
    /// Leave-one-out on more than 10 rows is replaced by the default 5 folds. It takes `points` × folds fits.
    ///
    /// Hyperparameters stay as chosen for the full size, so small sizes look worse than a tuned model would. The winner
    /// is fitted as it was ranked, without calibration or a threshold, and a blend's best member stands in for it.
    ///
    /// # Errors
    /// Unless `points` is from 2 to 1,000. A size at which the model fails has the cause in its point.
    pub fn learning_curve(&self, points: usize) -> Result<LearningCurve> {
        compiled_here!(
            (|results, points| results.learning_curve(points)) as fn(&Results<'_, T>, usize) -> Result<LearningCurve>
        )(self.results(), points)
    }
}

impl<T: Task> Results<'_, T> {
    pub fn learning_curve(&self, points: usize) -> Result<LearningCurve> {
        OutOfRange::check("the number of points", points as f64, (2..=1000).contains(&points), "from 2 to 1,000")?;
        let folds = self.folds_for_refits()?;
        let point = |step: usize| {
            let (rows, whole) = (self.rows().clone(), folds.clone());
            let parts = Folds::from_fn(folds.len(), move |fold| {
                let Fold { training, validation } = whole.fold(fold);
                let seed = derive_seed(rows.seed(), fold as u64);
                let part = part_of(&rows.subset(&training), step as f64 / points as f64, seed);
                Fold { training: training.pick(&part), validation }
            });
            let rows = parts.iter().map(|fold| fold.training.len()).sum::<usize>() as f64 / parts.len() as f64;
            let scored = self.rescore(self.best_single(), parts, None);
            let training = scored.as_ref().ok().and_then(|scored| scored.training_score());
            LearningPoint { rows, training, validation: scored.map(|scored| scored.validation_score()) }
        };
        let (model, metric) = (self.best_single().name().to_owned(), self.metric().name());
        Ok(LearningCurve { model, metric, points: (1..=points).map(point).collect() })
    }
}

/// About `share` of `rows`. Rows that cannot be divided, such as a single group, are taken whole.
fn part_of<T: Task>(rows: &Rows<T>, share: f64, seed: u64) -> RowSet {
    let (holdout, structure) = (Holdout::fraction(share).seed(seed), rows.structure());
    let split = match rows.units() {
        Units::Times(_) => Ignoring::groups(holdout).split(&structure),
        _ => holdout.split(&structure),
    };
    split.map_or_else(|_| RowSet::all(rows.len()), |split| split.held_out)
}
