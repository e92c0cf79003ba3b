//! Everything that a selector is told, and the plan and candidates that follow from it.

use std::sync::Arc;

#[cfg(feature = "models")]
use super::auto;
use crate::data::{Rows, Structure, Task};
use crate::error::{Result, SelectError};
use crate::evaluate::{AnyMetric, Controls, Lineup, Plan, Recording};
use crate::model::AnyFamily;
use crate::search::{Halving, Racing};
use crate::split::{CrossValidator, Folds, Splitter, default_folds};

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
    pub blends: bool,
    /// If set, a portfolio joins the `families`.
    #[cfg(feature = "models")]
    pub auto_effort: Option<f64>,
    pub controls: Controls<'m>,
}

impl<'m, T: Task> Settings<'m, T> {
    /// `rows` must be a whole table.
    pub fn set_up(&self, rows: Rows<T>) -> Result<(Arc<Plan<'m, T>>, Lineup<'m, T>)> {
        let (lineup, folds) = self.lineup_and_folds(&rows)?;
        if self.recording.models && folds.len() != 1 {
            return Err(SelectError::KeepNeedsOneFold { folds: folds.len() }.into());
        }
        let recording =
            Recording { losses: matches!(self.elimination, Some(Elimination::Racing(_))), ..self.recording };
        let plan = Plan::new(rows.with_seed(self.seed), folds, self.metrics.clone(), lineup.len(), recording)?;
        Ok((Arc::new(plan.watching(self.controls.cancel.as_ref())), lineup))
    }

    fn lineup_and_folds(&self, rows: &Rows<T>) -> Result<(Lineup<'m, T>, Folds)> {
        let folds_or = |default: &dyn Fn(&Structure) -> Result<Folds>| {
            let (structure, scheme) = (rows.structure(), self.cross_validator.as_ref());
            let folds = scheme.map_or_else(|| default(&structure), |scheme| scheme.folds(&structure))?;
            folds.verify(&structure).map(|()| folds)
        };
        #[cfg(feature = "models")]
        if let Some(effort) = self.auto_effort {
            let folds = folds_or(&|rows| auto::folds(rows, &self.metrics))?;
            let portfolio = auto::portfolio(rows, &folds, &*self.metrics[0], effort)?;
            return Ok((
                Lineup::of_families(&[&self.families[..], &portfolio].concat(), self.recording.models)?,
                folds,
            ));
        }
        Ok((Lineup::of_families(&self.families, self.recording.models)?, folds_or(&default_folds)?))
    }

    pub fn time_gap(&self) -> u64 {
        self.cross_validator.as_ref().map_or(0, |scheme| scheme.time_gap())
    }

    /// The number of candidates that the user listed. They come first.
    pub fn listed_by_user(&self) -> usize {
        self.families.iter().map(|family| family.size()).fold(0, usize::saturating_add)
    }

    /// Without what belongs to one run, so that they can be used on other rows.
    pub fn detached(&self) -> Self {
        Self { controls: self.controls.detached(), ..self.clone() }
    }
}
