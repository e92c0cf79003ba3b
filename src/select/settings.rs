//! Everything that a selector is told, and the plan and candidates that follow from it.

use std::sync::Arc;

use crate::data::{Rows, Task};
use crate::error::{Result, SelectError};
use crate::evaluate::{AnyMetric, Controls, Lineup, Plan, Recording};
use crate::model::AnyFamily;
use crate::search::{Halving, Racing};
use crate::split::{CrossValidator, Splitter, default_folds};

/// How poor candidates are dropped early.
#[derive(Debug, Clone, Copy)]
pub(super) enum Elimination {
    Racing(Racing),
    Halving(Halving),
}

#[derive(Clone)]
pub(super) struct Settings<'m, T: Task> {
    /// The first one ranks.
    pub metrics: Vec<AnyMetric<'m, T>>,
    pub families: Vec<AnyFamily<'m, T>>,
    pub baseline: AnyFamily<'m, T>,
    pub splitter: Option<Arc<dyn Splitter + Send + Sync + 'm>>,
    pub cross_validator: Option<Arc<dyn CrossValidator + Send + Sync + 'm>>,
    pub recording: Recording,
    pub seed: u64,
    pub elimination: Option<Elimination>,
    pub controls: Controls<'m>,
}

impl<'m, T: Task> Settings<'m, T> {
    /// `rows` must be a whole table.
    pub fn set_up(&self, rows: Rows<T>) -> Result<(Arc<Plan<'m, T>>, Lineup<'m, T>)> {
        let (lineup, structure) = (Lineup::of_families(&self.families)?, rows.structure());
        let scheme = self.cross_validator.as_ref();
        let folds = scheme.map_or_else(|| default_folds(&structure), |scheme| scheme.folds(&structure))?;
        folds.verify(&structure)?;
        if self.recording.models && folds.len() != 1 {
            return Err(SelectError::KeepNeedsOneFold { folds: folds.len() }.into());
        }
        let recording =
            Recording { losses: matches!(self.elimination, Some(Elimination::Racing(_))), ..self.recording };
        let plan =
            Plan::new(rows.with_seed(self.seed), folds, self.metrics.clone(), lineup.candidates.len(), recording)?;
        let lineup = if recording.models { lineup.apart() } else { lineup };
        Ok((Arc::new(plan.watching(self.controls.cancel.as_ref())), lineup))
    }

    /// Without what belongs to one run, so that they can be used on other rows.
    pub fn detached(&self) -> Self {
        Self { controls: self.controls.detached(), ..self.clone() }
    }
}
