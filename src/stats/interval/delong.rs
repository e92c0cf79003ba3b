//! DeLong's interval for the area under a ROC curve, on the logit scale.

use std::ops::RangeInclusive;

use super::Sample;
use super::wilson::wilson;
use crate::stats::Variance;
use crate::stats::estimate::effective_count;

/// Both classes must have weight. Dependent rows are summed by block first, as in Obuchowski's extension.
pub(super) fn auc_interval(
    sample: &Sample<'_>,
    scores: &[f64],
    is_positive: &[bool],
    level: f64,
) -> RangeInclusive<f64> {
    let weight_in = |class: bool| move |row: usize| if is_positive[row] == class { sample.weight(row) } else { 0.0 };
    let weights = [false, true].map(|class| (0..sample.len).map(weight_in(class)).collect::<Vec<f64>>());
    let totals = weights.each_ref().map(|weights| weights.iter().sum::<f64>());
    let placements = placements(scores, is_positive, &weights, totals);
    let auc = weights[1].iter().zip(&placements).map(|(weight, placement)| weight * placement).sum::<f64>() / totals[1];
    let influence = |class: usize, row: usize| weights[class][row] / totals[class] * (placements[row] - auc);

    let (variance, counts) = if sample.is_dependent() {
        let counts = [0, 1].map(|class| effective_count(&sample.sums(|row| weights[class][row])));
        (sample.variance_of_sum(|row| influence(0, row) + influence(1, row)), counts)
    } else {
        let counts = weights.each_ref().map(|weights| effective_count(weights));
        let (mut value, mut noise) = (0.0, 0.0);
        for (class, count) in counts.into_iter().enumerate() {
            let sum_of_powers = |power| (0..sample.len).map(|row| influence(class, row).powi(power)).sum::<f64>();
            let (squares, fourths) = (sum_of_powers(2), sum_of_powers(4));
            value += squares * count / (count - 1.0);
            noise += fourths - squares * squares / count;
        }
        // Near an AUC of 1 a few rows carry the variance. Satterthwaite: 2 × variance² / the variance of its estimate.
        let freedom = (2.0 * value * value / noise.abs()).min(counts[0] + counts[1] - 1.0).max(1.0);
        (Variance { value, freedom }, counts)
    };
    let rarer = counts[0].min(counts[1]);
    if !(variance.value > 0.0 && variance.value.is_finite() && auc > 0.0 && auc < 1.0) {
        // With no spread to go by, use the largest variance that an AUC can have: AUC (1 − AUC) / the smaller class.
        return wilson(auc.clamp(0.0, 1.0), rarer, variance.critical(level));
    }
    let (logit, margin) = ((auc / (1.0 - auc)).ln(), variance.on_at_most(rarer).margin(level) / (auc * (1.0 - auc)));
    let logistic = |logit: f64| 1.0 / (1.0 + (-logit).exp());
    logistic(logit - margin)..=logistic(logit + margin)
}

/// For each row, the share of the other class that it is ordered correctly against. A tie counts half.
fn placements(scores: &[f64], is_positive: &[bool], weights: &[Vec<f64>; 2], totals: [f64; 2]) -> Vec<f64> {
    let mut sorted: Vec<(f64, usize)> = scores.iter().copied().zip(0..).collect();
    sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let (mut placements, mut below) = (vec![0.0; scores.len()], [0.0; 2]);
    for tied in sorted.chunk_by(|a, b| a.0 == b.0) {
        let here = weights.each_ref().map(|weights| tied.iter().map(|&(_, row)| weights[row]).sum::<f64>());
        let share_below = |class: usize| (below[class] + here[class] / 2.0) / totals[class];
        for &(_, row) in tied {
            placements[row] = if is_positive[row] { share_below(0) } else { 1.0 - share_below(1) };
        }
        below = [below[0] + here[0], below[1] + here[1]];
    }
    placements
}
