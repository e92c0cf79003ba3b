//! The targets of one node: what it predicts, and the form in which scans add them up.
//!
//! Scans see whole numbers, scaled afresh in each node. Their sums are exact, so two columns that
//! cut the rows alike tie exactly, whatever the order in which each adds them.

use super::nodes::Summary;
use super::tally::ClassTally;
use crate::numeric::moments::{Moments, power_of_two_below};

/// One training row.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Sample {
    /// The value, or the class code.
    pub target: f64,
    /// Positive.
    pub weight: f64,
    /// The row of the feature matrix.
    pub row: usize,
}

/// What a split reduces.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Impurity {
    SquaredError,
    Gini,
    Entropy,
}

/// One node's targets. The buffers are reused from node to node.
#[derive(Default)]
pub(super) struct NodeTargets {
    /// Each row's weight as a whole number. Empty if the rows have no weights.
    pub weights: Vec<f64>,
    pub total_weight: f64,
    /// Each row's weight × target as a whole number. Empty if `classes` is used instead.
    pub values: Vec<f64>,
    pub total_value: f64,
    /// Each row's class, numbered among those in the node, and its weight.
    pub classes: Vec<(u32, i64)>,
    pub class_totals: Vec<i64>,
    tally: ClassTally,
}

impl NodeTargets {
    /// What a leaf of `samples` predicts. Its class shares are appended to `shares`.
    pub fn summarise(&mut self, samples: &[Sample], impurity: Impurity, shares: &mut Vec<(u32, f64)>) -> Summary {
        let first_share = shares.len();
        let (weight, prediction, mean_impurity);
        if impurity == Impurity::SquaredError {
            let moments = Moments::of(samples.iter().map(|sample| (sample.target, sample.weight)));
            (weight, prediction, mean_impurity) = (moments.weight, moments.mean(), moments.spread / moments.weight);
        } else {
            self.tally.clear();
            samples.iter().for_each(|sample| _ = self.tally.add(sample.target as u32, sample.weight));
            weight = self.tally.present.iter().map(|class| class.1).sum();
            shares.extend(self.tally.present.iter().map(|&(code, total)| (code, total / weight)));
            let own = &mut shares[first_share..];
            own.sort_unstable_by_key(|class| class.0);
            prediction = f64::from(own.iter().fold(own[0], |best, &next| if next.1 > best.1 { next } else { best }).0);
            let term = |share: f64| match impurity {
                Impurity::Entropy => -share * share.max(f64::MIN_POSITIVE).log2(),
                _ => share * (1.0 - share),
            };
            mean_impurity = own.iter().map(|class| term(class.1)).sum();
        }
        Summary { rows: samples.len(), weight, prediction, impurity: mean_impurity, shares: first_share..shares.len() }
    }

    /// Readies the node that was last summarised for scanning.
    pub fn prepare(&mut self, samples: &[Sample], summary: &Summary, impurity: Impurity, weighted: bool) {
        self.weights.clear();
        self.values.clear();
        self.classes.clear();
        self.total_weight = samples.len() as f64;
        if weighted {
            let whole = whole_numbers(summary.weight);
            self.weights.extend(samples.iter().map(|sample| whole(sample.weight).max(1.0)));
            self.total_weight = self.weights.iter().sum();
        }
        let weight = |row: usize| if weighted { self.weights[row] } else { 1.0 };
        if impurity == Impurity::SquaredError {
            // Measured from a target near the mean, offsets cancel and whole targets stay whole.
            let distance = |target: f64| (target - summary.prediction).abs();
            let nearer =
                |best: f64, next: &Sample| if distance(next.target) < distance(best) { next.target } else { best };
            let centre = samples.iter().fold(samples[0].target, nearer);
            let deviations = samples.iter().map(|sample| sample.weight * (sample.target - centre));
            let whole = whole_numbers(deviations.clone().map(f64::abs).sum());
            self.values.extend(deviations.map(whole));
        } else if impurity == Impurity::Gini && self.tally.present.len() == 2 {
            // The Gini impurity of two classes is twice the variance of either's indicator.
            let is_commonest = |sample: &Sample| f64::from(sample.target == summary.prediction);
            self.values.extend(samples.iter().enumerate().map(|(row, sample)| weight(row) * is_commonest(sample)));
        } else {
            let class = |sample: &Sample| self.tally.place_of(sample.target as u32);
            self.classes.extend(samples.iter().enumerate().map(|(row, sample)| (class(sample), weight(row) as i64)));
            self.class_totals.clear();
            self.class_totals.resize(self.tally.present.len(), 0);
            self.classes.iter().for_each(|&(class, weight)| self.class_totals[class as usize] += weight);
        }
        self.total_value = self.values.iter().sum();
    }
}

/// Scales numbers whose magnitudes add up to `total` to whole ones whose every sum an `f64` holds exactly.
fn whole_numbers(total: f64) -> impl Fn(f64) -> f64 {
    let scale = power_of_two_below(total).recip();
    move |value| (value * scale * (1_u64 << 51) as f64) as i64 as f64
}
