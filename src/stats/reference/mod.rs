//! Summarising a model's training rows, without refitting it.

mod bins;
mod dependence;
mod importance;

use std::ops::RangeInclusive;

use super::effective_groups;
use crate::data::{Rows, Task};
use crate::error::Result;
use crate::model::{ColumnReference, ExpectedScore, Predictor, Reference};
use crate::numeric::parallel;
use bins::Binner;
use dependence::Dependence;

pub(crate) use importance::distance_between;

/// A fitted model, and the whole table that it was fitted on.
pub(crate) struct Trained<'a, T: Task> {
    pub model: &'a (dyn Predictor<T> + Sync),
    pub rows: &'a Rows<T>,
    /// Whether the model must stay on the calling thread.
    pub is_sequential: bool,
}

impl<T: Task> Trained<'_, T> {
    /// The summary, with the `score` and interval that `metric` gave on a number of `judged` rows.
    pub fn reference(&self, metric: String, score: Result<(f64, RangeInclusive<f64>)>, judged: usize) -> Reference {
        // A matrix of new rows has no weights, so rows are counted plainly on both sides.
        let (rows, sources) = (self.rows.with_weights(None), self.rows.schema().sources());
        let importances = importance::of(self, &Vec::from_iter(sources.iter().map(|(_, features)| features.clone())));
        let mut columns = summarise(&rows, Vec::from_iter(sources.iter().map(|(_, features)| features.start)));
        columns.iter_mut().zip(importances.into_iter().flatten()).for_each(|(own, value)| own.importance = Some(value));
        let expected = |(value, interval): (f64, RangeInclusive<f64>)| {
            let (low, high) = interval.into_inner();
            ExpectedScore { metric, value, low, high, rows: judged as u64 }
        };
        Reference {
            rows: rows.len() as u64,
            group_size: group_size(&rows),
            follows_time: rows.table().structure.binding_times().is_some(),
            has_weights: self.rows.has_weights(),
            columns,
            score: score.ok().map(expected).filter(ExpectedScore::is_valid),
        }
    }
}

/// The `features` at these positions, without their importance. `rows` must be a whole table, and have no weights.
pub(crate) fn summarise<T: Task>(rows: &Rows<T>, features: Vec<usize>) -> Vec<ColumnReference> {
    let (binner, dependence) = (Binner::of(rows), Dependence::of(rows, features.len()));
    parallel::map(features, |feature| {
        let values = rows.raw_x().column(feature).to_vec();
        let bins = binner.bins(feature, &values);
        let counts = bins.count(&values, rows.schema().columns()[feature].levels().len());
        let design_effect = dependence.design_effect(&values, &bins, &counts);
        ColumnReference { bins, counts, design_effect, importance: None }
    })
}

/// The size of the average row's group, if groups are unseen. `rows` must have no weights.
pub(crate) fn group_size<T: Task>(rows: &Rows<T>) -> Option<f64> {
    effective_groups(rows).map(|groups| (rows.len() as f64 / groups).max(1.0))
}
