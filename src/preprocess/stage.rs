//! One step, aimed at some of the columns.

use std::any::Any;
use std::hash::Hash;
use std::sync::Arc;

use foldhash::HashSet;
use ndarray::{Array2, ArrayView1};

use super::step::pick_columns;
use super::{FittedOneHot, Step, Transform};
use crate::data::{Column, Float, Inputs, LevelColumn, Rows, Schema, Task, distinct_names, first_non_finite};
use crate::description::Description;
use crate::error::{DataError, PreprocessError, Result};
use crate::numeric::weights::has_weight;

/// A fitted step, and its own output for the training rows if that differs from what it would make of them as new rows.
type Learned = (Box<dyn Transform>, Option<Array2<f64>>);

/// A [`Step`] with its fitted type hidden.
trait AnyStep<T: Task>: Send + Sync {
    fn is_built_in(&self) -> bool;
    fn takes(&self, column: &Column) -> bool;
    fn fit_boxed(&self, rows: &Rows<T>) -> Result<Learned>;
}

impl<T: Task, S: Step<T> + Send + Sync> AnyStep<T> for S {
    fn is_built_in(&self) -> bool {
        S::IS_BUILT_IN
    }

    fn takes(&self, column: &Column) -> bool {
        self.accepts(column)
    }

    fn fit_boxed(&self, rows: &Rows<T>) -> Result<Learned> {
        let (fitted, features) = self.fit_with_features(rows)?;
        Ok((Box::new(fitted), features))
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

    /// Equal only for stages that do the same. A user's step may describe itself in part, so it equals only its clones.
    pub fn identity(&self) -> impl Hash {
        let own = (!self.step.is_built_in()).then(|| Arc::as_ptr(&self.step).addr());
        (own, format!("{:?} {:?}", self.description, self.names))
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

    /// The fitted stage, and the features of `rows` after it. `None` if there is no column for the step.
    pub fn fit(&self, rows: &Rows<T>) -> Result<Option<(FittedStage, Array2<f64>)>> {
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
        let (transform, features) = self.step.fit_boxed(&own)?;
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
        let mut stage = FittedStage {
            name: self.description.to_string(),
            transform,
            made: made.len(),
            schema: schema.with_columns(sources.iter().map(column).collect()).into(),
            part: (!is_whole).then(|| Part { taken, schema: own.shared_schema().clone(), sources }),
        };
        let features = features.map_or_else(|| stage.transform.transform(&own.inputs()), Ok)?;
        let is_all_gaps = |column: ArrayView1<'_, f64>| column.iter().all(|value| value.is_nan());
        let lost = (!self.step.is_built_in()).then(|| features.columns().into_iter().position(is_all_gaps)).flatten();
        let x = stage.rejoin(&rows.inputs(), features)?;
        // One gap spoils a plain mean, and then every value that the mean is taken from. They must not pass for gaps.
        if let Some(lost) = lost.filter(|_| !own.raw_x().columns().into_iter().any(is_all_gaps)) {
            return Err(PreprocessError::LostColumn { step: stage.name, column: made[lost].name.clone() }.into());
        }
        stage.mark_level_columns(rows, &x);
        Ok(Some((stage, x)))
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
        let made = match &self.part {
            None => self.transform.transform(inputs)?,
            Some(Part { taken, schema, .. }) => {
                self.transform.transform(&inputs.with_features(pick_columns(inputs.raw_x(), taken)?.view(), schema))?
            }
        };
        self.rejoin(inputs, made)
    }

    /// Checks what the transform `made` of `inputs`, and puts it among the columns that passed by.
    fn rejoin(&self, inputs: &Inputs<'_>, made: Array2<f64>) -> Result<Array2<f64>> {
        let (found, expected) = (made.dim(), (inputs.len(), self.made));
        if found != expected {
            return Err(PreprocessError::WrongShape { step: self.name.clone(), found, expected }.into());
        }
        let x = match &self.part {
            None => f64::widen(made),
            Some(Part { sources, .. }) => {
                let given = inputs.raw_x();
                let mut x = Array2::zeros((inputs.len(), sources.len()));
                for ((row, given), made) in x.rows_mut().into_iter().zip(given.rows()).zip(made.rows()) {
                    row.into_iter().zip(sources).for_each(|(cell, source)| match *source {
                        Source::Kept(position) => *cell = given[position],
                        Source::Made(position) => *cell = made[position],
                    });
                }
                x
            }
        };
        self.check(inputs, &x)?;
        Ok(x)
    }

    /// Refuses what is infinite, and gaps in data that has none. One first met at prediction is left for the default steps.
    fn check(&self, inputs: &Inputs<'_>, x: &Array2<f64>) -> Result<()> {
        let (cells, schema) = (x.as_slice().expect("features are row-major"), &self.schema);
        let Some(first) = first_non_finite(cells) else { return Ok(()) };
        let came_with_gap = |row| schema.preprocesses_by_default && inputs.raw_x().row(row).iter().any(|x| x.is_nan());
        let is_forbidden = |&cell: &usize| {
            cells[cell].is_infinite()
                || cells[cell].is_nan() && !schema.allows_missing && !came_with_gap(cell / x.ncols())
        };
        let Some(cell) = (first..cells.len()).find(is_forbidden) else { return Ok(()) };
        let (row, column) = (inputs.id(cell / x.ncols()), schema.columns[cell % x.ncols()].name.clone());
        Err(PreprocessError::NotFinite { step: self.name.clone(), row, column, value: cells[cell] }.into())
    }

    /// Notes which columns of `x`, which this stage made from `rows`, stand for levels.
    ///
    /// They are those of a [`FittedOneHot`], for as long as later steps leave each its name and only two values.
    fn mark_level_columns<T: Task>(&mut self, rows: &Rows<T>, x: &Array2<f64>) {
        let (given, weights) = (rows.schema(), rows.weights());
        let mut names: HashSet<&str> =
            given.level_columns.iter().map(|one| given.columns[one.position].name()).collect();
        names.extend(self.downcast_ref::<FittedOneHot>().iter().flat_map(|one_hot| &one_hot.names).map(String::as_str));
        let named = (0..x.ncols()).filter(|&position| names.contains(self.schema.columns[position].name()));
        let mut columns: Vec<_> =
            named.map(|position| LevelColumn { position, low: f64::MAX, high: f64::MIN }).collect();
        let cells = x.as_slice().expect("features are row-major").chunks_exact(x.ncols().max(1)).enumerate();
        let counted = cells.filter(|(row, _)| has_weight(weights, *row));
        for (_, row) in counted.clone() {
            for LevelColumn { position, low, high } in &mut columns {
                (*low, *high) = (low.min(row[*position]), high.max(row[*position]));
            }
        }
        counted.for_each(|(_, row)| columns.retain(|column| !column.is_unknown_in(row)));
        Arc::make_mut(&mut self.schema).level_columns = columns;
    }

    pub(super) fn downcast_ref<F: Transform>(&self) -> Option<&F> {
        (&*self.transform as &dyn Any).downcast_ref()
    }
}
