use super::fitted::predict_together;
use super::training::fit_together;
use super::{FittedLogistic, Logistic};
use crate::data::{Classification, Inputs, RowSet, Rows};
use crate::description::Description;
use crate::error::Result;
use crate::metric::Predictions;
use crate::model::shortcut::{FoldJob, Plan, Shortcut, Trial, Wants};
use crate::model::{Family, Model};
use crate::split::Folds;

/// Logistic regressions that differ only in penalty, and so start from each other and share passes over the rows.
///
/// [`Logistic::penalties`] and [`Logistic::path`] make one.
#[derive(Debug, Clone, PartialEq)]
pub struct LogisticFamily(pub(super) Vec<Logistic>);

impl LogisticFamily {
    /// Sets [`Logistic::unscaled`] for every member.
    pub fn unscaled(self) -> Self {
        Self(self.0.into_iter().map(Logistic::unscaled).collect())
    }
}

fn pick(models: &[Logistic], members: &[usize]) -> Vec<Logistic> {
    members.iter().map(|&member| models[member]).collect()
}

impl Family<Classification> for LogisticFamily {
    type Fitted = FittedLogistic;

    fn size(&self) -> usize {
        self.0.len()
    }

    fn describe_member(&self, member: usize) -> Description {
        self.0[member].describe()
    }

    fn fit_members(&self, rows: &Rows<Classification>, members: &[usize]) -> Result<Vec<Result<FittedLogistic>>> {
        fit_together(&pick(&self.0, members), rows, &RowSet::all(rows.len()))
    }

    fn predict_members(
        &self,
        fitted: &[&FittedLogistic],
        inputs: &Inputs<'_>,
    ) -> Result<Vec<Result<Predictions<Classification>>>> {
        Ok(predict_together(fitted, inputs)?.into_iter().map(Ok).collect())
    }

    fn family_shortcut<'a>(
        &'a self,
        plan: &Plan<'a, Classification>,
    ) -> Option<Box<dyn Shortcut<Classification> + 'a>> {
        InPlace::prepare(&self.0, plan)
    }
}

/// Reads each fold's training rows where they lie. Folds share nothing else: another's solution has seen this one's rows.
pub(super) struct InPlace<'a> {
    models: &'a [Logistic],
    rows: &'a Rows<Classification>,
    folds: &'a Folds,
    wants: Wants,
}

impl<'a> InPlace<'a> {
    pub fn prepare(
        models: &'a [Logistic],
        plan: &Plan<'a, Classification>,
    ) -> Option<Box<dyn Shortcut<Classification> + 'a>> {
        plan.rows.x().ok()?;
        Some(Box::new(Self { models, rows: plan.rows, folds: plan.folds, wants: plan.wants }))
    }
}

impl Shortcut<Classification> for InPlace<'_> {
    fn fold(&self, job: &FoldJob<Classification>, members: &[usize]) -> Option<Vec<Result<Trial<Classification>>>> {
        // A short window is cheaper to copy than to pick out.
        if job.training.len() * self.rows.schema().columns().len() < self.rows.len() {
            return None;
        }
        let fitted = fit_together(&pick(self.models, members), self.rows, &self.folds.fold(job.fold).training).ok()?;
        job.trials(&fitted, self.wants, predict_together).ok()
    }
}
