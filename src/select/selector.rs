use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use super::controls::Controls;
use super::study::{AnyMetric, Recording};
use super::{Scored, Selection};
use crate::data::{Dataset, Task};
use crate::error::Result;
use crate::metric::Metric;
use crate::model::{AnyFamily, Family, Model, Shared, Single};
use crate::models::Constant;
use crate::numeric::random::DEFAULT_SEED;
use crate::split::{CrossValidator, Splitter};

/// Scores candidates on the same folds, ranks them, and refits the winner.
///
/// It holds settings only, so it can select again and again. Folds and candidates run in parallel on the current
/// rayon pool, and the result does not depend on the number of threads.
#[doc(alias("GridSearchCV", "tune_grid"))]
pub struct ModelSelector<'m, T: Task, K = Shared> {
    pub(crate) settings: Settings<'m, T>,
    pub(crate) threading: PhantomData<K>,
}

#[derive(Clone)]
pub(crate) struct Settings<'m, T: Task> {
    /// The first one ranks.
    pub metrics: Vec<AnyMetric<'m, T>>,
    pub families: Vec<AnyFamily<'m, T>>,
    pub baseline: AnyFamily<'m, T>,
    pub splitter: Option<Arc<dyn Splitter + Send + Sync + 'm>>,
    pub cross_validator: Option<Arc<dyn CrossValidator + Send + Sync + 'm>>,
    pub recording: Recording,
    pub keep_fitted: bool,
    pub parallel: bool,
    pub seed: u64,
    pub controls: Controls<'m>,
}

impl<'m, T: Task> ModelSelector<'m, T> {
    /// A selector that ranks by `metric`.
    pub fn new(metric: impl Metric<T> + Send + Sync + 'm) -> Self {
        let settings = Settings {
            metrics: vec![Arc::new(metric)],
            families: Vec::new(),
            baseline: Arc::new(Single(Constant)),
            splitter: None,
            cross_validator: None,
            recording: Recording { training_scores: true, all_predictions: false },
            keep_fitted: false,
            parallel: true,
            seed: DEFAULT_SEED,
            controls: Controls::default(),
        };
        Self { settings, threading: PhantomData }
    }
}

impl<'m, T: Task, K> ModelSelector<'m, T, K> {
    /// Adds one candidate.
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
        self.settings.families.push(Arc::new(family));
        self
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
    pub fn cross_validator(mut self, scheme: impl CrossValidator + Send + Sync + 'm) -> Self {
        self.settings.cross_validator = Some(Arc::new(scheme));
        self
    }

    /// Sets the model that the test report compares the winner with. The default is [`Constant`].
    pub fn baseline<M>(mut self, model: M) -> Self
    where
        M: Model<T, Fitted: Send + Sync + 'm> + Send + Sync + 'm,
    {
        self.settings.baseline = Arc::new(Single(model));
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
        self.settings.keep_fitted = true;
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
    ///
    /// # Errors
    /// If there are no candidates, the folds cannot be made or do not suit a metric, or every candidate fails.
    pub fn select<L>(&self, development: &Dataset<T, L>) -> Result<Selection<'m, T, L, K>> {
        super::contest::select(self, development)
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
    super::contest::score_only(&selector.settings, data)
}
