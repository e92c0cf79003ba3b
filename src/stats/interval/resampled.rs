//! The variance of any metric's score, by resampling blocks of rows.

use super::{Sample, Scoring};
use crate::data::{RowSet, Task};
use crate::error::{Result, catch_panic};
use crate::metric::{Outcomes, Pooling, Predictions};
use crate::numeric::parallel;
use crate::numeric::random::{Random, derive_seed};
use crate::stats::{Blocks, Cells, Panel, Variance};

/// A metric without tallies is scored on this many resamples, up to this many rows.
const RESAMPLES: usize = 200;
const MOST_RESAMPLED_ROWS: usize = 5000;
/// Beyond that, it is scored once on each of this many blocks.
const BATCHES: usize = 20;

impl<T: Task> Scoring<'_, T> {
    /// The variance of the score, less that of other predictions if they are given.
    pub(super) fn resampled_variance(&self, sample: &Sample<'_>, less: Option<&Predictions<T>>) -> Result<Variance> {
        let variance = match self.metric.pooling() {
            Pooling::Rows | Pooling::MeanOfFolds if sample.len <= MOST_RESAMPLED_ROWS => {
                self.bootstrap(sample, less)?
            }
            _ => {
                let (panel, without) = self.jackknife(sample, less)?;
                panel.variance(|unit| without[unit])
            }
        };
        if variance.value.is_finite() {
            Ok(variance.on_at_most(sample.effective_blocks()))
        } else {
            Err(self.fragile())
        }
    }

    /// The score without each block in turn, less that of other predictions if they are given.
    pub(super) fn jackknife(
        &self,
        sample: &Sample<'_>,
        less: Option<&Predictions<T>>,
    ) -> Result<(Panel<'_, T>, Vec<f64>)> {
        let blocks = match self.metric.pooling() {
            Pooling::Tallies(_) => &sample.blocks,
            _ => &Blocks::new(self.rows, sample.units, BATCHES, sample.seed, true)?,
        };
        let rows = self.rows.subset(&blocks.order);
        let cells = std::iter::once(self.predictions).chain(less).map(|predictions| {
            Cells::of_blocks(self.metric, &Outcomes::of_rows(&rows, &predictions.pick(&blocks.order)), blocks)
        });
        let panel = Panel::new(self.metric, self.rows.schema().classes(), cells.collect::<Result<_>>()?, blocks.len());
        let each = panel.jackknife()?;
        let difference = |unit: usize| each[0][unit] - each.get(1).map_or(0.0, |other| other[unit]);
        Ok((panel, (0..blocks.len()).map(difference).collect()))
    }

    /// Resamples copy rows, since a user's metric may ignore weights.
    fn bootstrap(&self, sample: &Sample<'_>, less: Option<&Predictions<T>>) -> Result<Variance> {
        let blocks: Vec<&[usize]> = sample.members().collect();
        let score = |resample: usize| {
            let mut random = Random::new(derive_seed(sample.seed, resample as u64));
            let drawn: RowSet = blocks.iter().flat_map(|_| blocks[random.below(blocks.len())]).copied().collect();
            let rows = self.rows.subset(&drawn);
            let score = |of: &Predictions<T>| self.metric.score(&Outcomes::of_rows(&rows, &of.pick(&drawn)));
            let score = catch_panic(|| Ok(score(self.predictions)? - less.map_or(Ok(0.0), score)?));
            score.ok().filter(|score| !score.is_nan())
        };
        let scores: Vec<f64> = parallel::map(0..RESAMPLES, score).into_iter().flatten().collect();
        if scores.len() < RESAMPLES / 2 {
            return Err(self.fragile());
        }
        let freedom = blocks.len() as f64 - 1.0;
        Ok(Variance { value: Variance::of_sample(&scores).value * (freedom + 1.0) / freedom, freedom })
    }
}
