use send_wrapper::SendWrapper;

use crate::data::{Inputs, Rows, Task};
use crate::description::Description;
use crate::error::Result;
use crate::metric::Predictions;
use crate::model::{Family, Part, Predictor, Proposer};

/// A family or fitted model that is stored as if it could cross threads.
///
/// It never does: the `Local` marker keeps its owners on one thread, and their selector runs sequentially.
pub(crate) struct ThreadBound<M>(SendWrapper<M>);

impl<M> ThreadBound<M> {
    pub fn new(model: M) -> Self {
        Self(SendWrapper::new(model))
    }
}

impl<T: Task, F: Family<T>> Family<T> for ThreadBound<F> {
    type Fitted = ThreadBound<F::Fitted>;

    fn size(&self) -> usize {
        self.0.size()
    }

    fn describe_member(&self, member: usize) -> Description {
        self.0.describe_member(member)
    }

    fn fit_members(&self, rows: &Rows<T>, members: &[usize]) -> Result<Vec<Result<Self::Fitted>>> {
        Ok(self.0.fit_members(rows, members)?.into_iter().map(|fitted| fitted.map(ThreadBound::new)).collect())
    }

    fn predict_members(&self, fitted: &[&Self::Fitted], inputs: &Inputs<'_>) -> Result<Vec<Result<Predictions<T>>>> {
        self.0.predict_members(&fitted.iter().map(|member| &*member.0).collect::<Vec<_>>(), inputs)
    }

    fn proposer(&self) -> Option<Box<dyn Proposer>> {
        self.0.proposer()
    }

    fn shares_work(&self) -> bool {
        self.0.shares_work()
    }
}

impl<T: Task, P: Predictor<T>> Predictor<T> for ThreadBound<P> {
    fn predict(&self, inputs: &Inputs<'_>) -> Result<Predictions<T>> {
        self.0.predict(inputs)
    }

    fn part(&self) -> Option<Part<'_, T>> {
        Some(Part::of(&*self.0))
    }
}
