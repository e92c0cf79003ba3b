use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use super::results::select;
use super::run::score_only;
use super::settings::Settings;
use super::{Results, Scored, Selection};
use crate::data::{Dataset, Rows, Task, compiled_here};
use crate::error::Result;
use crate::evaluate::{AnyMetric, Controls, Evaluated, Recording};
use crate::metric::Metric;
use crate::model::{Erased, Family, Model, Shared, Single};
use crate::models::Constant;
use crate::numeric::random::DEFAULT_SEED;
use crate::split::{CrossValidator, Splitter};

/// Scores candidates on the same folds, ranks them, and refits the winner.
///
/// It holds settings only, so it can select again and again. Folds and candidates run in parallel on the current
/// rayon pool. The result does not depend on the number of threads, except under a time limit or cancellation.
#[doc(alias("GridSearchCV", "tune_grid"))]
pub struct ModelSelector<'m, T: Task, K = Shared> {
    pub(super) settings: Settings<'m, T>,
    pub(super) threading: PhantomData<K>,
}

impl<'m, T: Task> ModelSelector<'m, T> {
    /// A selector that ranks by `metric`.
    pub fn new(metric: impl Metric<T> + Send + Sync + 'm) -> Self {
        let defaults = compiled_here!(defaults as for<'m> fn(AnyMetric<'m, T>) -> Settings<'m, T>);
        Self { settings: defaults(Arc::new(metric)), threading: PhantomData }
    }
}

fn defaults<'m, T: Task>(metric: AnyMetric<'m, T>) -> Settings<'m, T> {
    Settings {
        metrics: vec![metric],
        families: Vec::new(),
        baseline: Arc::new(Erased(Single(Constant))),
        splitter: None,
        cross_validator: None,
        recording: Recording { training_scores: true, ..Recording::default() },
        seed: DEFAULT_SEED,
        elimination: None,
        blends: false,
        #[cfg(feature = "models")]
        auto_effort: None,
        controls: Controls::default(),
    }
}

impl<'m, T: Task, K> ModelSelector<'m, T, K> {
    /// Adds one candidate.
    ///
    /// Built-in models that one fit can serve are fitted together, however they were added, and also behind the
    /// same steps. They differ only in a penalty, a degree, `k`, a tree's depth and pruning, or the rounds or trees.
    pub fn candidate<M>(self, model: M) -> Self
    where
        M: Model<T, Fitted: Send + Sync + 'm> + Send + Sync + 'm,
    {
        self.candidates(Single(model))
    }

    /// Adds a family of candidates, or a `Vec` of models.
    pub fn candidates<F>(mut self, family: F) -> Self
    where
        F: Family<T, Fitted: Send + Sync + 'm> + Send + Sync + 'm,
    {
        self.settings.families.push(Arc::new(Erased(family)));
        self
    }

    /// Also ranks a blend: a weighted mean of the values or probabilities of the best candidates.
    ///
    /// Its weights come from the out-of-fold predictions, which are all [kept](Self::keep_predictions), so it takes no
    /// further fits unless it wins. [`Description::members`](crate::model::Description::members) lists what is in it.
    /// To ship a single model instead, pick it with [`choose_by`](Selection::choose_by).
    ///
    /// ```
    /// use heldout::prelude::*;
    ///
    /// let (data, _) = Csv::open("examples/data/windsor_houses.csv")?.regression("price")?;
    /// let selector = ModelSelector::new(RootMeanSquaredError).candidate(Linear::new()).candidate(Forest::new());
    /// let selection = selector.blend().select(&data)?;
    /// assert_eq!(selection.best().name(), "Blend(members=2)");
    /// # Ok::<(), heldout::Error>(())
    /// ```
    ///
    /// # Method
    ///
    /// | Part | Rule |
    /// |---|---|
    /// | Shortlist | Ten candidates. Those that one fit serves are much alike, so the best of each fit goes before any second. One with a threshold, or a classifier without probabilities, takes no part |
    /// | Weights | Greedy selection with replacement (Caruana et al., 2004) by the ranking metric, from the best candidate on. It takes up to 25 steps, and stops after 6 without a gain |
    /// | Rows | Weights are chosen on at most 200,000 predicted numbers, or 5,000 rows if that is more |
    /// | Score | From five inner folds of the validation rows. Each row is predicted with members and weights that were chosen on other rows, groups or earlier times. It has no training score |
    ///
    /// There is no blend where the best candidate gains nothing from any other, or the run was cancelled.
    #[doc(alias("ensemble", "stacking", "VotingRegressor", "VotingClassifier"))]
    pub fn blend(mut self) -> Self {
        self.settings.blends = true;
        self.keep_predictions()
    }

    /// Also scores every candidate, and the test, by `metric`. It does not affect the ranking.
    pub fn report(mut self, metric: impl Metric<T> + Send + Sync + 'm) -> Self {
        self.settings.metrics.push(Arc::new(metric));
        self
    }

    /// Sets how [`run`](Self::run) holds out the test rows. The default is `Holdout::fraction(0.2)`.
    pub fn splitter(mut self, splitter: impl Splitter + Send + Sync + 'm) -> Self {
        self.settings.splitter = Some(Arc::new(splitter));
        self
    }

    /// Sets the folds. The default is 5 folds, or 5 expanding windows if the data has times.
    ///
    /// `auto` has a default of its own, which follows the size of the table.
    pub fn cross_validator(mut self, scheme: impl CrossValidator + Send + Sync + 'm) -> Self {
        self.settings.cross_validator = Some(Arc::new(scheme));
        self
    }

    /// Sets the model that the test report compares the winner with. The default is [`Constant`].
    pub fn baseline<M>(mut self, model: M) -> Self
    where
        M: Model<T, Fitted: Send + Sync + 'm> + Send + Sync + 'm,
    {
        self.settings.baseline = Arc::new(Erased(Single(model)));
        self
    }

    /// Sets whether candidates are scored on their training rows too. They are by default, since diagnosis needs it.
    pub fn training_scores(mut self, on: bool) -> Self {
        self.settings.recording.training_scores = on;
        self
    }

    /// Keeps every out-of-fold prediction, with class probabilities, however many there are.
    ///
    /// Without this they are kept up to 20,000 rows and 4 million numbers over all candidates.
    pub fn keep_predictions(mut self) -> Self {
        self.settings.recording.all_predictions = true;
        self
    }

    /// With a single validation set, keeps the winner as it was fitted on the training rows, with no refit.
    pub fn keep_fitted(mut self) -> Self {
        self.settings.recording.models = true;
        self
    }

    /// Sets the seed behind [`Rows::seed`](crate::data::Rows::seed) and the selector's own sampling.
    ///
    /// Splits have seeds of their own.
    pub fn seed(mut self, seed: u64) -> Self {
        self.settings.seed = seed;
        self
    }

    /// Ranks the candidates on `development`, and refits the winner on all of it.
    ///
    /// A candidate that fails, panics or predicts NaN is listed in [`Selection::failures`], and the others go on.
    /// So is one that ranks first and then fails when refitted: the next one wins.
    ///
    /// # Errors
    /// If there are no candidates, the folds cannot be made or do not suit a metric, every candidate fails, or the
    /// scores cannot rank: all are infinite or miss a bound, or the candidates are thresholds that the metric ignores.
    ///
    /// A ranking metric of squared errors is refused if the targets differ by over 1e145, or by under 1e-145 without being
    /// equal. Sums of such squares would overflow or vanish, and so tie every candidate.
    pub fn select<L>(&self, development: &Dataset<T, L>) -> Result<Selection<'m, T, L, K>> {
        let select = compiled_here!(select as for<'m> fn(&Settings<'m, T>, Rows<T>) -> Result<Results<'m, T>>);
        Ok(Selection::new(select(&self.settings, development.rows())?, development))
    }

    /// How [`run`](Self::run) holds out the test rows, if that was set, and the gap in time that the folds leave.
    pub(crate) fn test_split(&self) -> (Option<&(dyn Splitter + Send + Sync + 'm)>, u64) {
        (self.settings.splitter.as_deref(), self.settings.time_gap())
    }
}

impl<T: Task, K> Clone for ModelSelector<'_, T, K> {
    fn clone(&self) -> Self {
        Self { settings: self.settings.clone(), threading: PhantomData }
    }
}

impl<T: Task, K> fmt::Debug for ModelSelector<'_, T, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Settings { metrics, families, .. } = &self.settings;
        f.debug_struct("ModelSelector")
            .field("metric", &metrics[0].name())
            .field("families", &families.len())
            .finish_non_exhaustive()
    }
}

/// Scores one model on the folds of `scheme`, and keeps its out-of-fold predictions. Nothing is refitted.
///
/// ```
/// use heldout::{ndarray::array, prelude::*};
///
/// let data = Dataset::regression(array![[0.0], [0.0], [0.0]], vec![1.0, 2.0, 6.0])?;
/// let scored = cross_validate(Constant, &data, LeaveOneOut, MeanSquaredError)?;
/// assert_eq!(scored.out_of_fold()?.predicted, array![4.0, 3.5, 1.5]);
/// assert_eq!(scored.validation_score(), 10.5);
/// # Ok::<(), heldout::Error>(())
/// ```
///
/// # Errors
/// If the folds cannot be made, the model fails on one, or the metric is undefined.
#[doc(alias("cross_val_score", "cross_val_predict"))]
pub fn cross_validate<'m, T: Task, L, M>(
    model: M,
    data: &Dataset<T, L>,
    scheme: impl CrossValidator + Send + Sync + 'm,
    metric: impl Metric<T> + Send + Sync + 'm,
) -> Result<Scored<'m, T, L>>
where
    M: Model<T, Fitted: Send + Sync + 'm> + Send + Sync + 'm,
{
    let selector = ModelSelector::new(metric).cross_validator(scheme).candidate(model).keep_predictions();
    let score = compiled_here!(score as for<'m> fn(&Settings<'m, T>, Rows<T>) -> Result<Evaluated<'m, T>>);
    Ok(Scored::new(&[score(&selector.settings, data.rows())?].into(), 0, &data.labels))
}

fn score<'m, T: Task>(settings: &Settings<'m, T>, rows: Rows<T>) -> Result<Evaluated<'m, T>> {
    let (plan, lineup) = settings.set_up(rows)?;
    score_only(&plan, &lineup, &settings.controls)
}
