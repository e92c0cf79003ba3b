//! The weights that an ensemble gives its rows.
//!
//! Leaf sizes, penalties and priors are measured in rows of mean weight. If a few rows held nearly all the weight, the
//! others together would not fill one leaf, and no tree could split. So such rows are capped, except in leaves' values.

use crate::numeric::sum;

/// At most this many rows are capped. More heavy rows can be split among themselves.
const MOST_CAPPED: usize = 16;

/// No uncapped weight is larger, so that sums of them fit in single precision.
const HEAVIEST: f64 = 1e28;

/// From each row's positive share of the weight: capped weights with a mean of 1, and if the cap changed any, the
/// uncapped ones in the same unit.
pub(super) fn capped_and_uncapped(shares: &[f64]) -> (Vec<f64>, Option<Vec<f64>>) {
    let rows = shares.len() as f64;
    let Some(cap) = cap(shares) else { return (shares.iter().map(|share| share * rows).collect(), None) };
    let total: f64 = shares.iter().map(|share| share.min(cap)).sum();
    let capped = Vec::from_iter(shares.iter().map(|share| share.min(cap) / total * rows));
    let whole = (rows / total).min(HEAVIEST);
    let uncapped = shares.iter().zip(&capped).map(|(share, &capped)| (share * whole).max(capped)).collect();
    (capped, Some(uncapped))
}

/// If one of the heaviest rows outweighs all lighter ones together, the weight of those.
pub fn cap(weights: &[f64]) -> Option<f64> {
    let (mut weights, light) = (weights.to_vec(), weights.len() - MOST_CAPPED.min(weights.len() / 2));
    weights.select_nth_unstable_by(light - 1, f64::total_cmp);
    weights[light..].sort_unstable_by(f64::total_cmp);
    let mut lighter = sum::total(&weights[..light]);
    for &weight in &weights[light..] {
        if weight > lighter {
            return Some(lighter);
        }
        lighter += weight;
    }
    None
}
