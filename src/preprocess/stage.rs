//! One step, aimed at some of the columns.

use std::sync::Arc;

use ndarray::Array2;

use super::step::pick_columns;
use super::{Step, Transform};
use crate::data::{Column, Float, Inputs, Rows, Schema, Task, distinct_names};
use crate::description::Description;
use crate::error::{DataError, PreprocessError, Result};

/// A [`Step`] with its fitted type hidden.
trait AnyStep<T: Task>: Send + Sync {
    fn takes(&self, column: &Column) -> bool;
    fn fit_boxed(&self, rows: &Rows<T>) -> Result<Box<dyn Transform>>;
}

impl<T: Task, S: Step<T> + Send + Sync> AnyStep<T> for S {
    fn takes(&self, column: &Column) -> bool {
        self.accepts(column)
    }

    fn fit_boxed(&self, rows: &Rows<T>) -> Result<Box<dyn Transform>> {
        Ok(Box::new(self.fit(rows)?))
    }
}

#[derive(Clone)]
pub(crate) struct Stage<T: Task> {
    step: Arc<dyn AnyStep<T>>,
    pub description: Description,
    /// `None` for every column that the step accepts.
    pub names: Option<Result<Vec<String>, DataError>>,
}

impl<T: Task> Stage<T> {
    pub fn new(step: impl Step<T> + Send + Sync + 'static, names: Option<Result<Vec<String>, DataError>>) -> Self {
        Self { description: step.describe(), step: Arc::new(step), names }
    }

    /// The step with its settings and columns, such as `Scale(by=range)[age, income]`.
    pub fn label(&self) -> String {
        let names = self.names.iter().flatten().next().map_or(String::new(), |names| format!("[{}]", names.join(", ")));
        format!("{}{names}", self.description)
    }

    fn positions(&self, schema: &Schema) -> Result<Vec<usize>> {
        let takes = |position: &usize| self.step.takes(&schema.columns[*position]);
        let Some(names) = &self.names else { return Ok((0..schema.columns.len()).filter(takes).collect()) };
        let position = |name: String| match schema.position(&name)? {
            position if takes(&position) => Ok(position),
            position => {
                let kind = if schema.columns[position].is_numeric() { "numeric" } else { "categorical" };
                Err(PreprocessError::WrongKind { step: self.description.to_string(), column: name, kind }.into())
            }
        };
        distinct_names(names.as_ref().map_err(Clone::clone)?)?.into_iter().map(position).collect()
    }

    /// `None` if there is no column for the step.
    pub fn fit(&self, rows: &Rows<T>) -> Result<Option<FittedStage>> {
        let schema = rows.schema();
        let taken = self.positions(schema)?;
        let Some(&first) = taken.iter().min() else { return Ok(None) };
        let is_whole = taken.iter().copied().eq(0..schema.columns.len());
        let own = match is_whole {
            true => rows.clone(),
            false => {
                let columns = taken.iter().map(|&position| schema.columns[position].clone()).collect();
                rows.with_features(pick_columns(rows.raw_x(), &taken)?, schema.with_columns(columns).into())
            }
        };
        let transform = self.step.fit_boxed(&own)?;
        let made = transform.columns(own.schema().columns());

        let mut sources: Vec<Option<Source>> = (0..schema.columns.len()).map(Source::Kept).map(Some).collect();
        if made.len() == taken.len() {
            taken.iter().enumerate().for_each(|(new, &position)| sources[position] = Some(Source::Made(new)));
        } else {
            taken.iter().for_each(|&position| sources[position] = None);
            sources.splice(first..first, (0..made.len()).map(Source::Made).map(Some));
        }
        let sources: Vec<Source> = sources.into_iter().flatten().collect();
        let column = |source: &Source| match *source {
            Source::Kept(position) => schema.columns[position].clone(),
            Source::Made(position) => made[position].clone(),
        };
        Ok(Some(FittedStage {
            name: self.description.to_string(),
            transform,
            made: made.len(),
            schema: schema.with_columns(sources.iter().map(column).collect()).into(),
            part: (!is_whole).then(|| Part { taken, schema: own.shared_schema().clone(), sources }),
        }))
    }
}

pub(crate) struct FittedStage {
    pub(super) name: String,
    pub transform: Box<dyn Transform>,
    /// The number of columns that the transform makes.
    pub(super) made: usize,
    /// `None` if the transform takes all the columns.
    pub(super) part: Option<Part>,
    /// The columns after this stage.
    pub schema: Arc<Schema>,
}

/// The columns that a transform takes, and how its results rejoin the others.
pub(super) struct Part {
    pub(super) taken: Vec<usize>,
    pub(super) schema: Arc<Schema>,
    pub(super) sources: Vec<Source>,
}

/// Where a column comes from: its position before the stage, or among those that the transform makes.
#[derive(Clone, Copy)]
pub(super) enum Source {
    Kept(usize),
    Made(usize),
}

impl FittedStage {
    /// All the columns after this stage.
    pub fn apply(&self, inputs: &Inputs<'_>) -> Result<Array2<f64>> {
        let x = match &self.part {
            None => self.run(inputs)?,
            Some(Part { taken, schema, sources }) => {
                let given = inputs.raw_x();
                let made = self.run(&inputs.with_features(pick_columns(given, taken)?.view(), schema))?;
                Array2::from_shape_fn((inputs.len(), sources.len()), |(row, column)| match sources[column] {
                    Source::Kept(position) => given[[row, position]],
                    Source::Made(position) => made[[row, position]],
                })
            }
        };
        if let Some((row, column, value)) = self.schema.first_forbidden(x.view()) {
            return Err(
                PreprocessError::NotFinite { step: self.name.clone(), row: inputs.id(row), column, value }.into()
            );
        }
        Ok(x)
    }

    fn run(&self, inputs: &Inputs<'_>) -> Result<Array2<f64>> {
        let made = self.transform.transform(inputs)?;
        match (made.dim(), (inputs.len(), self.made)) {
            (found, expected) if found == expected => Ok(f64::widen(made)),
            (found, expected) => Err(PreprocessError::WrongShape { step: self.name.clone(), found, expected }.into()),
        }
    }
}
