//! The best place to cut one column's order.

use std::iter::Sum;
use std::ops::{AddAssign, Range, Sub};

use super::order::{rises, row_of};
use super::targets::{Impurity, NodeTargets};
use crate::numeric::simd::vectorised;

/// Running sums are taken this many rows at a time, and then scored as vectors.
const BLOCK: usize = 128;

/// A place to cut. Scores compare only within a node, and higher is better.
#[derive(Debug, Clone, Copy)]
pub(super) struct Cut {
    pub score: f64,
    pub left_rows: usize,
}

/// Working memory of one thread's scans.
pub(super) struct Buffers {
    values: [f64; BLOCK],
    weights: [f64; BLOCK],
    scores: [i64; BLOCK],
    class_weights: Vec<i64>,
}

impl Default for Buffers {
    fn default() -> Self {
        Self { values: [0.0; BLOCK], weights: [0.0; BLOCK], scores: [0; BLOCK], class_weights: Vec::new() }
    }
}

/// What all the scans of one tree share.
pub(super) struct Scanner {
    impurity: Impurity,
    min_leaf_size: usize,
    /// `count × ln(count)` in fixed point, for the entropy of rows without weights.
    entropy_terms: Vec<i64>,
}

impl Scanner {
    pub fn new(impurity: Impurity, min_leaf_size: usize, rows: usize, weighted: bool) -> Self {
        let counts = if impurity == Impurity::Entropy && !weighted { rows as i64 + 1 } else { 0 };
        let scale = (1_u64 << 52) as f64 / rows as f64;
        let entropy_terms = (0..counts).map(|count| (entropy_term(count) * scale) as i64).collect();
        Self { impurity, min_leaf_size, entropy_terms }
    }

    /// The best cut between unequal values that leaves both sides large enough; the first, if several tie.
    pub fn best_cut(&self, order: &[u32], targets: &NodeTargets, buffers: &mut Buffers) -> Option<Cut> {
        // The rows that may be the last on the left.
        let ends = self.min_leaf_size - 1..order.len() - self.min_leaf_size;
        if targets.classes.is_empty() {
            return vectorised(
                #[inline(always)]
                || scan_values(order, ends, targets, buffers),
            );
        }
        let scan = ClassScan { order, ends, targets, left: &mut buffers.class_weights };
        // Up to a constant, weight × impurity is -Σ c² / w for Gini and w ln w - Σ c ln c for entropy.
        match (self.impurity, targets.weights.is_empty()) {
            (Impurity::Entropy, true) => {
                let term = |count: i64| self.entropy_terms[count as usize];
                scan.run(term, |sum, weight| (sum - term(weight)) as f64)
            }
            (Impurity::Entropy, false) => {
                let term = |weight: i64| entropy_term(weight) as i64;
                scan.run(term, |sum, weight| (sum - term(weight)) as f64)
            }
            (_, true) => scan.run(|count| count * count, |sum, weight| sum as f64 / weight as f64),
            (_, false) => scan.run(|weight| i128::from(weight).pow(2), |sum, weight| sum as f64 / weight as f64),
        }
    }
}

fn entropy_term(weight: i64) -> f64 {
    weight as f64 * (weight.max(1) as f64).ln()
}

/// With sums s and weights w on each side, squared error falls in proportion to (s₁w₂ - s₂w₁)² / (w₁w₂).
#[inline(always)]
fn scan_values(order: &[u32], ends: Range<usize>, targets: &NodeTargets, buffers: &mut Buffers) -> Option<Cut> {
    const BARRED: i64 = -1;
    let (values, weights) = (&targets.values[..], &targets.weights[..]);
    let sum_before = |of: &[f64]| order[..ends.start].iter().map(|&entry| of[row_of(entry)]).sum::<f64>();
    let mut value = sum_before(values);
    let mut weight = if weights.is_empty() { 0.0 } else { sum_before(weights) };
    let (mut best, mut left_rows) = (BARRED, 0);
    for start in ends.clone().step_by(BLOCK) {
        let len = BLOCK.min(ends.end - start);
        let (entries, following) = (&order[start..][..len], &order[start + 1..][..len]);
        let (left_values, left_weights) = (&mut buffers.values[..len], &mut buffers.weights[..len]);
        if weights.is_empty() {
            for (sum, &entry) in left_values.iter_mut().zip(entries) {
                value += values[row_of(entry)];
                *sum = value;
            }
            left_weights.iter_mut().zip(start as i32 + 1..).for_each(|(sum, rows)| *sum = f64::from(rows));
        } else {
            for row in 0..len {
                value += values[row_of(entries[row])];
                weight += weights[row_of(entries[row])];
                (left_values[row], left_weights[row]) = (value, weight);
            }
        }
        // The bits of non-negative floats order as they do, and a maximum of integers vectorises.
        let (scores, mut top) = (&mut buffers.scores[..len], BARRED);
        for row in 0..len {
            let (right_value, right_weight) =
                (targets.total_value - left_values[row], targets.total_weight - left_weights[row]);
            let contrast = left_values[row] * right_weight - right_value * left_weights[row];
            let score = contrast * contrast / (left_weights[row] * right_weight);
            scores[row] = if rises(following[row]) { score.to_bits() as i64 } else { BARRED };
            top = top.max(scores[row]);
        }
        if top > best {
            (best, left_rows) = (top, start + 1 + scores.iter().take_while(|&&score| score != top).count());
        }
    }
    (best != BARRED).then(|| Cut { score: f64::from_bits(best as u64), left_rows })
}

struct ClassScan<'a> {
    order: &'a [u32],
    ends: Range<usize>,
    targets: &'a NodeTargets,
    left: &'a mut Vec<i64>,
}

impl ClassScan<'_> {
    /// Keeps each side's sum of `term` over its classes' weights. A row changes one term, however many classes there are.
    fn run<S>(self, term: impl Fn(i64) -> S, side_score: impl Fn(S, i64) -> f64) -> Option<Cut>
    where
        S: Copy + Default + Sum + AddAssign + Sub<Output = S>,
    {
        let Self { order, ends, targets, left } = self;
        let totals = &targets.class_totals[..];
        left.clear();
        left.resize(totals.len(), 0);
        let (mut left_sum, mut right_sum) = (S::default(), totals.iter().map(|&total| term(total)).sum::<S>());
        let (mut left_weight, total_weight) = (0, targets.total_weight as i64);
        let mut best = Cut { score: f64::NEG_INFINITY, left_rows: 0 };
        for (row, pair) in order[..=ends.end].windows(2).enumerate() {
            let (class, weight) = targets.classes[row_of(pair[0])];
            let on_left = &mut left[class as usize];
            let on_right = totals[class as usize] - *on_left;
            left_sum += term(*on_left + weight) - term(*on_left);
            right_sum += term(on_right - weight) - term(on_right);
            *on_left += weight;
            left_weight += weight;
            if rises(pair[1]) && row >= ends.start {
                let score = side_score(left_sum, left_weight) + side_score(right_sum, total_weight - left_weight);
                if score > best.score {
                    best = Cut { score, left_rows: row + 1 };
                }
            }
        }
        (best.left_rows > 0).then_some(best)
    }
}
