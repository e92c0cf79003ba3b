use std::fmt;
use std::sync::Arc;

use crate::data::{Inputs, Rows, Task, listed};
use crate::description::{Description, WeightUse};
use crate::error::Result;
use crate::metric::Predictions;
use crate::model::{Family, Model, Part, Poolable, Predictor, Proposer, fit_guarded, predict_guarded, read_raw};
use crate::preprocess::{Chain, Stage, Step};

/// Preprocessing steps in front of a model or a family, fitted on each fold's training rows.
///
/// In front of a family the steps are fitted once per fold, and the members still share their work. None is shared across
/// folds, so leave-one-out takes one fit per row.
///
/// Every built-in step obeys weights and accepts gaps, and makes at most a billion numbers at once. Penalised models and
/// k-NN standardise by themselves, so they need no [`Scale`](crate::model::Scale).
///
/// ```
/// use heldout::{data::AllowMissing, ndarray::array, prelude::*};
///
/// let x = array![[0.0, 31.0], [1.0, f64::NAN], [0.0, 58.0], [1.0, 44.0]];
/// let data = Dataset::regression(AllowMissing(x), vec![1.0, 2.0, 3.0, 4.0])?
///     .with_names(["town", "age"])?
///     .with_categories("town", ["Ayr", "Ely"])?;
/// let steps = Pipeline::new().step(Impute::median()).step_on(["age"], Scale::standard()).step(OneHot::new());
/// let selector = ModelSelector::new(MeanSquaredError).cross_validator(LeaveOneOut);
/// let selection = selector.candidate(steps.then(Constant)).select(&data)?;
///
/// assert_eq!(selection.best().name(), "Impute > Scale[age] > OneHot > Constant");
/// let columns = selection.model().transformed_columns();
/// assert!(columns.iter().map(|column| column.name()).eq(["town=Ayr", "town=Ely", "age"]));
/// # Ok::<(), heldout::Error>(())
/// ```
///
/// # The default steps
///
/// Data from a file, records or Arrow gets `OneHot::new()` and then `Impute::median().with_indicators()`, after your own
/// steps and last before every candidate and the baseline. They are fitted in each fold, and do not show in names. A model
/// opts out with [`Description::reads_raw_features`].
///
/// | Cell | Becomes |
/// |---|---|
/// | A gap in a category | The level `(missing)` |
/// | A gap in a number | The training median, and 1 in the column `name is missing` if training had a gap there |
/// | A level beyond the 100 commonest | The level `(other)` |
/// | A level that training did not see, or a gap in a category that had none | Each level's share of the training rows |
///
/// Linear models share work across folds through these steps, and the others fit each fold anew.
///
/// Data built from arrays gets no such steps, and nor does a model without a pipeline whose `fit` you call yourself. A gap
/// or a category that reaches a model of plain numbers is then an error.
#[derive(Clone)]
#[doc(alias("ColumnTransformer", "recipe"))]
pub struct Pipeline<T: Task, M = ()> {
    stages: Vec<Stage<T>>,
    model: M,
}

impl<T: Task> Pipeline<T> {
    /// No steps, and no model yet.
    pub fn new() -> Self {
        Self { stages: Vec::new(), model: () }
    }

    /// Adds a step on every column that it [accepts](Step::accepts). The other columns pass by.
    pub fn step(mut self, step: impl Step<T> + Send + Sync + 'static) -> Self {
        self.stages.push(Stage::new(step, None));
        self
    }

    /// Adds a step on the named `columns`, as the steps before it leave them. The other columns pass by.
    ///
    /// If as many columns come out as went in, each takes its old place. If not, they stand where the first stood.
    pub fn step_on(
        mut self,
        columns: impl IntoIterator<Item = impl Into<String>>,
        step: impl Step<T> + Send + Sync + 'static,
    ) -> Self {
        self.stages.push(Stage::new(step, Some(listed("columns", columns.into_iter().map(Into::into)))));
        self
    }

    /// These steps in front of `model`, which may be a family. The steps can be used again for another.
    pub fn then<M>(&self, model: M) -> Pipeline<T, M> {
        Pipeline { stages: self.stages.clone(), model }
    }
}

impl<T: Task> Default for Pipeline<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Task, M> Pipeline<T, M> {
    fn describe_around(&self, inner: Description) -> Description {
        let mut whole = inner.clone();
        for stage in self.stages.iter().rev() {
            whole.model = format!("{} > {}", stage.label(), whole.model).into();
            whole.version.take_if(|_| stage.description.version.is_none());
            if stage.description.weights == WeightUse::Unstated {
                whole.weights = WeightUse::Unstated;
            }
        }
        let step = |stage: &Stage<T>| {
            stage
                .names
                .iter()
                .flatten()
                .flatten()
                .fold(stage.description.clone(), |step, name| step.with("column", name.as_str()))
        };
        // The pipeline itself is a part, since the default steps that it may add change with the crate.
        let steps = std::iter::once(Description::built_in("Pipeline")).chain(self.stages.iter().map(step));
        whole.parts = steps.chain([inner]).collect();
        whole.reads_raw_features()
    }
}

impl<T: Task, M: Model<T>> Model<T> for Pipeline<T, M> {
    type Fitted = FittedPipeline<M::Fitted>;

    fn describe(&self) -> Description {
        self.describe_around(self.model.describe())
    }

    fn fit(&self, rows: &Rows<T>) -> Result<Self::Fitted> {
        let (chain, rows) = Chain::fit(&self.stages, rows, || self.model.describe().reads_raw_features)?;
        Ok(FittedPipeline { chain, model: self.model.fit(&rows)? })
    }

    fn poolable(&self) -> Option<Poolable<T>> {
        self.model.poolable()?.behind(&self.stages)
    }
}

impl<T: Task, F: Family<T>> Family<T> for Pipeline<T, F> {
    type Fitted = FittedPipeline<F::Fitted>;

    fn size(&self) -> usize {
        self.model.size()
    }

    fn describe_member(&self, member: usize) -> Description {
        self.describe_around(self.model.describe_member(member))
    }

    fn fit_members(&self, rows: &Rows<T>, members: &[usize]) -> Result<Vec<Result<Self::Fitted>>> {
        let (chain, rows) = Chain::fit(&self.stages, rows, || read_raw(&self.model, members.iter().copied()))?;
        let fitted = fit_guarded(&self.model, &rows, members)?;
        Ok(fitted.into_iter().map(|model| Ok(FittedPipeline { chain: chain.clone(), model: model? })).collect())
    }

    fn predict_members(&self, fitted: &[&Self::Fitted], inputs: &Inputs<'_>) -> Result<Vec<Result<Predictions<T>>>> {
        let Some(first) = fitted.first() else { return Ok(Vec::new()) };
        let models: Vec<&F::Fitted> = fitted.iter().map(|pipeline| &pipeline.model).collect();
        first.chain.apply(inputs, |inputs| predict_guarded(&self.model, &models, inputs))
    }

    fn proposer(&self) -> Option<Box<dyn Proposer>> {
        self.model.proposer()
    }

    fn poolable_member(&self, member: usize) -> Option<Poolable<T>> {
        self.model.poolable_member(member)?.behind(&self.stages)
    }
}

impl<T: Task, M: fmt::Debug> fmt::Debug for Pipeline<T, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let steps: Vec<String> = self.stages.iter().map(Stage::label).collect();
        f.debug_struct("Pipeline").field("steps", &steps).field("model", &self.model).finish()
    }
}

/// A fitted [`Pipeline`].
#[derive(Clone)]
pub struct FittedPipeline<P> {
    pub(crate) chain: Arc<Chain>,
    pub(crate) model: P,
}

impl<P> FittedPipeline<P> {
    /// The fitted model behind the steps.
    pub fn model(&self) -> &P {
        &self.model
    }
}

impl<T: Task, P: Predictor<T>> Predictor<T> for FittedPipeline<P> {
    fn predict(&self, inputs: &Inputs<'_>) -> Result<Predictions<T>> {
        self.chain.apply(inputs, |inputs| self.model.predict(inputs))
    }

    fn part(&self) -> Option<Part<'_, T>> {
        Part::new(&*self.chain, vec![&self.model])
    }
}

impl<P: fmt::Debug> fmt::Debug for FittedPipeline<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FittedPipeline").field("model", &self.model).finish_non_exhaustive()
    }
}
