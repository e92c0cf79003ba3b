use std::cmp::Ordering;
use std::sync::Arc;

use crate::data::{Rows, Task};
use crate::description::Description;
use crate::error::Result;
use crate::model::{AnyFamily, AnyPredictor};
use crate::models::FittedPipeline;
use crate::preprocess::Chain;

/// One member of one of a selector's families.
pub(crate) struct Candidate<'m, T: Task> {
    /// Its position among all the candidates, as listed.
    pub position: usize,
    pub family: AnyFamily<'m, T>,
    pub member: usize,
    /// Neighbours in the list that have the same model name share this number. Their complexities compare.
    pub kin: usize,
    pub description: Description,
    pub origin: Origin,
}

/// How a candidate came to be tried.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    Listed,
    /// In the first batch of a Bayesian search, before it knew any score.
    Blind,
    /// In a later batch, for the scores of earlier ones.
    Steered,
}

impl<'m, T: Task> Candidate<'m, T> {
    /// The first member of `family`, listed alone.
    pub fn only(family: AnyFamily<'m, T>) -> Result<Self> {
        Ok(Self { position: 0, member: 0, kin: 0, description: family.describe(0)?, family, origin: Origin::Listed })
    }

    /// Of two with equal scores, the simpler of a kind comes first, then the one listed first.
    pub fn break_tie(&self, other: &Self) -> Ordering {
        (self.kin.cmp(&other.kin))
            .then_with(|| self.description.complexity.order(&other.description.complexity))
            .then(self.position.cmp(&other.position))
    }

    /// Fits it alone, behind the default steps if it needs them.
    pub fn fit(&self, rows: &Rows<T>) -> Result<AnyPredictor<'m, T>> {
        self.description.check_weights(rows)?;
        rows.check_total_weight()?;
        let (steps, rows) = Chain::fit(&[], rows, || self.description.reads_raw_features)?;
        Ok(behind(steps, self.family.fit_one(&rows, self.member)?))
    }
}

/// `model`, which was fitted on what comes out of `steps`, as a model of what goes in.
pub(super) fn behind<'m, T: Task>(steps: Arc<Chain>, model: AnyPredictor<'m, T>) -> AnyPredictor<'m, T> {
    if steps.is_empty() { model } else { Arc::new(FittedPipeline { chain: steps, model }) }
}
