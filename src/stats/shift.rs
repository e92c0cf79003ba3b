//! Whether two sets of rows, which are worth `[m, n]` independent ones, have one distribution.

use statrs::function::erf::erfc;
use statrs::function::gamma::gamma_ur;

/// A column is reported below this p-value, after adjusting for the number of columns.
pub(crate) const SHIFT_SIGNIFICANCE: f64 = 0.01;

/// On many rows even a harmless difference is significant, so the distance must also reach this.
pub(crate) const LEAST_SHIFT: f64 = 0.05;

/// Cells expected fewer times than this on a side are pooled, for the chi-squared approximation.
pub(crate) const LEAST_EXPECTED: f64 = 5.0;

/// The p-value of a Kolmogorov-Smirnov distance D: 2 exp(−2 D² mn / (m + n)), the tail of the limiting law.
pub(crate) fn kolmogorov_tail(distance: f64, [m, n]: [f64; 2]) -> f64 {
    2.0 * (-2.0 * distance * distance * m * n / (m + n)).exp()
}

/// The total variation distance and its chi-squared p-value, from each cell's `shares` of the two sides.
///
/// The shares that are `rare` join those of the cells that are too small.
pub(crate) fn chi_squared(shares: Vec<[f64; 2]>, rare: [f64; 2], [m, n]: [f64; 2]) -> (f64, f64) {
    let overall = |&[a, b]: &[f64; 2]| (m * a + n * b) / (m + n);
    let (mut cells, small): (Vec<[f64; 2]>, Vec<_>) =
        shares.into_iter().partition(|cell| overall(cell) * m.min(n) >= LEAST_EXPECTED);
    cells.push(small.iter().fold(rare, |sum, cell| [sum[0] + cell[0], sum[1] + cell[1]]));
    cells.retain(|cell| overall(cell) > 0.0);
    let distance = cells.iter().map(|[a, b]| (a - b).abs()).sum::<f64>() / 2.0;
    let statistic = m * n / (m + n) * cells.iter().map(|cell| (cell[0] - cell[1]).powi(2) / overall(cell)).sum::<f64>();
    let is_testable = cells.len() > 1 && statistic > 0.0;
    (distance, if is_testable { gamma_ur((cells.len() - 1) as f64 / 2.0, statistic / 2.0) } else { 1.0 })
}

/// The second side's mean rank less the first's, and its p-value by Wilcoxon's test, from the `shares` of ordered
/// cells.
pub(crate) fn rank_sum(shares: &[[f64; 2]], [m, n]: [f64; 2]) -> (f64, f64) {
    let overall = Vec::from_iter(shares.iter().map(|[a, b]| (m * a + n * b) / (m + n)));
    let ranks = mid_ranks(&overall);
    let lead: f64 = shares.iter().zip(&ranks).map(|([a, b], rank)| (b - a) * rank).sum();
    let spread: f64 = overall.iter().zip(&ranks).map(|(share, rank)| share * (rank - 0.5).powi(2)).sum();
    (lead, if spread > 0.0 { erfc(lead.abs() / (2.0 * spread * (1.0 / m + 1.0 / n)).sqrt()) } else { 1.0 })
}

/// The middle of each bin, from 0 to 1, if the rows that `counts` tells of are put in order.
pub(super) fn mid_ranks(counts: &[f64]) -> Vec<f64> {
    let (total, mut below) = (counts.iter().sum::<f64>(), 0.0);
    let middle = |count: &f64| {
        below += count;
        (below - count / 2.0) / total
    };
    counts.iter().map(middle).collect()
}
