//! Families of mixed types behind one pointer. Every call into a user's model is guarded here.
//!
//! This is also where data read from a file gets its default preprocessing.

use std::sync::Arc;

use super::family::{one_each, read_raw};
use super::shortcut::{Plan, Shortcut};
use super::{Family, Predictor, fit_one};
use crate::data::{Inputs, Rows, Task};
use crate::description::Description;
use crate::error::{Result, catch_panic};
use crate::metric::Predictions;
use crate::models::FittedPipeline;
use crate::preprocess::{Chain, needs_default_steps};

pub(crate) type AnyPredictor<'m, T> = Arc<dyn Predictor<T> + Send + Sync + 'm>;
pub(crate) type AnyFamily<'m, T> = Arc<dyn ErasedFamily<'m, T> + 'm>;

pub(crate) trait ErasedFamily<'m, T: Task>: Send + Sync {
    fn member_count(&self) -> usize;
    fn description(&self, member: usize) -> Description;
    fn fits_together(&self) -> bool;
    fn prepare<'a>(&'a self, plan: &Plan<'a, T>) -> Option<Box<dyn Shortcut<T> + 'a>>;

    /// Fits one member.
    fn fit_member(&self, rows: &Rows<T>, member: usize) -> Result<AnyPredictor<'m, T>>;

    /// Fits `members` together. For each, returns its predictions of each of `inputs`, not yet checked.
    fn fit_and_predict(
        &self,
        rows: &Rows<T>,
        members: &[usize],
        inputs: &[Inputs<'_>],
    ) -> Vec<Result<Vec<Predictions<T>>>>;

    /// Refuses a member that would ignore the weights of `rows` without saying so.
    fn check_weights(&self, description: &Description, rows: &Rows<T>) -> Result<()> {
        description.check_weights(rows)
    }
}

impl<'m, T: Task, F> ErasedFamily<'m, T> for F
where
    F: Family<T> + Send + Sync,
    F::Fitted: Send + Sync + 'm,
{
    fn member_count(&self) -> usize {
        self.size()
    }

    fn description(&self, member: usize) -> Description {
        self.describe_member(member)
    }

    fn fits_together(&self) -> bool {
        self.shares_work()
    }

    fn prepare<'a>(&'a self, plan: &Plan<'a, T>) -> Option<Box<dyn Shortcut<T> + 'a>> {
        if needs_default_steps(plan.rows.schema()) { None } else { self.family_shortcut(plan) }
    }

    fn fit_member(&self, rows: &Rows<T>, member: usize) -> Result<AnyPredictor<'m, T>> {
        rows.check_total_weight()?;
        catch_panic(|| -> Result<AnyPredictor<'m, T>> {
            let (chain, rows) = Chain::fit(&[], rows, || read_raw(self, [member]))?;
            let model = fit_one(self, &rows, member)?;
            Ok(if chain.is_empty() { Arc::new(model) } else { Arc::new(FittedPipeline { chain, model }) })
        })
    }

    fn fit_and_predict(
        &self,
        rows: &Rows<T>,
        members: &[usize],
        inputs: &[Inputs<'_>],
    ) -> Vec<Result<Vec<Predictions<T>>>> {
        let attempt = catch_panic(|| {
            rows.check_total_weight()?;
            let (chain, rows) = Chain::fit(&[], rows, || read_raw(self, members.iter().copied()))?;
            let fitted = one_each("fitted members", self.fit_members(&rows, members)?, members.len())?;
            let usable: Vec<&F::Fitted> = fitted.iter().flatten().collect();
            let mut predicted = Vec::with_capacity(inputs.len());
            for inputs in inputs.iter().filter(|_| !usable.is_empty()) {
                let predictions = chain.apply(inputs, |inputs| self.predict_members(&usable, inputs))?;
                predicted.push(one_each("sets of predictions", predictions, usable.len())?.into_iter());
            }
            let predictions_of = |member: &Result<F::Fitted>| {
                member.as_ref().map_err(Clone::clone)?;
                // Every set is advanced, even past an error, so that the next member stays in step.
                let own: Vec<_> = predicted.iter_mut().filter_map(Iterator::next).collect();
                own.into_iter().collect()
            };
            Ok(fitted.iter().map(predictions_of).collect())
        });
        attempt.unwrap_or_else(|cause| vec![Err(cause); members.len()])
    }
}

/// Predicts, and checks the predictions.
pub(crate) fn predict_checked<T: Task>(model: &dyn Predictor<T>, inputs: &Inputs<'_>) -> Result<Predictions<T>> {
    let predictions = catch_panic(|| model.predict(inputs))?;
    predictions.check(inputs.len(), inputs.schema().classes().len(), &|row| inputs.id(row))?;
    Ok(predictions)
}
