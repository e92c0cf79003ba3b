//! The variance of any metric's score, by resampling blocks of rows.

use super::{Sample, Scoring};
use crate::data::{RowSet, Task};
use crate::error::{Result, catch_panic};
use crate::metric::{Outcomes, Pooling};
use crate::numeric::parallel;
use crate::numeric::random::{Random, derive_seed};
use crate::stats::{Blocks, Cells, Panel, Variance};

/// A metric without tallies is scored on this many resamples, up to this many rows.
const RESAMPLES: usize = 200;
const MOST_RESAMPLED_ROWS: usize = 5000;
/// Beyond that, it is scored once on each of this many blocks.
const BATCHES: usize = 20;

impl<T: Task> Scoring<'_, T> {
    pub(super) fn resampled_variance(&self, sample: &Sample<'_>) -> Result<Variance> {
        let variance = match self.metric.pooling() {
            Pooling::Tallies(_) => self.jackknife(&sample.blocks)?,
            _ if sample.len <= MOST_RESAMPLED_ROWS => self.bootstrap(sample)?,
            _ => self.jackknife(&Blocks::stratified(&self.rows.structure(), BATCHES, sample.seed)?)?,
        };
        if variance.value.is_finite() { Ok(variance) } else { Err(self.fragile()) }
    }

    fn jackknife(&self, blocks: &Blocks) -> Result<Variance> {
        let (rows, predictions) = (self.rows.subset(&blocks.order), self.predictions.pick(&blocks.order));
        let cells = Cells::of_blocks(self.metric, &Outcomes::of_rows(&rows, &predictions), blocks)?;
        let panel = Panel::new(self.metric, self.rows.schema().classes(), vec![cells], blocks.len());
        let without = panel.jackknife()?.remove(0);
        Ok(panel.variance(|unit| without[unit]))
    }

    /// Resamples copy rows, since a user's metric may ignore weights.
    fn bootstrap(&self, sample: &Sample<'_>) -> Result<Variance> {
        let blocks: Vec<&[usize]> = sample.members().collect();
        let score = |resample: usize| {
            let mut random = Random::new(derive_seed(sample.seed, resample as u64));
            let drawn: RowSet = blocks.iter().flat_map(|_| blocks[random.below(blocks.len())]).copied().collect();
            let (rows, predictions) = (self.rows.subset(&drawn), self.predictions.pick(&drawn));
            let score = catch_panic(|| self.metric.score(&Outcomes::of_rows(&rows, &predictions)));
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
