//! Fitted steps in sequence.

use std::sync::Arc;

use ndarray::Array2;

use super::Transform;
use super::default_steps::{DefaultSteps, needs_default_steps};
use super::encoder::Encoder;
use super::stage::{FittedStage, Stage};
use crate::data::{Column, Inputs, Rows, Schema, Task, first_non_finite};
use crate::error::Result;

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
            let Some((stage, x)) = stage.fit(&rows)? else { continue };
            rows = rows.with_features(x, stage.schema.clone());
            chain.stages.push(stage);
        }
        if rows.schema().preprocesses_by_default && !reads_raw() {
            let stage = DefaultSteps::fit(&rows, None).into_stage(rows.shared_schema());
            if needs_default_steps(rows.schema()) && changes(&stage, &rows.inputs()) {
                rows = rows.with_features(stage.apply(&rows.inputs())?, stage.schema.clone());
            }
            chain.stages.push(stage);
        }
        Ok((Arc::new(chain), rows))
    }

    /// The default steps alone, if `rows` get them. Unlike [`fit`](Self::fit), it does not apply them.
    ///
    /// `known` is their encoder, if that is at hand.
    pub fn of_default_steps<T: Task>(rows: &Rows<T>, known: Option<Encoder>) -> Arc<Self> {
        let stage = rows
            .schema()
            .preprocesses_by_default
            .then(|| DefaultSteps::fit(rows, known).into_stage(rows.shared_schema()));
        Arc::new(Self { width: rows.schema().columns.len(), stages: Vec::from_iter(stage) })
    }

    /// The schema of `rows` as they come out of the last step.
    pub fn schema_after<'a, T: Task>(&'a self, rows: &'a Rows<T>) -> &'a Arc<Schema> {
        self.stages.last().map_or(rows.shared_schema(), |stage| &stage.schema)
    }

    pub fn is_empty(&self) -> bool {
        self.stages.is_empty()
    }

    /// The columns that come out, unless there is no step.
    pub fn columns(&self) -> Option<&[Column]> {
        Some(self.stages.last()?.schema.columns())
    }

    /// The first step of type `F`.
    pub fn step<F: Transform>(&self) -> Option<&F> {
        self.stages
            .iter()
            .find_map(|stage| stage.downcast_ref().or_else(|| stage.downcast_ref::<DefaultSteps>()?.part()))
    }

    /// `rows` as they come out of the last step.
    pub fn transform_rows<T: Task>(&self, rows: &Rows<T>) -> Result<Rows<T>> {
        Ok(match (self.transform(&rows.inputs())?, self.stages.last()) {
            (Some((x, _)), Some(last)) => rows.with_features(x, last.schema.clone()),
            _ => rows.clone(),
        })
    }

    /// Calls `predict` with `inputs` as they come out of the last step.
    pub fn apply<R>(&self, inputs: &Inputs<'_>, predict: impl FnOnce(&Inputs<'_>) -> Result<R>) -> Result<R> {
        match self.transform(inputs)? {
            Some((x, schema)) => predict(&inputs.with_features(x.view(), schema)),
            None => predict(inputs),
        }
    }

    /// `None` if no step changes anything.
    fn transform(&self, inputs: &Inputs<'_>) -> Result<Option<(Array2<f64>, &Schema)>> {
        let mut latest: Option<(Array2<f64>, &Schema)> = None;
        if !self.is_empty() {
            inputs.raw_x_of_width(self.width)?;
        }
        for stage in &self.stages {
            let apply = |inputs: &Inputs<'_>| changes(stage, inputs).then(|| stage.apply(inputs)).transpose();
            let made = match &latest {
                Some((x, schema)) => apply(&inputs.with_features(x.view(), schema))?,
                None => apply(inputs)?,
            };
            latest = made.map(|x| (x, &*stage.schema)).or(latest);
        }
        Ok(latest)
    }
}

/// Whether `stage` has anything to do on `inputs`. Plain numbers pass the default steps without a copy.
fn changes(stage: &FittedStage, inputs: &Inputs<'_>) -> bool {
    !stage.downcast_ref().is_some_and(DefaultSteps::only_fills)
        || inputs.raw_x().to_slice().and_then(first_non_finite).is_some()
}
