//! From fitted candidates to their scores on one batch, without holding all their predictions at once.

use std::ops::Range;

use super::Plan;
use super::scores::{BatchScores, Measure, checked_score};
use crate::data::{Rows, Task, Units};
use crate::error::{Result, catch_panic};
use crate::metric::{Metric, Outcomes, Pooling, Predictions, SquaredError, Tally, pool};
use crate::model::{Fits, Side};
use crate::numeric::parallel::runs;
use crate::numeric::weights::weight_of;
use crate::stats::Blocks;

/// One job holds about this many predicted numbers at a time, if the rows can be scored in runs.
const HELD_IN_RUNS: usize = 1 << 21;
const LEAST_RUN: usize = 64;

/// If they cannot, the candidates take turns. That repeats their shared work, so more is held.
const HELD_IN_TURNS: usize = 1 << 23;

/// Where predictions are not kept, the validation rows are tallied in about this many consecutive blocks in all.
const BLOCKS: usize = 40;

/// Blocks that are dealt: about this many over all folds, and this many at least for each.
const DEALT_BLOCKS: usize = 256;
pub(super) const LEAST_DEALT: usize = 4;

/// The losses that racing pairs are summed in at most this many clusters, or stretches of time, to a fold.
const MOST_CLUSTERS: usize = 1024;
const STRETCHES: usize = 16;

/// The scores of `count` candidates on one fold. `rows_of` gives each side's rows as the candidates take them.
pub(super) fn score_fits<'r, T: Task>(
    plan: &Plan<'_, T>,
    fits: &dyn Fits<T>,
    count: usize,
    rows_of: &dyn Fn(Side) -> Result<&'r Rows<T>>,
) -> Vec<Result<BatchScores<T>>> {
    let read = |side: Side, wants_predictions: bool| -> Vec<Result<Reading<T>>> {
        match (!wants_predictions).then(|| fits.squared_errors(side)).flatten() {
            Some(errors) => errors.into_iter().map(|sums| Ok(Reading::of_squared_error(plan, &sums?))).collect(),
            None => (rows_of(side).and_then(|rows| Scorer::new(plan, side, rows).read_all(fits, count)))
                .unwrap_or_else(|cause| (0..count).map(|_| Err(cause.clone())).collect()),
        }
    };
    let validation = read(Side::Validation, plan.wants.validation_predictions);
    let mut training = plan.wants.training.then(|| read(Side::Training, plan.wants.training_predictions).into_iter());
    let scores = |validation: Result<Reading<T>>| {
        let training = training.as_mut().and_then(Iterator::next).transpose();
        Ok(validation?.with_training(training?))
    };
    validation.into_iter().map(scores).collect()
}

/// How many candidates' predictions of `rows` rows may be held together.
pub(super) fn candidates_per_turn<T: Task>(plan: &Plan<'_, T>, rows: usize) -> usize {
    (HELD_IN_TURNS / (rows * numbers_per_row(plan))).max(1)
}

fn numbers_per_row<T: Task>(plan: &Plan<'_, T>) -> usize {
    1 + if plan.wants.scores { plan.rows().schema().classes().len() } else { 0 }
}

/// The rows of one side of a batch, with the blocks that they are summed in.
pub(super) struct Scorer<'a, 'm, T: Task> {
    plan: &'a Plan<'m, T>,
    rows: Rows<T>,
    keeps_predictions: bool,
    consecutive: Option<Blocks>,
    dealt: Option<Blocks>,
    clusters: Option<Blocks>,
}

/// What a scorer reads of one candidate. A list by block has `None` where a block has no rows, and is empty on failure.
pub(super) struct Reading<T: Task> {
    measures: Vec<Result<Measure>>,
    predictions: Option<Predictions<T>>,
    blocks: Vec<Option<Tally>>,
    losses: Vec<f64>,
}

impl<'a, 'm, T: Task> Scorer<'a, 'm, T> {
    pub fn new(plan: &'a Plan<'m, T>, side: Side, rows: &Rows<T>) -> Self {
        let is_validation = side == Side::Validation;
        let has_tallies = matches!(plan.metric().pooling(), Pooling::Tallies(_));
        let consecutive = (is_validation && has_tallies && !plan.keeps_predictions)
            .then(|| Blocks::of_runs(rows.len(), BLOCKS.div_ceil(plan.batches())));
        let dealt = (is_validation && plan.deals_blocks)
            .then(|| plan.blocks_of(plan.metric(), rows, 0, (DEALT_BLOCKS / plan.batches()).max(LEAST_DEALT)).ok());
        let clusters = (is_validation && plan.keeps_losses).then(|| {
            let structure = rows.structure();
            let counted = (0..rows.len()).filter(|&row| rows.weight(row) > 0.0);
            let units = Units::of(&structure);
            Blocks::of_neighbours(
                units,
                counted.collect(),
                if let Units::Times(_) = units { STRETCHES } else { MOST_CLUSTERS },
            )
        });
        let keeps_predictions = is_validation && plan.keeps_predictions;
        Self { plan, rows: rows.clone(), keeps_predictions, consecutive, dealt: dealt.flatten(), clusters }
    }

    /// The scorer of a run of these rows.
    fn within(&self, run: Range<usize>) -> Self {
        let [consecutive, dealt, clusters] =
            [&self.consecutive, &self.dealt, &self.clusters].map(|blocks| blocks.as_ref().map(|all| all.within(&run)));
        Self { rows: self.rows.subset(&run.into()), consecutive, dealt, clusters, ..*self }
    }

    fn read_all(&self, fits: &dyn Fits<T>, count: usize) -> Result<Vec<Result<Reading<T>>>> {
        let (plan, rows) = (self.plan, self.rows.len());
        let read = |scorer: &Self, candidates: Range<usize>| -> Result<Vec<Result<Reading<T>>>> {
            let inputs = scorer.rows.inputs().wanting_scores(plan.wants.scores);
            inputs.check_cancelled()?;
            Ok(fits.predict(candidates, &inputs).into_iter().map(|predictions| scorer.read(predictions?)).collect())
        };
        let adds_up = plan.metrics().iter().all(|metric| matches!(metric.pooling(), Pooling::Tallies(_)));
        let run = (HELD_IN_RUNS / (count * numbers_per_row(plan))).max(LEAST_RUN);
        if !adds_up || self.keeps_predictions || rows <= run {
            let (turn, mut readings) = (candidates_per_turn(plan, rows), Vec::with_capacity(count));
            for candidates in runs(0..count, turn) {
                readings.extend(read(self, candidates)?);
            }
            return Ok(readings);
        }
        let mut totals = read(&self.within(0..run), 0..count)?;
        for next in runs(run..rows, run) {
            let more = read(&self.within(next), 0..count)?;
            totals = totals.into_iter().zip(more).map(|(total, more)| Ok(total?.and(more?, plan))).collect();
        }
        Ok(totals)
    }

    /// Checks and scores one candidate's predictions of all the rows.
    pub fn read(&self, mut predictions: Predictions<T>) -> Result<Reading<T>> {
        let (plan, rows) = (self.plan, &self.rows);
        predictions.check(rows.len(), rows.schema().classes().len(), &|row| rows.ids()[row])?;
        let outcomes = Outcomes::of_rows(rows, &predictions);
        let by_block = |blocks: &Option<Blocks>| {
            blocks.as_ref().and_then(|blocks| self.by_block(blocks, &predictions).ok()).unwrap_or_default()
        };
        let consecutive = by_block(&self.consecutive);
        let measure = |(position, metric): (usize, &dyn Metric<T>)| match metric.pooling() {
            Pooling::Tallies(sums) => match pool(sums, consecutive.iter().flatten().filter(|_| position == 0)) {
                Some(tally) => Ok(Measure::Tally(tally)),
                None => catch_panic(|| sums.tally(&outcomes)).map(Measure::Tally),
            },
            _ => checked_score(metric, &outcomes).map(Measure::Score),
        };
        let measures: Vec<_> = plan.metrics().iter().map(|metric| &**metric as _).enumerate().map(measure).collect();
        let blocks = if plan.deals_blocks { by_block(&self.dealt) } else { consecutive };
        let losses = measures[0].is_ok().then(|| self.losses(&outcomes)).flatten().unwrap_or_default();
        predictions.scores.take_if(|_| !plan.wants.scores);
        Ok(Reading { measures, predictions: self.keeps_predictions.then_some(predictions), blocks, losses })
    }

    fn by_block(&self, blocks: &Blocks, predictions: &Predictions<T>) -> Result<Vec<Option<Tally>>> {
        let (metric, order) = (self.plan.metric(), &blocks.order);
        let picked = (!order.is_all()).then(|| (self.rows.subset(order), predictions.pick(order)));
        let (rows, predictions) = picked.as_ref().map_or((&self.rows, predictions), |(rows, picked)| (rows, picked));
        let outcomes = Outcomes::of_rows(rows, predictions);
        let tally = |block: Range<usize>| match metric.pooling() {
            _ if block.is_empty() => Ok(None),
            Pooling::Tallies(sums) => sums.tally(&outcomes.slice(block)).map(Some),
            _ => Ok(Some(Tally(vec![metric.score(&outcomes.slice(block)).unwrap_or(f64::NAN)]))),
        };
        catch_panic(|| blocks.ranges().map(tally).collect())
    }

    /// The weighted losses of each cluster, if the metric has losses.
    fn losses(&self, outcomes: &Outcomes<'_, T>) -> Option<Vec<f64>> {
        let clusters = self.clusters.as_ref()?;
        let losses = catch_panic(|| Ok(self.plan.metric().row_losses(outcomes))).ok()??;
        let weighted = |row: usize| losses[row] * weight_of(outcomes.weights(), row);
        let in_order = (losses.len() == outcomes.len()).then(|| clusters.order.map(weighted))?;
        Some(clusters.ranges().map(|cluster| in_order[cluster].iter().sum()).collect())
    }
}

impl<T: Task> Reading<T> {
    fn of_squared_error(plan: &Plan<'_, T>, error: &SquaredError) -> Self {
        let tally = |metric: &dyn Metric<T>| match metric.pooling() {
            Pooling::Tallies(sums) => sums.tally_squared_error(error),
            _ => None,
        };
        let measure = |metric| Ok(Measure::Tally(tally(metric).expect("sums do only if every metric takes them")));
        let measures = plan.metrics().iter().map(|metric| measure(&**metric)).collect();
        Self { measures, predictions: None, blocks: Vec::new(), losses: Vec::new() }
    }

    /// With the reading of more rows. Every metric must have tallies.
    fn and(self, more: Self, plan: &Plan<'_, T>) -> Self {
        let add = |metric: usize, mut total: Tally, more: Tally| {
            let Pooling::Tallies(sums) = plan.metrics()[metric].pooling() else { unreachable!("the metrics add up") };
            sums.merge(&mut total, &more);
            total
        };
        let measure = |(metric, (total, more)): (usize, (Result<Measure>, Result<Measure>))| match (total?, more?) {
            (Measure::Tally(total), Measure::Tally(more)) => Ok(Measure::Tally(add(metric, total, more))),
            _ => unreachable!("the metrics add up"),
        };
        let block = |pair| match pair {
            (Some(total), Some(more)) => Some(add(0, total, more)),
            (total, more) => total.or(more),
        };
        Self {
            measures: self.measures.into_iter().zip(more.measures).enumerate().map(measure).collect(),
            predictions: None,
            blocks: self.blocks.into_iter().zip(more.blocks).map(block).collect(),
            losses: self.losses.iter().zip(more.losses).map(|(total, more)| total + more).collect(),
        }
    }

    /// A reading of validation rows, with that of the training rows if there is one.
    pub fn with_training(self, training: Option<Self>) -> BatchScores<T> {
        let Self { measures, predictions, blocks, losses } = self;
        let (training, blocks) = (training.map_or_else(Vec::new, |one| one.measures), blocks.into_iter().flatten());
        BatchScores { validation: measures, training, predictions, blocks: blocks.collect(), losses }
    }
}
