//! Fitted steps in sequence, and the steps that data read from a file gets by default.

use std::any::Any;
use std::sync::Arc;

use ndarray::Array2;

use super::stage::{FittedStage, Stage};
use super::{Impute, OneHot, Transform};
use crate::data::{Column, Inputs, Rows, Schema, Task};
use crate::error::Result;
use crate::model::FittedModel;

/// Whether a model that needs plain numbers gets `Impute` and `OneHot` unasked.
pub(crate) fn needs_default_steps(schema: &Schema) -> bool {
    let is_raw = || schema.allows_missing || !schema.columns.iter().all(Column::is_numeric);
    schema.preprocesses_by_default && is_raw()
}

/// What the steps before one model learned.
pub(crate) struct Chain {
    /// The number of columns that go in.
    pub(super) width: usize,
    pub(super) stages: Vec<FittedStage>,
}

impl Chain {
    /// Fits `stages`, then the default steps unless the model `reads_raw` features. Returns the new rows too.
    pub fn fit<T: Task>(
        stages: &[Stage<T>],
        rows: &Rows<T>,
        reads_raw: impl FnOnce() -> bool,
    ) -> Result<(Arc<Self>, Rows<T>)> {
        let mut chain = Self { width: rows.schema().columns.len(), stages: Vec::new() };
        let mut rows = rows.clone();
        for stage in stages {
            chain.push(stage.fit(&rows)?, &mut rows)?;
        }
        if needs_default_steps(rows.schema()) && !reads_raw() {
            if rows.schema().allows_missing {
                let mut impute = Stage::new(Impute::median(), None).fit(&rows)?;
                impute.iter_mut().for_each(|impute| Arc::make_mut(&mut impute.schema).allows_missing = false);
                chain.push(impute, &mut rows)?;
            }
            chain.push(Stage::new(OneHot::new(), None).fit(&rows)?, &mut rows)?;
        }
        Ok((Arc::new(chain), rows))
    }

    fn push<T: Task>(&mut self, stage: Option<FittedStage>, rows: &mut Rows<T>) -> Result<()> {
        if let Some(stage) = stage {
            *rows = rows.with_features(stage.apply(&rows.inputs())?, stage.schema.clone());
            self.stages.push(stage);
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.stages.is_empty()
    }

    /// Calls `predict` with `inputs` as they come out of the last step.
    pub fn apply<R>(&self, inputs: &Inputs<'_>, predict: impl FnOnce(&Inputs<'_>) -> Result<R>) -> Result<R> {
        match self.transform(inputs)? {
            Some((x, schema)) => predict(&inputs.with_features(x.view(), schema)),
            None => predict(inputs),
        }
    }

    fn transform(&self, inputs: &Inputs<'_>) -> Result<Option<(Array2<f64>, &Schema)>> {
        let Some((first, rest)) = self.stages.split_first() else { return Ok(None) };
        inputs.raw_x_of_width(self.width)?;
        let (mut x, mut schema) = (first.apply(inputs)?, &*first.schema);
        for stage in rest {
            (x, schema) = (stage.apply(&inputs.with_features(x.view(), schema))?, &stage.schema);
        }
        Ok(Some((x, schema)))
    }
}

impl<T: Task, L, K> FittedModel<'_, T, L, K> {
    /// The columns as they reach the model, after all preprocessing. Its coefficients and rules refer to these.
    pub fn transformed_columns(&self) -> &[Column] {
        self.stages().last().map_or(self.schema(), |stage| &stage.schema).columns()
    }

    /// The first fitted preprocessing step of type `F`, such as [`FittedScale`](super::FittedScale).
    pub fn step<F: Transform>(&self) -> Option<&F> {
        self.stages().find_map(|stage| (&*stage.transform as &dyn Any).downcast_ref())
    }

    fn stages(&self) -> impl Iterator<Item = &FittedStage> {
        self.layers().filter_map(|layer| layer.downcast_ref::<Chain>()).flat_map(|chain| &chain.stages)
    }
}
