//! The values of a tree's leaves, from all training rows.

use std::ops::Range;

use super::objective::{Truth, quantile};
use super::slopes::Slopes;
use crate::models::branch::Branch;
use crate::models::ensemble::{BinRange, Binned, ROWS_PER_BLOCK, locate};
use crate::numeric::parallel;

const ROWS_PER_JOB: usize = 1 << 13;

/// The change of margin that is best for the rows of one node, and their weight. Both are 0 unless it is a leaf.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Step {
    pub step: f64,
    pub weight: f64,
}

/// By node, the slope over the penalised curvature.
pub(super) fn newton_steps(
    branches: &[Branch<BinRange>],
    binned: &Binned,
    Slopes { slopes, curvatures }: &Slopes,
    weights: &[f64],
    penalty: f64,
) -> Vec<Step> {
    let sum_run = |rows: Range<usize>| {
        let mut all = vec![[0.0; 4]; branches.len()];
        let (slopes, curvatures, weights) = (&slopes[rows.clone()], &curvatures[rows.clone()], &weights[rows.clone()]);
        let sums = &mut all[..];
        locate(
            branches,
            binned,
            rows,
            #[inline(always)]
            move |row, leaf| {
                let (sums, own) = (&mut sums[leaf], [slopes[row], curvatures[row], weights[row]]);
                *sums = [sums[0] + own[0], sums[1] + own[1], sums[2] + own[2], sums[3]];
            },
        );
        all.into_flattened()
    };
    let sums = parallel::reduce(0..binned.rows(), ROWS_PER_JOB, &sum_run, &parallel::added);
    let step = |&[slope, curvature, weight, _]: &[f64; 4]| Step {
        step: slope / (curvature + penalty).max(f64::MIN_POSITIVE),
        weight,
    };
    sums.as_chunks().0.iter().map(step).collect()
}

/// By node, the quantile of the residuals at `share`. `responses` are in blocks.
pub(super) fn quantiles(
    branches: &[Branch<BinRange>],
    binned: &Binned,
    truth: Truth<'_>,
    responses: &[&[f64]],
    share: f64,
) -> Vec<Step> {
    let mut by_node = vec![(Vec::new(), Vec::new()); branches.len()];
    locate(branches, binned, 0..binned.rows(), |row, leaf| {
        let (residuals, weights) = &mut by_node[leaf];
        residuals.push(truth.targets[row] - responses[row / ROWS_PER_BLOCK][row % ROWS_PER_BLOCK]);
        weights.push(truth.weights[row]);
    });
    let batch = (ROWS_PER_JOB * branches.len()).div_ceil(binned.rows());
    parallel::map_in_batches(by_node, batch, |(residuals, weights): (Vec<f64>, Vec<f64>)| match residuals.len() {
        0 => Step::default(),
        len => Step { step: quantile(len, |row| residuals[row], &weights, share), weight: weights.iter().sum() },
    })
}
