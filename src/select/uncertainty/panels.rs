//! What a study stored, arranged as candidates × independent units.

use std::ops::Range;

use rayon::prelude::*;

use crate::data::{Rows, Task};
use crate::error::{Result, SelectError};
use crate::metric::{Outcomes, Pooling, Predictions, Tally};
use crate::select::record::{Measure, Record};
use crate::select::study::Study;
use crate::stats::{Blocks, Cells, Panel};

/// The most blocks that kept predictions are tallied in.
const TALLIED_BLOCKS: usize = 64;
/// The most blocks where each must have a score of its own.
const SCORED_BLOCKS: usize = 10;

/// Blocks that are stored in place of predictions: about this many over all folds, and this many at least for each.
const DEALT_BLOCKS: usize = 256;
const LEAST_DEALT: usize = 4;

/// Whether whole folds can stand in for rows, as they do if there are several that share no validation row.
pub(in crate::select) fn folds_are_units<T: Task>(study: &Study<'_, T>) -> bool {
    study.folds.is_leave_one_out() || Layout::of(study).disjoint_run > 1
}

/// Independent blocks of `rows`, no more than `most`.
fn blocks_of<T: Task>(study: &Study<'_, T>, rows: &Rows<T>, most: usize) -> Result<Blocks> {
    match study.ranking_metric().pooling() {
        Pooling::Tallies(_) => Blocks::new(&rows.structure(), most.min(TALLIED_BLOCKS), study.rows.seed()),
        _ => Blocks::stratified(&rows.structure(), most.min(SCORED_BLOCKS), study.rows.seed()),
    }
}

/// The ranking metric on independent blocks of one fold. Without tallies, a block's one number is its score.
pub(in crate::select) fn deal_blocks<T: Task>(
    study: &Study<'_, T>,
    rows: &Rows<T>,
    predictions: &Predictions<T>,
) -> Result<Vec<Tally>> {
    let blocks = blocks_of(study, rows, (DEALT_BLOCKS / study.batches()).max(LEAST_DEALT))?;
    let (rows, predictions) = (rows.subset(&blocks.order), predictions.pick(&blocks.order));
    Ok(match Cells::of_blocks(study.ranking_metric(), &Outcomes::of_rows(&rows, &predictions), &blocks)? {
        Cells::Tallies(tallies) => tallies,
        Cells::Scores(scores) => scores.into_iter().map(|score| Tally(vec![score])).collect(),
    })
}

/// The sizes and overlap of a study's folds.
pub(super) struct Layout {
    pub folds: usize,
    pub validation_per_training_row: f64,
    /// The rows that any fold validates, over the rows that one fold validates.
    pub coverage: f64,
    /// The length of the runs of batches within which no row is validated twice.
    disjoint_run: usize,
}

impl Layout {
    pub fn of<T: Task>(study: &Study<'_, T>) -> Self {
        let (rows, folds) = (study.rows.len(), study.folds.len());
        let partition = |parts: usize, disjoint_run| {
            let coverage = parts as f64;
            Self { folds, validation_per_training_row: 1.0 / (coverage - 1.0), coverage, disjoint_run }
        };
        if study.folds.is_leave_one_out() {
            return partition(rows, study.batches());
        }
        if let Some([first, ..]) = study.folds.partitions() {
            return partition(first.parts(), first.parts());
        }
        let (mut validation, mut training, mut is_validated) = (0, 0, vec![false; rows]);
        for fold in study.folds.iter() {
            validation += fold.validation.len();
            // Bootstrap copies are no further training rows.
            training += fold.training.len().min(rows.saturating_sub(fold.validation.len())).max(1);
            fold.validation.for_each(|row| is_validated[row] = true);
        }
        let distinct = is_validated.iter().filter(|&&is_validated| is_validated).count();
        Self {
            folds,
            validation_per_training_row: validation as f64 / training as f64,
            coverage: (distinct * folds) as f64 / validation as f64,
            disjoint_run: if distinct == validation { folds } else { 1 },
        }
    }
}

/// A panel, with each candidate's jackknife.
pub(super) struct Layer<'a, T: Task> {
    pub panel: Panel<'a, T>,
    pub jackknife: Vec<Vec<f64>>,
    /// How many folds' worth of rows the units hold together.
    pub folds_worth: f64,
}

/// The records of some candidates of one study.
pub(super) struct Stored<'a, 'm, T: Task> {
    pub study: &'a Study<'m, T>,
    pub records: Vec<&'a Record<T>>,
}

impl<'a, T: Task> Stored<'a, '_, T> {
    fn panel(&self, cells: Vec<Cells>, units: usize) -> Panel<'a, T> {
        Panel::new(self.study.ranking_metric(), self.study.rows.schema().classes(), cells, units)
    }

    fn layer(panel: Panel<'a, T>, folds_worth: f64) -> Result<Layer<'a, T>> {
        Ok(Layer { jackknife: panel.jackknife()?, panel, folds_worth })
    }

    /// One unit for each of `batches`.
    pub fn by_batch(&self, batches: Range<usize>, folds_worth: f64) -> Result<Layer<'a, T>> {
        let cells = |record: &&Record<T>| {
            let (mut tallies, mut scores) = (Vec::new(), Vec::new());
            for part in &record.parts[batches.clone()] {
                match &part.validation[0] {
                    Ok(Measure::Tally(tally)) => tallies.push(tally.clone()),
                    Ok(Measure::Score(score)) => scores.push(*score),
                    Err(_) => scores.push(f64::NAN),
                }
            }
            if tallies.is_empty() { Cells::Scores(scores) } else { Cells::Tallies(tallies) }
        };
        Self::layer(self.panel(self.records.iter().map(cells).collect(), batches.len()), folds_worth)
    }

    /// The finest independent units that were stored. Units of different layers may share rows.
    pub fn layers(&self, layout: &Layout) -> Result<Vec<Layer<'a, T>>> {
        let (study, run) = (self.study, layout.disjoint_run);
        let scored_by_fold = matches!(study.ranking_metric().pooling(), Pooling::MeanOfFolds) && run > 1;
        if study.keeps_predictions && !scored_by_fold {
            return Ok(vec![Self::layer(self.by_rows()?, layout.coverage)?]);
        }
        let folds_worth = if study.folds.is_leave_one_out() { layout.coverage } else { run as f64 };
        let layer = |start: usize| match self.by_stored_block(start..start + run).filter(|_| !scored_by_fold) {
            Some(panel) => Self::layer(panel, folds_worth),
            None if run > 1 => self.by_batch(start..start + run, folds_worth),
            None => {
                let fold = study.rows.subset(&study.folds.fold(start).validation);
                Err(blocks_of(study, &fold, LEAST_DEALT).err().unwrap_or(SelectError::PredictionsNotKept.into()))
            }
        };
        (0..study.batches()).step_by(run).map(layer).collect()
    }

    /// Blocks of kept predictions. All the predictions of one row, group or time share a block.
    fn by_rows(&self) -> Result<Panel<'a, T>> {
        let (metric, rows) = (self.study.ranking_metric(), &self.study.validated().1);
        let blocks = blocks_of(self.study, rows, usize::MAX)?;
        let rows = rows.subset(&blocks.order);
        let cells = |record: &&Record<T>| {
            let predictions = record.predictions().ok_or(SelectError::PredictionsNotKept)?.pick(&blocks.order);
            Cells::of_blocks(metric, &Outcomes::of_rows(&rows, &predictions), &blocks)
        };
        let cells: Vec<Result<Cells>> = self.records.par_iter().map(cells).collect();
        Ok(self.panel(cells.into_iter().collect::<Result<_>>()?, blocks.len()))
    }

    /// The blocks that were tallied in place of predictions, if every candidate has them and they split no group.
    fn by_stored_block(&self, batches: Range<usize>) -> Option<Panel<'a, T>> {
        let sizes = |record: &Record<T>| record.parts[batches.clone()].iter().map(|part| part.blocks.len()).collect();
        let counts: Vec<usize> = sizes(self.records[0]);
        let units: usize = counts.iter().sum();
        let keeps_groups = self.study.deals_blocks || self.study.rows.structure().groups().is_none();
        let usable = !counts.contains(&0) && units > counts.len() && keeps_groups;
        if !usable || self.records.iter().any(|record| sizes(record) != counts) {
            return None;
        }
        let cells = |record: &&Record<T>| {
            let blocks = record.parts[batches.clone()].iter().flat_map(|part| &part.blocks);
            match self.study.ranking_metric().pooling() {
                Pooling::Tallies(_) => Cells::Tallies(blocks.cloned().collect()),
                _ => Cells::Scores(blocks.flat_map(|score| score.0.iter().copied()).collect()),
            }
        };
        let mut panel = self.panel(self.records.iter().map(cells).collect(), units);
        if self.study.folds.partitions().is_some() && !self.study.deals_blocks {
            // Each fold's j-th block comes from the same stretch of the data, which may be sorted.
            panel.strata = vec![Vec::new(); counts.iter().copied().max()?];
            let stretches = counts.iter().flat_map(|&count| 0..count);
            stretches.enumerate().for_each(|(unit, stretch)| panel.strata[stretch].push(unit));
        }
        Some(panel)
    }
}
