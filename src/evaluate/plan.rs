use std::ops::Range;
use std::sync::Arc;

use super::fold_overlap::FoldOverlap;
use crate::data::{CancelToken, Rows, Task, Units};
use crate::error::{MetricError, Result, SelectError};
use crate::metric::{Metric, Needs, Pooling, objective_of};
use crate::model::{FoldContext, Setup, Wants};
use crate::numeric::once::Once;
use crate::split::Folds;
use crate::stats::Blocks;

/// Validation predictions are kept, unasked, up to this many rows and this many numbers over all candidates.
const MOST_KEPT_ROWS: usize = 20_000;
const MOST_KEPT_NUMBERS: usize = 4_000_000;

/// Leave-one-out folds are scored in runs of this many.
const RUN: usize = 2048;

/// The most independent blocks that rows are tallied in, and the most where each must have a score of its own.
const TALLIED_BLOCKS: usize = 64;
const SCORED_BLOCKS: usize = 10;

pub(crate) type AnyMetric<'m, T> = Arc<dyn Metric<T> + Send + Sync + 'm>;

/// What to record, besides validation scores.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Recording {
    pub training_scores: bool,
    pub all_predictions: bool,
    /// The models as they were fitted on the only fold.
    pub models: bool,
    /// The losses that racing pairs.
    pub losses: bool,
}

/// The rows, folds and metrics that every candidate of one run faces.
///
/// Results come in *batches*: one per fold, or under leave-one-out one per run of folds.
#[derive(Clone)]
pub(crate) struct Plan<'m, T: Task> {
    /// The development rows, with the selector's seed.
    rows: Rows<T>,
    /// The same as the folds' fits get them: with the run's cancel token and effort, which a refit must not see.
    for_folds: Rows<T>,
    folds: Folds,
    /// The first one ranks.
    metrics: Vec<AnyMetric<'m, T>>,
    /// For each metric, whether it judges the folds' scores together though it would rather average them.
    pub(super) pools_scores: Vec<bool>,
    pub(super) wants: Wants,
    pub(super) keeps_predictions: bool,
    pub(super) keeps_models: bool,
    pub(super) keeps_losses: bool,
    /// Whether each fold is measured in independent blocks, since neither predictions nor whole folds can show its noise.
    pub(super) deals_blocks: bool,
    validated: Once<Rows<T>>,
}

impl<'m, T: Task> Plan<'m, T> {
    /// `rows` must be a whole table, and `folds` verified against it.
    pub fn new(
        rows: Rows<T>,
        folds: Folds,
        metrics: Vec<AnyMetric<'m, T>>,
        candidates: usize,
        recording: Recording,
    ) -> Result<Self> {
        let structure = rows.structure();
        for metric in &metrics {
            metric.check_folds(&structure, &folds)?;
            if folds.is_leave_one_out() && matches!(metric.pooling(), Pooling::MeanOfFolds) {
                return Err(MetricError::SingleRowFolds { metric: metric.name() }.into());
            }
        }
        let scores = recording.all_predictions || metrics.iter().any(|metric| metric.needs() > Needs::Predictions);
        let numbers = || {
            let validated = if folds.is_leave_one_out() {
                rows.len()
            } else {
                folds.iter().map(|fold| fold.validation.len()).sum()
            };
            let per_row = 1 + if scores { rows.schema().classes().len() } else { 0 };
            validated.saturating_mul(candidates).saturating_mul(per_row)
        };
        let pools_scores = Vec::from_iter(metrics.iter().map(|metric| metric.pools_scores(&structure, &folds)));
        // Stored blocks cut the rows in one way only.
        let keeps_predictions = recording.all_predictions
            || (0..metrics.len()).any(|metric| takes_rows(&metrics, &pools_scores, metric))
            || Units::ways(&structure).len() > 1
            || rows.len() <= MOST_KEPT_ROWS && numbers() <= MOST_KEPT_NUMBERS;
        let sums_will_do = metrics.iter().all(|metric| metric.pooling().takes_squared_errors());
        let wants = Wants {
            validation_predictions: keeps_predictions || !sums_will_do,
            training_predictions: !sums_will_do,
            scores,
            training: recording.training_scores,
        };
        let plan = Self {
            for_folds: rows.clone(),
            rows,
            folds,
            metrics,
            pools_scores,
            wants,
            keeps_predictions,
            keeps_models: recording.models,
            keeps_losses: recording.losses,
            deals_blocks: false,
            validated: Once::default(),
        };
        // A race may be decided on one fold.
        let deals_blocks = recording.losses || !keeps_predictions && !plan.folds_are_units();
        Ok(plan.dealing_blocks(deals_blocks))
    }

    /// Whether whole folds can stand in for rows, as they do if there are several that share no validation row.
    fn folds_are_units(&self) -> bool {
        self.overlap().disjoint_run > 1
    }

    fn dealing_blocks(mut self, deals_blocks: bool) -> Self {
        self.deals_blocks = deals_blocks && !self.keeps_predictions;
        self.wants.validation_predictions |= self.deals_blocks;
        self
    }

    /// Shows `token` to each fold's fits.
    pub fn watching(self, token: Option<&CancelToken>) -> Self {
        let token = token.or(self.rows.cancel_token()).cloned();
        Self { for_folds: self.for_folds.with_cancel(token), ..self }
    }

    /// The same plan on other folds.
    pub fn on_folds(&self, folds: Folds) -> Self {
        Self { folds, validated: Once::default(), ..self.clone() }
    }

    /// A plan for a share of the effort on `folds`, which validate the same rows. It scores by the ranking metric alone.
    pub fn reduced(&self, folds: Folds, effort: f64) -> Self {
        let plan = Self {
            for_folds: self.for_folds.clone().with_effort(effort),
            metrics: self.metrics[..1].to_vec(),
            wants: Wants { training: false, ..self.wants },
            keeps_predictions: self.takes_rows(0),
            keeps_models: false,
            ..self.on_folds(folds)
        };
        plan.dealing_blocks(!self.folds_are_units())
    }

    /// A plan for a yardstick that is scored after the run, and whose results pair with the run's.
    pub fn for_yardstick(&self) -> Self {
        let wants = Wants { training: false, ..self.wants };
        Self { for_folds: self.rows.clone(), wants, keeps_models: false, keeps_losses: false, ..self.clone() }
    }

    pub fn rows(&self) -> &Rows<T> {
        &self.rows
    }

    pub fn folds(&self) -> &Folds {
        &self.folds
    }

    pub fn metrics(&self) -> &[AnyMetric<'m, T>] {
        &self.metrics
    }

    /// The metric that ranks.
    pub fn metric(&self) -> &(dyn Metric<T> + Send + Sync + 'm) {
        &*self.metrics[0]
    }

    /// The metric whose noise counts. That of a score under a bound would be its jumps across the bound.
    pub fn objective(&self) -> &(dyn Metric<T> + Sync) {
        objective_of(self.metric())
    }

    /// Whether the metric at this position is computed from the predictions of all validation rows.
    pub(super) fn takes_rows(&self, metric: usize) -> bool {
        takes_rows(&self.metrics, &self.pools_scores, metric)
    }

    /// Whether `score`, by the ranking metric, is not infinitely bad and misses no bound.
    pub fn can_win(&self, score: f64) -> bool {
        let (loss, direction) = (self.metric().direction().as_loss(score), self.metric().direction());
        let worst = self.metric().bound().map(|_| direction.as_loss(direction.worst_of(self.objective().range())));
        loss < f64::INFINITY && worst.is_none_or(|worst| loss <= worst)
    }

    pub fn has_training_scores(&self) -> bool {
        self.wants.training
    }

    /// Whether kept predictions hold all that a model gives, which for classes includes the scores.
    pub fn has_all_outputs(&self) -> bool {
        self.wants.scores || self.rows.schema().classes().is_empty()
    }

    /// Whether the winner stays as it was fitted on the only fold's training rows.
    pub fn keeps_models(&self) -> bool {
        self.keeps_models
    }

    /// The rows that a winner is fitted on.
    pub fn final_rows(&self) -> Rows<T> {
        if self.keeps_models { FoldContext::new(&self.rows, &self.folds, 0).training } else { self.rows.clone() }
    }

    /// The position of the metric that has the name of `metric`.
    pub fn metric_position(&self, metric: &dyn Metric<T>) -> Result<usize> {
        let name = metric.name();
        let position = self.metrics.iter().position(|known| known.name() == name);
        Ok(position.ok_or(SelectError::MetricNotScored { metric: name })?)
    }

    pub fn batches(&self) -> usize {
        if self.folds.is_leave_one_out() { self.folds.len().div_ceil(RUN) } else { self.folds.len() }
    }

    /// The folds in a batch.
    pub fn folds_of(&self, batch: usize) -> Range<usize> {
        if self.folds.is_leave_one_out() {
            batch * RUN..self.folds.len().min((batch + 1) * RUN)
        } else {
            batch..batch + 1
        }
    }

    pub(super) fn setup(&self) -> Setup<'_, T> {
        Setup { rows: &self.for_folds, folds: &self.folds, wants: self.wants }
    }

    pub(super) fn fold(&self, number: usize) -> FoldContext<T> {
        FoldContext::new(&self.for_folds, &self.folds, number)
    }

    pub(super) fn overlap(&self) -> FoldOverlap {
        FoldOverlap::of(&self.folds, self.rows.len())
    }

    /// No more than `most` blocks of `rows` that `metric` can measure, which are independent in one of the rows' ways.
    pub(super) fn blocks_of(&self, metric: &dyn Metric<T>, rows: &Rows<T>, way: usize, most: usize) -> Result<Blocks> {
        let (structure, has_tallies) = (rows.structure(), matches!(metric.pooling(), Pooling::Tallies(_)));
        let most = most.min(if has_tallies { TALLIED_BLOCKS } else { SCORED_BLOCKS });
        Blocks::new(rows, Units::ways(&structure)[way], most, self.rows.seed(), !has_tallies)
    }

    /// Every fold's validation rows, one fold after another.
    pub fn validated(&self) -> &Rows<T> {
        self.validated.get_or_make(|| match self.folds.is_leave_one_out() {
            true => self.rows.clone(),
            false => self.rows.subset(&self.folds.iter().flat_map(|fold| fold.validation.to_vec()).collect()),
        })
    }
}

fn takes_rows<T: Task>(metrics: &[AnyMetric<'_, T>], pools_scores: &[bool], position: usize) -> bool {
    let metric = &metrics[position];
    matches!(metric.pooling(), Pooling::Rows) || pools_scores[position] || position == 0 && metric.bound().is_some()
}
