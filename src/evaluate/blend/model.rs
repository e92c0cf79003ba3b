use std::sync::Arc;

use crate::data::{Rows, Task};
use crate::description::Description;
use crate::error::Result;
use crate::evaluate::Candidate;
use crate::model::{AnyPredictor, Model};
use crate::models::wrappers::{BlendWeights, FittedBlend};
use crate::numeric::parallel;

/// Candidates with their weights set, as a model to refit.
#[derive(Clone)]
pub(crate) struct Blend<'m, T: Task> {
    pub(super) members: Vec<(f64, Arc<Candidate<'m, T>>)>,
    pub(super) is_sequential: bool,
}

impl<'m, T: Task> Blend<'m, T> {
    /// With each member as `fit` gives it.
    pub fn fit_by(
        &self,
        fit: impl Fn(&Candidate<'m, T>) -> Result<AnyPredictor<'m, T>> + Sync,
    ) -> Result<AnyPredictor<'m, T>> {
        let members = parallel::map_if(!self.is_sequential, &self.members, |(_, member)| fit(member));
        let weights = BlendWeights(self.members.iter().map(|(weight, _)| *weight).collect());
        Ok(Arc::new(FittedBlend { weights, members: members.into_iter().collect::<Result<_>>()? }))
    }
}

impl<'m, T: Task> Model<T> for Blend<'m, T> {
    type Fitted = AnyPredictor<'m, T>;

    fn describe(&self) -> Description {
        Description::of_blend(&Vec::from_iter(self.members.iter().map(|(weight, one)| (*weight, &one.description))))
    }

    fn fit(&self, rows: &Rows<T>) -> Result<Self::Fitted> {
        self.fit_by(|member| member.fit(rows))
    }
}
