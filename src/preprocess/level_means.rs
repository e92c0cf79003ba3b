//! What target encoding and the ensembles agree on about the mean target of a level.

/// The bounds of the weight that each level starts with.
const LEAST_PRIOR: f64 = 0.1;
const MOST_PRIOR: f64 = 100.0;

const MOST_CLASSES: usize = 8;

/// The classes whose shares become features, given the weight of each: the commonest. Of two, one says all.
pub(crate) fn classes_to_encode(weights: &[f64]) -> Vec<usize> {
    let mut commonest = Vec::from_iter(0..weights.len());
    commonest.sort_by(|&a, &b| weights[b].total_cmp(&weights[a]));
    commonest.truncate(if weights.len() == 2 { 1 } else { MOST_CLASSES });
    commonest
}

/// The rows at the mean of all that each level is taken to start with: the variance within levels over that between
/// them (Bühlmann's credibility). A mean then deserves the same trust whether few rows made it or many.
///
/// Each row has one of `count` `slots`. The `outcomes` have mean 0, and the `weights` are positive with mean 1.
pub(crate) fn prior_weight(slots: &[usize], count: usize, outcomes: &[f64], weights: &[f64]) -> f64 {
    let (mut sums, mut squares) = (vec![(0.0, 0.0); count], 0.0);
    for ((&slot, outcome), weight) in slots.iter().zip(outcomes).zip(weights) {
        sums[slot] = (sums[slot].0 + weight * outcome, sums[slot].1 + weight);
        squares += weight * outcome * outcome;
    }
    sums.retain(|&(_, weight)| weight > 0.0);
    let (rows, present) = (slots.len() as f64, sums.len() as f64);
    let explained: f64 = sums.iter().map(|(sum, weight)| sum * sum / weight).sum();
    let within = (squares - explained) / (rows - present);
    let spread = rows - sums.iter().map(|(_, weight)| weight * weight).sum::<f64>() / rows;
    let between = (explained - (present - 1.0) * within) / spread;
    if between > 0.0 { (within / between).clamp(LEAST_PRIOR, MOST_PRIOR) } else { MOST_PRIOR }
}
