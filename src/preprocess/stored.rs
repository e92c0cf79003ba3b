//! The stored form of a [`Chain`].
//!
//! Each stage lists the columns that come out of it. Working them out instead would let a short file ask for names
//! that double in length at every stage.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Chain;
use super::stage::{FittedStage, Part, Source};
use super::stored_step::{OwnSteps, StoredStep};
use crate::data::{Column, LevelColumn, Schema};
use crate::error::SaveError;
use crate::store::{Loaded, Number, Save, SavedPart, StoredColumns, Tag, check_count, check_position, require};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StoredStage {
    name: String,
    step: StoredStep,
    /// `None` if the step takes all the columns, in order.
    part: Option<StoredPart>,
    output: StoredColumns,
    /// The position and the two values of each column that stands for a level.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    level_columns: Vec<(usize, Number, Number)>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredPart {
    /// The positions of the columns that the step takes.
    takes: Vec<usize>,
    /// One for each column that comes out of the stage.
    sources: Vec<StoredSource>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredSource {
    Kept(usize),
    Made(usize),
}

impl Save for Chain {
    fn save(&self) -> Result<SavedPart, SaveError> {
        Ok(SavedPart::new(Tag::Pipeline, &StoredStage::of_chain(self)?))
    }
}

impl StoredStage {
    fn of_chain(chain: &Chain) -> Result<Vec<Self>, SaveError> {
        let store = |FittedStage { name, transform, part, schema, .. }: &FittedStage| {
            let step = match transform.saved() {
                Some(state) => StoredStep::Own(state.0?),
                None => StoredStep::of(&**transform).ok_or_else(|| SaveError::OwnStep { step: name.clone() })?,
            };
            let (part, output) = (part.as_ref().map(StoredPart::of), StoredColumns::of(schema));
            let level_columns =
                schema.level_columns.iter().map(|one| (one.position, Number(one.low), Number(one.high)));
            Ok(Self { name: name.clone(), step, part, output, level_columns: level_columns.collect() })
        };
        chain.stages.iter().map(store).collect()
    }

    /// The chain, and the columns that come out of it.
    pub fn restore_chain(stages: Vec<Self>, input: &Arc<Schema>, own: OwnSteps<'_>) -> Loaded<(Chain, Arc<Schema>)> {
        let (mut chain, mut schema) = (Chain { width: input.columns().len(), stages: Vec::new() }, input.clone());
        for stage in stages {
            let stage = stage.restore(&schema, own)?;
            schema = stage.schema.clone();
            chain.stages.push(stage);
        }
        Ok((chain, schema))
    }

    fn restore(self, input: &Schema, own: OwnSteps<'_>) -> Loaded<FittedStage> {
        let taken: Vec<Column> = match &self.part {
            Some(part) => part.taken_columns(input)?,
            None => input.columns().to_vec(),
        };
        let (transform, made) = self.step.restore(&taken, own)?;
        let part = self.part.map(|part| part.restore(input.with_columns(taken), input, made)).transpose()?;
        let mut schema = self.output.restore(input);
        let width = part.as_ref().map_or(made, |part| part.sources.len());
        check_count("columns after a step", schema.columns().len(), width)?;
        for (position, Number(low), Number(high)) in self.level_columns {
            check_position("the column of a level", position, width)?;
            schema.level_columns.push(LevelColumn { position, low, high });
        }
        Ok(FittedStage { name: self.name, transform, made, part, schema: Arc::new(schema) })
    }
}

impl StoredPart {
    fn of(part: &Part) -> Self {
        let store = |source: &Source| match *source {
            Source::Kept(position) => StoredSource::Kept(position),
            Source::Made(position) => StoredSource::Made(position),
        };
        Self { takes: part.taken.clone(), sources: part.sources.iter().map(store).collect() }
    }

    fn taken_columns(&self, input: &Schema) -> Loaded<Vec<Column>> {
        let given = input.columns();
        let mut is_taken = vec![false; given.len()];
        for &position in &self.takes {
            check_position("a column that a step takes", position, given.len())?;
            require(!std::mem::replace(&mut is_taken[position], true), "a step must not take a column twice")?;
        }
        Ok(self.takes.iter().map(|&position| given[position].clone()).collect())
    }

    fn restore(self, schema: Schema, input: &Schema, made: usize) -> Loaded<Part> {
        let given = input.columns();
        let restore = |source| match source {
            StoredSource::Kept(at) => check_position("a kept column", at, given.len()).map(|()| Source::Kept(at)),
            StoredSource::Made(at) => check_position("a new column", at, made).map(|()| Source::Made(at)),
        };
        let sources = self.sources.into_iter().map(restore).collect::<Loaded<_>>()?;
        Ok(Part { taken: self.takes, schema: Arc::new(schema), sources })
    }
}
