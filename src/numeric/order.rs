//! Small pieces of ordering and counting that several modules need.

use std::ops::Add;

/// The position of the largest value, the first if tied. It is 0 if there are none.
#[inline]
pub(crate) fn first_largest(values: impl IntoIterator<Item = f64>) -> usize {
    let larger = |best: (usize, f64), next: (usize, f64)| if next.1 > best.1 { next } else { best };
    values.into_iter().enumerate().fold((0, f64::NEG_INFINITY), larger).0
}

/// Replaces each count by the sum of those before it, as a counting sort needs.
#[inline]
pub(crate) fn accumulate<N: Copy + Default + Add<Output = N>>(counts: &mut [N]) {
    counts.iter_mut().fold(N::default(), |sum, count| sum + std::mem::replace(count, sum));
}

/// An integer that compares as `value` does. Adding zero makes the two zeros one.
#[inline]
pub(crate) fn ordered_bits(value: f64) -> u64 {
    let bits = (value + 0.0).to_bits();
    bits ^ ((bits as i64 >> 63) as u64 | 1 << 63)
}

/// The inverse of [`ordered_bits`].
#[inline]
pub(crate) fn from_ordered_bits(bits: u64) -> f64 {
    f64::from_bits(bits ^ ((!bits as i64 >> 63) as u64 | 1 << 63))
}

/// Ranks from 0. Equal values share the mean of theirs.
pub(crate) fn midranks(values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_unstable_by(|&a, &b| values[a].total_cmp(&values[b]));
    let (mut ranks, mut before) = (vec![0.0; values.len()], 0);
    for equal in order.chunk_by(|&a, &b| values[a] == values[b]) {
        equal.iter().for_each(|&row| ranks[row] = before as f64 + (equal.len() - 1) as f64 / 2.0);
        before += equal.len();
    }
    ranks
}
