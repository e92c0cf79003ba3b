//! What a run stored, arranged as candidates × independent units.

use std::borrow::Cow;
use std::ops::Range;

use crate::data::{Rows, Task, Units};
use crate::error::{Result, SelectError};
use crate::evaluate::Plan;
use crate::evaluate::fold_overlap::FoldOverlap;
use crate::evaluate::scorer::LEAST_DEALT;
use crate::evaluate::scores::{Measure, Scores};
use crate::metric::{Metric, Outcomes, Pooling, Predictions};
use crate::numeric::parallel;
use crate::stats::{Cells, Panel};

/// The results of one run of folds in which no row is validated twice. Repeated folds give several.
pub(super) struct Layer<'a, T: Task> {
    pub panel: Panel<'a, T>,
    /// For each candidate, its score without each unit in turn.
    pub jackknife: Vec<Vec<f64>>,
    /// How many folds' worth of rows the units hold together.
    pub folds_worth: f64,
}

/// The scores of some candidates of one plan, by one metric.
pub(super) struct CandidateScores<'a, 'm, T: Task> {
    plan: &'a Plan<'m, T>,
    metric: &'a (dyn Metric<T> + Sync),
    /// The metric's place among those that were stored. Any other needs kept predictions.
    stored: Option<usize>,
    candidates: Vec<&'a Scores<T>>,
}

impl<'a, 'm, T: Task> CandidateScores<'a, 'm, T> {
    pub fn new(plan: &'a Plan<'m, T>, metric: &'a (dyn Metric<T> + Sync), candidates: Vec<&'a Scores<T>>) -> Self {
        Self { plan, metric, stored: plan.metric_position(metric).ok(), candidates }
    }

    fn panel(&self, cells: Vec<Cells>, units: usize) -> Panel<'a, T> {
        Panel::new(self.metric, self.plan.rows().schema().classes(), cells, units)
    }

    fn pools_scores(&self) -> bool {
        self.stored.is_some_and(|metric| self.plan.pools_scores[metric]) && self.plan.keeps_predictions
    }

    fn layer(panel: Panel<'a, T>, folds_worth: f64) -> Result<Layer<'a, T>> {
        Ok(Layer { jackknife: panel.jackknife()?, panel, folds_worth })
    }

    /// One unit for each of `batches`.
    pub fn by_batch(&self, batches: Range<usize>, folds_worth: f64) -> Result<Layer<'a, T>> {
        let metric = self.stored.filter(|_| !self.pools_scores()).ok_or(SelectError::PredictionsNotKept)?;
        let cells = |scores: &&Scores<T>| {
            let (mut tallies, mut numbers) = (Vec::new(), Vec::new());
            for batch in &scores.batches[batches.clone()] {
                match &batch.validation[metric] {
                    Ok(Measure::Tally(tally)) => tallies.push(tally.clone()),
                    Ok(Measure::Score(score)) => numbers.push(*score),
                    Err(_) => numbers.push(f64::NAN),
                }
            }
            if tallies.is_empty() { Cells::Scores(numbers) } else { Cells::Tallies(tallies) }
        };
        Self::layer(self.panel(self.candidates.iter().map(cells).collect(), batches.len()), folds_worth)
    }

    /// The [`layers`](Self::layers) in each of the rows' ways.
    pub fn ways(&self, overlap: &FoldOverlap) -> Result<Vec<Vec<Layer<'a, T>>>> {
        let ways = if self.plan.keeps_predictions { Units::ways(&self.plan.rows().structure()).len() } else { 1 };
        let crossing = (1..ways).map(|way| Ok(vec![Self::layer(self.by_rows(way)?, overlap.coverage)?]));
        std::iter::once(self.layers(overlap)).chain(crossing).collect()
    }

    /// The finest independent units that were stored. Units of different layers may share rows.
    fn layers(&self, overlap: &FoldOverlap) -> Result<Vec<Layer<'a, T>>> {
        let (plan, run) = (self.plan, overlap.disjoint_run.min(self.plan.batches()));
        let scored_by_fold = matches!(self.metric.pooling(), Pooling::MeanOfFolds) && run > 1 && !self.pools_scores();
        if plan.keeps_predictions && !scored_by_fold {
            return Ok(vec![Self::layer(self.by_rows(0)?, overlap.coverage)?]);
        }
        let folds_worth = if plan.folds().is_leave_one_out() { overlap.coverage } else { run as f64 };
        let layer = |start: usize| {
            let batches = start..start + run;
            let finer_than_folds = if scored_by_fold { Self::within_folds } else { Self::by_stored_block };
            match finer_than_folds(self, batches.clone()) {
                Some(panel) => Self::layer(panel, folds_worth),
                None if run > 1 => self.by_batch(batches, folds_worth),
                None => {
                    let blocks = plan.blocks_of(self.metric, &self.validation_rows(start), 0, LEAST_DEALT);
                    Err(blocks.err().unwrap_or(SelectError::PredictionsNotKept.into()))
                }
            }
        };
        (0..plan.batches()).step_by(run).map(layer).collect()
    }

    fn validation_rows(&self, fold: usize) -> Rows<T> {
        self.plan.rows().subset(&self.plan.folds().fold(fold).validation)
    }

    /// Blocks of kept predictions. All the predictions of one row, group or time share a block.
    fn by_rows(&self, way: usize) -> Result<Panel<'a, T>> {
        let predictions = |scores: &'a Scores<T>| match self.pools_scores() {
            true => scores.comparable_predictions(),
            false => scores.predictions(),
        };
        let (cells, units) = self.cut(self.plan.validated(), way, &predictions)?;
        Ok(self.panel(cells, units))
    }

    /// Blocks of each fold's kept predictions, for a metric that compares scores within a fold only.
    ///
    /// A block of a few groups or times would lack most of the pairs that its fold's score rests on.
    fn within_folds(&self, folds: Range<usize>) -> Option<Panel<'a, T>> {
        matches!(self.plan.rows().units(), Units::Rows).then_some(())?;
        let mut all = vec![Vec::new(); self.candidates.len()];
        for fold in folds {
            let predictions = |scores: &'a Scores<T>| scores.batches[fold].predictions.as_ref().map(Cow::Borrowed);
            let (cells, _) = self.cut(&self.validation_rows(fold), 0, &predictions).ok()?;
            for (all, cells) in all.iter_mut().zip(cells) {
                let Cells::Scores(scores) = cells else { return None };
                scores.iter().all(|score| !score.is_nan()).then(|| all.extend(scores))?;
            }
        }
        let units = all[0].len();
        Some(self.panel(all.into_iter().map(Cells::Scores).collect(), units))
    }

    /// Each candidate's results on blocks of `rows`, and the number of blocks.
    fn cut(
        &self,
        rows: &Rows<T>,
        way: usize,
        predictions: &(dyn Fn(&'a Scores<T>) -> Option<Cow<'a, Predictions<T>>> + Sync),
    ) -> Result<(Vec<Cells>, usize)> {
        let blocks = self.plan.blocks_of(self.metric, rows, way, usize::MAX)?;
        let rows = rows.subset(&blocks.order);
        let cells = |scores: &&'a Scores<T>| {
            let predictions = predictions(scores).ok_or(SelectError::PredictionsNotKept)?.pick(&blocks.order);
            match self.pools_scores() {
                true => Cells::of_pseudo_values(self.metric, &rows, &predictions, &blocks),
                false => Cells::of_blocks(self.metric, &Outcomes::of_rows(&rows, &predictions), &blocks),
            }
        };
        Ok((parallel::map(&self.candidates, cells).into_iter().collect::<Result<_>>()?, blocks.len()))
    }

    /// The blocks that were tallied in place of predictions, if every candidate has them and they split no unit.
    fn by_stored_block(&self, batches: Range<usize>) -> Option<Panel<'a, T>> {
        let sizes =
            |scores: &Scores<T>| scores.batches[batches.clone()].iter().map(|batch| batch.blocks.len()).collect();
        let counts: Vec<usize> = sizes(self.candidates[0]);
        let units: usize = counts.iter().sum();
        let keeps_units = match self.plan.rows().units() {
            Units::Rows => true,
            Units::Groups(_) => self.plan.deals_blocks,
            Units::Times(times) => self.plan.deals_blocks || times.is_sorted(),
        };
        let usable = self.stored == Some(0) && !counts.contains(&0) && units > counts.len() && keeps_units;
        if !usable || self.candidates.iter().any(|scores| sizes(scores) != counts) {
            return None;
        }
        let cells = |scores: &&Scores<T>| {
            let blocks = scores.batches[batches.clone()].iter().flat_map(|batch| &batch.blocks);
            match self.metric.pooling() {
                Pooling::Tallies(_) => Cells::Tallies(blocks.cloned().collect()),
                _ => Cells::Scores(blocks.flat_map(|score| score.0.iter().copied()).collect()),
            }
        };
        let mut panel = self.panel(self.candidates.iter().map(cells).collect(), units);
        if self.plan.folds().partitions().is_some() && !self.plan.deals_blocks {
            // Each fold's j-th block comes from the same stretch of the data, which may be sorted.
            panel.strata = vec![Vec::new(); counts.iter().copied().max()?];
            let stretches = counts.iter().flat_map(|&count| 0..count);
            stretches.enumerate().for_each(|(unit, stretch)| panel.strata[stretch].push(unit));
        }
        Some(panel)
    }
}
