//! Models as families, and checked calls to any family.

use super::{Family, Model, Poolable, Predictor};
use crate::data::{Inputs, Rows, Task};
use crate::description::Description;
use crate::error::{ModelError, Result, catch_panic};
use crate::metric::Predictions;

/// The most candidates in one selection.
pub(crate) const MOST_CANDIDATES: usize = 1_000_000;

impl<T: Task, M: Model<T>> Family<T> for Vec<M> {
    type Fitted = M::Fitted;

    fn size(&self) -> usize {
        self.len()
    }

    fn describe_member(&self, member: usize) -> Description {
        self[member].describe()
    }

    fn fit_members(&self, rows: &Rows<T>, members: &[usize]) -> Result<Vec<Result<M::Fitted>>> {
        Ok(members.iter().map(|&member| self[member].fit(rows)).collect())
    }

    fn shares_work(&self) -> bool {
        false
    }

    fn poolable_member(&self, member: usize) -> Option<Poolable<T>> {
        self[member].poolable()
    }
}

/// One model as a family.
pub(crate) struct Single<M>(pub M);

impl<T: Task, M: Model<T>> Family<T> for Single<M> {
    type Fitted = M::Fitted;

    fn size(&self) -> usize {
        1
    }

    fn describe_member(&self, _: usize) -> Description {
        self.0.describe()
    }

    fn fit_members(&self, rows: &Rows<T>, _: &[usize]) -> Result<Vec<Result<M::Fitted>>> {
        Ok(vec![self.0.fit(rows)])
    }

    fn shares_work(&self) -> bool {
        false
    }

    fn poolable_member(&self, _: usize) -> Option<Poolable<T>> {
        self.0.poolable()
    }
}

/// Fits one member alone.
pub(crate) fn fit_one<T: Task, F: Family<T>>(family: &F, rows: &Rows<T>, member: usize) -> Result<F::Fitted> {
    one_each("fitted members", family.fit_members(rows, &[member])?, 1)?.remove(0)
}

/// `results`, if there are as many as were asked for.
pub(crate) fn one_each<R>(what: &'static str, results: Vec<R>, expected: usize) -> Result<Vec<R>> {
    ModelError::check_count(what, results.len(), expected)?;
    Ok(results)
}

/// Whether all of `members` deal with categories and missing values themselves.
pub(crate) fn read_raw<T: Task>(family: &impl Family<T>, members: impl IntoIterator<Item = usize>) -> bool {
    members.into_iter().all(|member| family.describe_member(member).reads_raw_features)
}

/// `fit_members` for a wrapper that runs all members as one job. One that shares no work fails alone if it panics.
pub(crate) fn fit_guarded<T: Task, F: Family<T>>(
    family: &F,
    rows: &Rows<T>,
    members: &[usize],
) -> Result<Vec<Result<F::Fitted>>> {
    match family.shares_work() {
        true => one_each("fitted members", family.fit_members(rows, members)?, members.len()),
        false => Ok(members.iter().map(|&member| catch_panic(|| fit_one(family, rows, member))).collect()),
    }
}

/// `predict_members` for members that came from [`fit_guarded`].
pub(crate) fn predict_guarded<T: Task, F: Family<T>>(
    family: &F,
    fitted: &[&F::Fitted],
    inputs: &Inputs<'_>,
) -> Result<Vec<Result<Predictions<T>>>> {
    match family.shares_work() {
        true => one_each("sets of predictions", family.predict_members(fitted, inputs)?, fitted.len()),
        false => Ok(fitted.iter().map(|member| catch_panic(|| member.predict(inputs))).collect()),
    }
}
