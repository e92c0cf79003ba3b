//! What is stored of a candidate on each batch, and how it adds up to scores.

use std::borrow::Cow;

use super::Plan;
use super::margin::score_with_margins;
use crate::data::Task;
use crate::error::{MetricError, Result, catch_panic};
use crate::metric::{Metric, Outcomes, Pooling, Predictions, Tally, pool};

/// One metric on one side of one batch.
#[derive(Debug, Clone)]
pub(crate) enum Measure {
    Tally(Tally),
    Score(f64),
}

/// One candidate's results on one batch.
#[derive(Debug, Clone)]
pub(crate) struct BatchScores<T: Task> {
    /// One for each metric.
    pub(super) validation: Vec<Result<Measure>>,
    /// One for each metric, or none if training scores are off.
    pub(super) training: Vec<Result<Measure>>,
    /// The validation rows' predictions, if the plan keeps them.
    pub(super) predictions: Option<Predictions<T>>,
    /// Otherwise the ranking metric's tallies of blocks of validation rows, if they were predicted. Without tallies, a
    /// block's one number is its score. The blocks are consecutive, unless the plan deals them.
    pub(super) blocks: Vec<Tally>,
    /// The losses that racing pairs, if the plan keeps them and the ranking metric has them.
    pub(super) losses: Vec<f64>,
}

/// One candidate's results on the batches that it has, in their order.
#[derive(Debug, Clone)]
pub(crate) struct Scores<T: Task> {
    numbers: Vec<usize>,
    pub(super) batches: Vec<BatchScores<T>>,
}

impl<T: Task> Scores<T> {
    pub fn new() -> Self {
        Self { numbers: Vec::new(), batches: Vec::new() }
    }

    pub(super) fn insert(&mut self, batch: usize, scores: BatchScores<T>) {
        let place = self.numbers.partition_point(|&earlier| earlier < batch);
        self.numbers.insert(place, batch);
        self.batches.insert(place, scores);
    }

    /// The batches that it has.
    pub fn numbers(&self) -> &[usize] {
        &self.numbers
    }

    pub fn has(&self, batch: usize) -> bool {
        self.numbers.binary_search(&batch).is_ok()
    }

    fn get(&self, batch: usize) -> &BatchScores<T> {
        &self.batches[self.numbers.binary_search(&batch).expect("it has the batch")]
    }

    /// Its results on `batches`, which it must have.
    pub(super) fn only(&self, batches: &[usize]) -> Self {
        Self { numbers: batches.to_vec(), batches: batches.iter().map(|&batch| self.get(batch).clone()).collect() }
    }

    /// The ranking metric as a loss on `batches`, which it must have and which are not all. It is infinite if undefined.
    pub fn loss_on(&self, batches: &[usize], plan: &Plan<'_, T>) -> f64 {
        let score = combine(plan, 0, batches.iter().map(|&batch| &self.get(batch).validation[0]));
        score.map_or(f64::INFINITY, |score| plan.metric().direction().as_loss(score))
    }

    pub fn is_complete(&self, plan: &Plan<'_, T>) -> bool {
        self.numbers.len() == plan.batches()
    }

    /// The predictions of the rows of [`Plan::validated`], if they are kept.
    pub fn predictions(&self) -> Option<Cow<'_, Predictions<T>>> {
        let each: Vec<&Predictions<T>> =
            self.batches.iter().map(|one| one.predictions.as_ref()).collect::<Option<_>>()?;
        Some(match each[..] {
            [only] => Cow::Borrowed(only),
            _ => Cow::Owned(Predictions::concatenate(each.iter().copied())),
        })
    }

    /// The same, with the scores of different folds on one scale: probabilities, or else ranks within each fold.
    pub(super) fn comparable_predictions(&self) -> Option<Cow<'_, Predictions<T>>> {
        let all = self.predictions()?;
        if all.are_probabilities {
            return Some(all);
        }
        // Probabilities of one fold do not compare with ranks of another.
        let ranked = |one: &Predictions<T>| Predictions { are_probabilities: false, ..one.clone() }.comparable();
        let each = Vec::from_iter(self.batches.iter().filter_map(|one| one.predictions.as_ref()).map(ranked));
        Some(Cow::Owned(Predictions::concatenate(each.iter())))
    }

    /// The score on the batches that it has, of which there must be one.
    pub fn validation(&self, plan: &Plan<'_, T>, position: usize) -> Result<f64> {
        if !plan.takes_rows(position) || !self.is_complete(plan) {
            return combine(plan, position, self.batches.iter().map(|one| &one.validation[position]));
        }
        let predictions = if plan.pools_scores[position] { self.comparable_predictions() } else { self.predictions() };
        let predictions = predictions.expect("a metric that takes rows keeps them");
        let metric = &*plan.metrics()[position];
        match position {
            0 => score_with_margins(plan.validated(), metric, &predictions),
            _ => checked_score(metric, &Outcomes::of_rows(plan.validated(), &predictions)),
        }
    }

    pub fn training(&self, plan: &Plan<'_, T>, metric: usize) -> Option<Result<f64>> {
        plan.wants.training.then(|| combine(plan, metric, self.batches.iter().map(|one| &one.training[metric])))
    }

    /// How much more it loses than `other`, which must have all its batches: on each cluster of rows, or else on each
    /// batch where both have a score.
    pub fn excess_losses(&self, other: &Self, plan: &Plan<'_, T>) -> Vec<f64> {
        let pairs = self.batches.iter().zip(self.numbers.iter().map(|&batch| other.get(batch)));
        if pairs.clone().all(|(own, other)| !own.losses.is_empty() && own.losses.len() == other.losses.len()) {
            return pairs.flat_map(|(own, other)| own.losses.iter().zip(&other.losses).map(|(a, b)| a - b)).collect();
        }
        let loss = |measure| Some(plan.metric().direction().as_loss(combine(plan, 0, std::iter::once(measure)).ok()?));
        pairs.filter_map(|(own, other)| Some(loss(&own.validation[0])? - loss(&other.validation[0])?)).collect()
    }
}

/// Scores `outcomes`, turning NaN and panics into errors.
pub(crate) fn checked_score<T: Task>(metric: &dyn Metric<T>, outcomes: &Outcomes<'_, T>) -> Result<f64> {
    not_nan(metric, catch_panic(|| metric.score(outcomes))?)
}

fn not_nan<T: Task>(metric: &dyn Metric<T>, score: f64) -> Result<f64> {
    if score.is_nan() {
        return Err(MetricError::Undefined { metric: metric.name(), reason: "it came out as NaN".to_owned() }.into());
    }
    Ok(score)
}

/// One score from one metric's measures: their tallies pooled, or their scores averaged.
pub(super) fn combine<'a, T: Task>(
    plan: &Plan<'_, T>,
    metric: usize,
    measures: impl Iterator<Item = &'a Result<Measure>>,
) -> Result<f64> {
    let metric = &*plan.metrics()[metric];
    let (mut tallies, mut scores) = (Vec::new(), Vec::new());
    for measure in measures {
        match measure.as_ref().map_err(Clone::clone)? {
            Measure::Tally(tally) => tallies.push(tally),
            Measure::Score(score) => scores.push(*score),
        }
    }
    let combined = match metric.pooling() {
        Pooling::Tallies(sums) => catch_panic(|| {
            sums.finish(&pool(sums, tallies.into_iter()).expect("a plan has folds"), plan.rows().schema().classes())
        })?,
        Pooling::Rows | Pooling::MeanOfFolds => {
            // In sorted order, the same scores have the same sum whichever folds they came from.
            scores.sort_unstable_by(f64::total_cmp);
            scores.iter().sum::<f64>() / scores.len() as f64
        }
    };
    not_nan(metric, combined)
}
