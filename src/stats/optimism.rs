//! Bootstrap bias-corrected cross-validation, BBC-CV (Tsamardinos, Greasidou and Borboudakis 2018).

use super::{Panel, mean};
use crate::data::Task;
use crate::error::{Result, StatsError, catch_panic};
use crate::numeric::parallel;
use crate::numeric::random::{Random, derive_seed};

/// The fewest and the most resamples. Between them, they read about `WORK` stored numbers in all.
const RESAMPLES: (usize, usize) = (50, 500);
const WORK: usize = 20_000_000;

/// How much better `winner` scores than choosing by score would do on new rows, averaged over the panels.
///
/// Each resample chooses on the units that it drew, and scores its choice on the others. The winner's score on those
/// same units is subtracted. That keeps the mean and cancels most of the noise: a winner that always wins gets 0.
/// Ties go to the candidate that is first in `order`, which must not depend on the scores.
pub(crate) fn optimism<T: Task>(panels: &[&Panel<'_, T>], winner: usize, order: &[usize], seed: u64) -> Result<f64> {
    let size: usize = panels[0].cells.iter().map(|cells| cells.size()).sum();
    let resamples = (WORK / size.max(1)).clamp(RESAMPLES.0, RESAMPLES.1).next_multiple_of(panels.len());
    let shortfall = |resample: usize| {
        let panel = panels[resample % panels.len()];
        let (drawn, others) = draw(panel.units(), derive_seed(seed, resample as u64));
        let direction = panel.metric.direction();
        let loss = |candidate: usize, units: &[usize]| direction.as_loss(panel.score(candidate, units));
        let losses = order.iter().map(|&candidate| (candidate, loss(candidate, &drawn)));
        let (choice, _) = losses.filter(|(_, loss)| !loss.is_nan()).min_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(loss(choice, &others) - loss(winner, &others)).filter(|shortfall| !shortfall.is_nan())
    };
    let shortfalls: Vec<f64> =
        catch_panic(|| Ok(parallel::map(0..resamples, shortfall).into_iter().flatten().collect()))?;
    if shortfalls.len() * 10 < resamples {
        return Err(StatsError::Fragile { metric: panels[0].metric.name() }.into());
    }
    Ok(mean(&shortfalls).max(0.0))
}

/// A draw of `units` units with replacement, and the units that it missed.
fn draw(units: usize, seed: u64) -> (Vec<usize>, Vec<usize>) {
    let mut random = Random::new(seed);
    let drawn: Vec<usize> = (0..units).map(|_| random.below(units)).collect();
    let mut missed = vec![true; units];
    drawn.iter().for_each(|&unit| missed[unit] = false);
    (drawn, (0..units).filter(|&unit| missed[unit]).collect())
}
