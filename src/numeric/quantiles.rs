//! Weighted quantiles, and rough medians from a few rows.

use std::ops::Range;

use super::order::{from_ordered_bits, ordered_bits};
use super::weights::{has_weight, weight_of};
use super::{parallel, sum};

/// The most rows behind a rough figure.
const SAMPLE: usize = 63;

/// A histogram has a cell for about this many rows, up to the most cells.
const ROWS_PER_CELL: usize = 16;
const MOST_CELLS: usize = 1 << 12;

/// A few of `0..len`, evenly spaced.
pub(crate) fn sample_of(len: usize) -> impl Iterator<Item = usize> + Clone {
    (0..len).step_by(len.div_ceil(SAMPLE).max(1))
}

/// The upper median of `values`, which it reorders.
#[cfg(feature = "models")]
pub(crate) fn middle(values: &mut [f64]) -> Option<f64> {
    (!values.is_empty()).then(|| *values.select_nth_unstable_by(values.len() / 2, f64::total_cmp).1)
}

/// The [`middle`] of each column over a few `rows`, or 0 if there are none.
#[cfg(feature = "models")]
pub(crate) fn column_middles(x: ndarray::ArrayView2<'_, f64>, rows: &[usize]) -> Vec<f64> {
    let mut values = vec![0.0; rows.len()];
    let of_column = |column: usize| {
        values.iter_mut().zip(rows).for_each(|(value, &row)| *value = x[[row, column]]);
        middle(&mut values).unwrap_or(0.0)
    };
    (0..x.ncols()).map(of_column).collect()
}

/// A bound on the rounding error in a share of the total weight of `rows` rows. Shares that are closer count as equal.
pub(crate) fn quantile_slack(rows: usize) -> f64 {
    (rows + 1) as f64 * f64::EPSILON
}

/// The values at which the weight so far reaches each of `shares`, or the midpoint where that falls between two.
/// `None` if no row has weight. No row's `value` may be NaN, unless its weight is 0.
///
/// This is Hyndman and Fan's definition 2. Under it, doubling a row's weight is the same as repeating the row.
/// A histogram leaves only the few values near each quantile to be put in order.
pub(crate) fn quantiles<const N: usize>(
    len: usize,
    value: impl Fn(usize) -> f64 + Sync,
    weights: Option<&[f64]>,
    shares: [f64; N],
) -> Option<[f64; N]> {
    let count = (len / ROWS_PER_CELL).clamp(1, MOST_CELLS);
    let [low, high] = bulk(sample_of(len).map(&value).collect());
    let (scale, last_cell) = (count as f64 / (high - low), (count - 1) as f64);
    // The answer is exact for any `cell` that never falls as the value rises. The range affects only speed.
    let cell = |row: usize| ((value(row) - low) * scale).max(0.0).min(last_cell) as u32 as usize;
    let cells = sum::histogram(len, weights, count, |cells, row, weight| cells[cell(row)] += weight);
    let total = sum::total(&cells);

    let mut found = [0.0; N];
    for (found, share) in found.iter_mut().zip(shares) {
        let goals = [share - quantile_slack(len), share + quantile_slack(len)].map(|share| share * total);
        let (first, below) = reach(cells.iter().copied(), 0.0, goals[0])?;
        let (last, _) = reach(cells.iter().copied(), 0.0, goals[1])?;
        // One comparison, since a branch on either bound alone would go both ways at random.
        let is_near = |&row: &usize| cell(row).wrapping_sub(first) <= last - first && has_weight(weights, row);
        let gather = |rows: Range<usize>| {
            rows.filter(is_near).map(|row| (ordered_bits(value(row)), weight_of(weights, row))).collect()
        };
        let mut near: Vec<(u64, f64)> = parallel::reduce(0..len, sum::CHUNK, &gather, &parallel::joined);
        near.sort_unstable_by_key(|&(bits, _)| bits);
        let at = |goal| Some(from_ordered_bits(near[reach(near.iter().map(|pair| pair.1), below, goal)?.0].0));
        *found = at(goals[0])?.midpoint(at(goals[1])?);
    }
    Some(found)
}

/// A range that holds most of `sample`, whatever its outliers.
fn bulk(mut sample: Vec<f64>) -> [f64; 2] {
    sample.sort_unstable_by(f64::total_cmp);
    let tail = sample.len() / 16;
    [sample.get(tail), sample.iter().nth_back(tail)].map(|end| end.copied().unwrap_or(0.0))
}

/// The first positive weight that brings `start` up to `goal`, or else the last one, and the sum before it.
fn reach(weights: impl Iterator<Item = f64>, start: f64, goal: f64) -> Option<(usize, f64)> {
    let (mut sum, mut found) = (start, None);
    for (position, weight) in weights.enumerate().filter(|&(_, weight)| weight > 0.0) {
        found = Some((position, sum));
        sum += weight;
        if sum >= goal {
            break;
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::random::Random;

    #[test]
    fn quantiles_equal_those_of_the_sorted_and_repeated_rows() {
        let mut random = Random::new(1);
        let kinds: [fn(f64) -> f64; 6] = [
            |draw| draw,
            |draw| (draw / 400.0).floor(),
            |draw| 1.7e15 + draw,
            |draw| (draw / 2.0).exp2() * if draw % 2.0 == 0.0 { 1.0 } else { -1.0 },
            |draw| if draw > 700.0 { f64::INFINITY } else { draw * 1e-310 },
            |draw| if draw > 990.0 { draw } else { -3.0 },
        ];
        for (len, kind) in [1, 2, 40, 1000, 70_000].into_iter().flat_map(|len| kinds.map(|kind| (len, kind))) {
            let values: Vec<f64> = (0..len).map(|_| kind(random.below(1000) as f64)).collect();
            let copies: Vec<usize> = (0..len).map(|row| random.below(3) + usize::from(row == 0)).collect();
            let mut sorted: Vec<f64> = (0..len).flat_map(|row| vec![values[row]; copies[row]]).collect();
            let weights: Vec<f64> = copies.iter().map(|&copies| 0.1 * copies as f64).collect();
            let shares = [0.0, 0.1, 0.5, 0.9, 1.0];
            let plain = quantiles(sorted.len(), |row| sorted[row], None, shares);
            sorted.sort_by(f64::total_cmp);
            let expected = [0, 1, 5, 9, 10].map(|tenths| {
                let (reached, last) = (tenths * sorted.len(), sorted.len() - 1);
                sorted[reached.div_ceil(10).max(1) - 1].midpoint(sorted[(reached / 10).min(last)])
            });
            assert_eq!([plain, quantiles(len, |row| values[row], Some(&weights), shares)], [Some(expected); 2]);
        }
        assert_eq!(quantiles(2, |_| 1.0, Some(&[0.0; 2]), [0.5]), None);
    }
}
