use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::uncertainty::folds_are_units;
use crate::data::{RowSet, Rows, Task};
use crate::error::{MetricError, Result, SelectError};
use crate::metric::{Metric, Needs, Pooling, SquaredError};
use crate::model::shortcut::{FoldJob, Plan, TrainingSample, Wants};
use crate::numeric::random::{Random, derive_seed};
use crate::split::{Fold, Folds};

/// Validation predictions are kept, unasked, up to this many rows and this many numbers over all candidates.
const MOST_KEPT_ROWS: usize = 20_000;
const MOST_KEPT_NUMBERS: usize = 4_000_000;

/// Leave-one-out folds are scored in runs of this many.
const RUN: usize = 2048;

/// Over all folds, at least this many training rows are scored, if there are that many.
const LEAST_TRAINING_SAMPLE: usize = 2500;

pub(crate) type AnyMetric<'m, T> = Arc<dyn Metric<T> + Send + Sync + 'm>;

/// What to record, besides validation scores.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Recording {
    pub training_scores: bool,
    pub all_predictions: bool,
}

/// The rows, folds and metrics that every candidate of one selection faces.
///
/// Results come in *batches*: one per fold, or under leave-one-out one per run of folds.
pub(crate) struct Study<'m, T: Task> {
    /// The development rows, with the selector's seed.
    pub rows: Rows<T>,
    pub folds: Folds,
    /// The first one ranks.
    pub metrics: Vec<AnyMetric<'m, T>>,
    pub wants: Wants,
    /// Whether each validation row's prediction is kept.
    pub keeps_predictions: bool,
    /// Whether the losses that racing pairs are kept.
    pub keeps_losses: bool,
    /// Whether each fold is measured in independent blocks, since neither predictions nor whole folds can show its noise.
    pub deals_blocks: bool,
    /// The luck of choosing among all the candidates, as estimated before racing or halving first dropped one.
    pub luck_of_field: OnceLock<Option<f64>>,
    validated: OnceLock<(RowSet, Rows<T>)>,
}

impl<'m, T: Task> Study<'m, T> {
    /// `folds` must have been verified against `rows`.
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
        let keeps_predictions = recording.all_predictions
            || metrics.iter().any(|metric| matches!(metric.pooling(), Pooling::Rows))
            || rows.len() <= MOST_KEPT_ROWS && numbers() <= MOST_KEPT_NUMBERS;
        let sums_will_do = metrics.iter().all(|metric| {
            matches!(metric.pooling(), Pooling::Tallies(sums) if sums.tally_squared_error(&SquaredError::default()).is_some())
        });
        let wants = Wants {
            validation_predictions: keeps_predictions || !sums_will_do,
            training_predictions: !sums_will_do,
            scores,
            training: recording.training_scores,
        };
        let study = Self::of(rows, folds, metrics, wants, keeps_predictions);
        let deals_blocks = !keeps_predictions && !folds_are_units(&study);
        Ok(study.dealing_blocks(deals_blocks))
    }

    fn of(rows: Rows<T>, folds: Folds, metrics: Vec<AnyMetric<'m, T>>, wants: Wants, keeps_predictions: bool) -> Self {
        let (keeps_losses, deals_blocks) = (false, false);
        let (luck_of_field, validated) = Default::default();
        Self { rows, folds, metrics, wants, keeps_predictions, keeps_losses, deals_blocks, luck_of_field, validated }
    }

    fn dealing_blocks(mut self, deals_blocks: bool) -> Self {
        self.deals_blocks = deals_blocks && !self.keeps_predictions;
        self.wants.validation_predictions |= self.deals_blocks;
        self
    }

    /// A study through which this one's results on `folds` can be read.
    pub fn on_folds(&self, folds: Folds) -> Self {
        Self::of(self.rows.clone(), folds, self.metrics.clone(), self.wants, self.keeps_predictions)
            .dealing_blocks(self.deals_blocks)
    }

    /// Also keeps the losses that racing pairs, and blocks, since a race may be decided on one fold.
    pub fn keeping_losses(self) -> Self {
        Self { keeps_losses: true, wants: Wants { validation_predictions: true, ..self.wants }, ..self }
            .dealing_blocks(true)
    }

    /// A study of the same validation rows that gives validation scores by the ranking metric, and nothing else.
    pub fn reduced(&self, rows: Rows<T>, folds: Folds) -> Self {
        let keeps_predictions = matches!(self.ranking_metric().pooling(), Pooling::Rows);
        let (metrics, wants) = (self.metrics[..1].to_vec(), Wants { training: false, ..self.wants });
        Self::of(rows, folds, metrics, wants, keeps_predictions).dealing_blocks(!folds_are_units(self))
    }

    pub fn plan(&self) -> Plan<'_, T> {
        Plan { rows: &self.rows, folds: &self.folds, wants: self.wants }
    }

    pub fn ranking_metric(&self) -> &(dyn Metric<T> + Send + Sync + 'm) {
        &*self.metrics[0]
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

    /// The rows of one fold. Leave-one-out takes its training scores from a fit on all rows, so it draws no sample.
    pub fn job(&self, fold: usize) -> FoldJob<T> {
        let Fold { training, validation } = self.folds.fold(fold);
        let seed = derive_seed(self.rows.seed(), fold as u64);
        let training_rows = self.rows.subset(&training).with_seed(seed);
        let training_sample = (self.wants.training && !self.folds.is_leave_one_out()).then(|| {
            let size = validation.len().max(LEAST_TRAINING_SAMPLE.div_ceil(self.folds.len()));
            if size >= training.len() {
                return TrainingSample { rows: training_rows.clone(), positions: training };
            }
            let positions = training.pick(&Random::new(seed).spread_sample(size, training.len()).into());
            TrainingSample { rows: self.rows.subset(&positions), positions }
        });
        FoldJob { fold, training: training_rows, validation: self.rows.subset(&validation), training_sample }
    }

    /// Every fold's validation rows, one fold after another: as positions among the development rows, and as rows.
    pub fn validated(&self) -> &(RowSet, Rows<T>) {
        self.validated.get_or_init(|| {
            let positions = match self.folds.is_leave_one_out() {
                true => RowSet::all(self.rows.len()),
                false => self.folds.iter().flat_map(|fold| fold.validation.to_vec()).collect(),
            };
            let rows = self.rows.subset(&positions);
            (positions, rows)
        })
    }
}
