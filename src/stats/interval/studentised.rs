//! The studentised bootstrap for a weighted mean, which follows the skew of losses.

use std::ops::RangeInclusive;

use super::Sample;
use crate::error::Result;
use crate::numeric::parallel;
use crate::numeric::random::{Random, derive_seed};
use crate::stats::estimate::normal_critical;

/// One more than this is a round number, so the usual quantiles fall on a resample.
const RESAMPLES: usize = 1999;

/// With fewer blocks, over 2.5% of resamples draw one block only, and have no spread.
const LEAST_BLOCKS: usize = 4;

/// The interval for the weighted mean of finite `losses`. If some are negative, an end can be infinite.
pub(super) fn mean_interval(sample: &Sample<'_>, losses: &[f64], level: f64) -> Result<RangeInclusive<f64>> {
    let (total, mean) = (sample.total_weight(), sample.mean(losses));
    let share = |row: usize| sample.weight(row) / total;
    let mut blocks: Vec<(f64, f64)> =
        sample.sums(|row| share(row) * (losses[row] - mean)).into_iter().zip(sample.shares().iter().copied()).collect();
    blocks.retain(|&(_, share)| share > 0.0);
    sample.require(blocks.len(), LEAST_BLOCKS)?;
    // Scaled residuals can be squared whatever the units.
    let scale = blocks.iter().map(|(residual, _)| residual.abs()).fold(0.0, f64::max);
    if scale == 0.0 || losses.iter().all(|&loss| loss == losses[0]) {
        return Ok(mean..=mean);
    }
    blocks.iter_mut().for_each(|(residual, _)| *residual /= scale);
    let standard_error = scale * blocks.iter().map(|(residual, _)| residual * residual).sum::<f64>().sqrt();

    let resample = |number: usize| pivot(&blocks, derive_seed(sample.seed, number as u64));
    let mut pivots = parallel::map_in_batches(0..RESAMPLES, 256, resample);
    pivots.sort_unstable_by(f64::total_cmp);
    let tail = (((RESAMPLES + 1) as f64 * (1.0 - level) / 2.0).round() as usize).max(1);
    let (high, low) = (pivots[RESAMPLES - tail].max(0.0), pivots[tail - 1].min(0.0));
    let (low, high) = (mean - high * standard_error, mean - low * standard_error);
    if losses.iter().any(|&loss| loss < 0.0) {
        return Ok(low..=high);
    }
    let shares_of_mean = sample.sums(|row| share(row) * losses[row] / mean);
    let (least, most) = gamma_limits(&shares_of_mean, standard_error / mean, level);
    Ok(low.max(least * mean)..=high.min(most * mean))
}

/// Cautious limits for a sum of positive `parts` that is 1, had each part arrived by chance.
///
/// Where one part dominates, the resamples that miss it have next to no spread, and their pivots have no bound. These limits
/// then allow for such a part being up to about six times as common. Otherwise they are the wider pair. They are
/// the gamma limits of Fay and Feuer (1997), whose upper one counts the largest part once more.
fn gamma_limits(parts: &[f64], standard_error: f64, level: f64) -> (f64, f64) {
    let variance = parts.iter().map(|part| part * part).sum::<f64>().max(standard_error * standard_error);
    let (largest, z) = (parts.iter().copied().fold(0.0, f64::max), normal_critical(level));
    // The cube root of a gamma variable is close to normal (Wilson and Hilferty).
    let quantile = |mean: f64, variance: f64, z: f64| {
        let spread = variance.sqrt() / mean / 3.0;
        mean * (1.0 - spread * spread + z * spread).powi(3)
    };
    (quantile(1.0, variance, -z), quantile(1.0 + largest, variance + largest * largest, z))
}

/// (resampled mean − mean) / the resample's own standard error. Each block is (Σw(loss − mean), Σw).
fn pivot(blocks: &[(f64, f64)], seed: u64) -> f64 {
    let mut random = Random::new(seed);
    let [mut e, mut w, mut ee, mut ew, mut ww] = [0.0; 5];
    for _ in blocks {
        let (residual, weight) = blocks[random.below(blocks.len())];
        (e, w) = (e + residual, w + weight);
        (ee, ew, ww) = (ee + residual * residual, ew + residual * weight, ww + weight * weight);
    }
    let shift = e / w;
    if e == 0.0 { 0.0 } else { e / (ee - 2.0 * shift * ew + shift * shift * ww).max(0.0).sqrt() }
}
