//! Families of mixed types behind one pointer. Every call into a user's model is guarded here.

use std::sync::Arc;

use super::{AnyPredictor, Family, Fits, Poolable, Proposer, fit_one, fits_of, one_each};
use crate::data::{Rows, Task};
use crate::description::Description;
use crate::error::{Result, catch_panic};

pub(crate) type AnyFamily<'m, T> = Arc<dyn ErasedFamily<'m, T> + 'm>;

pub(crate) trait ErasedFamily<'m, T: Task>: Send + Sync {
    fn size(&self) -> usize;
    fn shares_work(&self) -> bool;
    fn proposer(&self) -> Option<Box<dyn Proposer>>;
    fn describe(&self, member: usize) -> Result<Description>;
    /// `None` also if the model cannot be built, which its fit then reports.
    fn poolable(&self, member: usize) -> Option<Poolable<T>>;
    fn fit_one(&self, rows: &Rows<T>, member: usize) -> Result<AnyPredictor<'m, T>>;
    fn fit(&self, rows: &Rows<T>, members: &[usize]) -> Result<Box<dyn Fits<T> + '_>>;
}

/// This is all of the engine that a user's crate compiles for each type of candidate, so it stays thin.
pub(crate) struct Erased<F>(pub F);

impl<'m, T: Task, F> ErasedFamily<'m, T> for Erased<F>
where
    F: Family<T, Fitted: Send + Sync + 'm> + Send + Sync,
{
    fn size(&self) -> usize {
        self.0.size()
    }

    fn shares_work(&self) -> bool {
        self.0.shares_work()
    }

    fn proposer(&self) -> Option<Box<dyn Proposer>> {
        self.0.proposer()
    }

    fn describe(&self, member: usize) -> Result<Description> {
        catch_panic(|| Ok(self.0.describe_member(member)))
    }

    fn poolable(&self, member: usize) -> Option<Poolable<T>> {
        catch_panic(|| Ok(self.0.poolable_member(member))).ok()?
    }

    fn fit_one(&self, rows: &Rows<T>, member: usize) -> Result<AnyPredictor<'m, T>> {
        Ok(Arc::new(catch_panic(|| fit_one(&self.0, rows, member))?))
    }

    fn fit(&self, rows: &Rows<T>, members: &[usize]) -> Result<Box<dyn Fits<T> + '_>> {
        let fitted = one_each("fitted members", catch_panic(|| self.0.fit_members(rows, members))?, members.len())?;
        Ok(fits_of(fitted, |usable, inputs| {
            one_each("sets of predictions", catch_panic(|| self.0.predict_members(usable, inputs))?, usable.len())
        }))
    }
}
