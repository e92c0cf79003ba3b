//! What a run stored, arranged as candidates × independent units.

use std::ops::Range;

use crate::data::{Task, Units};
use crate::error::{Result, SelectError};
use crate::evaluate::Plan;
use crate::evaluate::fold_overlap::FoldOverlap;
use crate::evaluate::scorer::LEAST_DEALT;
use crate::evaluate::scores::{Measure, Scores};
use crate::metric::{Outcomes, Pooling};
use crate::numeric::parallel;
use crate::stats::{Cells, Panel};

/// A panel, with each candidate's jackknife.
pub(super) struct Layer<'a, T: Task> {
    pub panel: Panel<'a, T>,
    pub jackknife: Vec<Vec<f64>>,
    /// How many folds' worth of rows the units hold together.
    pub folds_worth: f64,
}

/// The scores of some candidates of one plan.
pub(super) struct CandidateScores<'a, 'm, T: Task> {
    pub plan: &'a Plan<'m, T>,
    pub candidates: Vec<&'a Scores<T>>,
}

impl<'a, T: Task> CandidateScores<'a, '_, T> {
    fn panel(&self, cells: Vec<Cells>, units: usize) -> Panel<'a, T> {
        Panel::new(self.plan.metric(), self.plan.rows().schema().classes(), cells, units)
    }

    fn layer(panel: Panel<'a, T>, folds_worth: f64) -> Result<Layer<'a, T>> {
        Ok(Layer { jackknife: panel.jackknife()?, panel, folds_worth })
    }

    /// One unit for each of `batches`.
    pub fn by_batch(&self, batches: Range<usize>, folds_worth: f64) -> Result<Layer<'a, T>> {
        let cells = |scores: &&Scores<T>| {
            let (mut tallies, mut numbers) = (Vec::new(), Vec::new());
            for batch in &scores.batches[batches.clone()] {
                match &batch.validation[0] {
                    Ok(Measure::Tally(tally)) => tallies.push(tally.clone()),
                    Ok(Measure::Score(score)) => numbers.push(*score),
                    Err(_) => numbers.push(f64::NAN),
                }
            }
            if tallies.is_empty() { Cells::Scores(numbers) } else { Cells::Tallies(tallies) }
        };
        Self::layer(self.panel(self.candidates.iter().map(cells).collect(), batches.len()), folds_worth)
    }

    /// The finest independent units that were stored. Units of different layers may share rows.
    pub fn layers(&self, overlap: &FoldOverlap) -> Result<Vec<Layer<'a, T>>> {
        let (plan, run) = (self.plan, overlap.disjoint_run.min(self.plan.batches()));
        let scored_by_fold = matches!(plan.metric().pooling(), Pooling::MeanOfFolds) && run > 1;
        if plan.keeps_predictions && !scored_by_fold {
            return Ok(vec![Self::layer(self.by_rows()?, overlap.coverage)?]);
        }
        let folds_worth = if plan.folds().is_leave_one_out() { overlap.coverage } else { run as f64 };
        let layer = |start: usize| match self.by_stored_block(start..start + run).filter(|_| !scored_by_fold) {
            Some(panel) => Self::layer(panel, folds_worth),
            None if run > 1 => self.by_batch(start..start + run, folds_worth),
            None => {
                let fold = plan.rows().subset(&plan.folds().fold(start).validation);
                Err(plan.blocks_of(&fold, LEAST_DEALT).err().unwrap_or(SelectError::PredictionsNotKept.into()))
            }
        };
        (0..plan.batches()).step_by(run).map(layer).collect()
    }

    /// Blocks of kept predictions. All the predictions of one row, group or time share a block.
    fn by_rows(&self) -> Result<Panel<'a, T>> {
        let (metric, rows) = (self.plan.metric(), self.plan.validated());
        let blocks = self.plan.blocks_of(rows, usize::MAX)?;
        let rows = rows.subset(&blocks.order);
        let cells = |scores: &&Scores<T>| {
            let predictions = scores.predictions().ok_or(SelectError::PredictionsNotKept)?.pick(&blocks.order);
            Cells::of_blocks(metric, &Outcomes::of_rows(&rows, &predictions), &blocks)
        };
        let cells = parallel::map(&self.candidates, cells);
        Ok(self.panel(cells.into_iter().collect::<Result<_>>()?, blocks.len()))
    }

    /// The blocks that were tallied in place of predictions, if every candidate has them and they split no group.
    fn by_stored_block(&self, batches: Range<usize>) -> Option<Panel<'a, T>> {
        let sizes =
            |scores: &Scores<T>| scores.batches[batches.clone()].iter().map(|batch| batch.blocks.len()).collect();
        let counts: Vec<usize> = sizes(self.candidates[0]);
        let units: usize = counts.iter().sum();
        let keeps_groups = self.plan.deals_blocks || !matches!(self.plan.rows().units(), Units::Groups(_));
        let usable = !counts.contains(&0) && units > counts.len() && keeps_groups;
        if !usable || self.candidates.iter().any(|scores| sizes(scores) != counts) {
            return None;
        }
        let cells = |scores: &&Scores<T>| {
            let blocks = scores.batches[batches.clone()].iter().flat_map(|batch| &batch.blocks);
            match self.plan.metric().pooling() {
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
