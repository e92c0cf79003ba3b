//! Small pieces of ordering and counting that several modules need.

use std::ops::Add;

use super::parallel;

/// The position of the largest value, the first if tied. It is 0 if there are none.
#[inline]
pub(crate) fn first_largest(values: impl IntoIterator<Item = f64>) -> usize {
    let larger = |best: (usize, f64), next: (usize, f64)| if next.1 > best.1 { next } else { best };
    values.into_iter().enumerate().fold((0, f64::NEG_INFINITY), larger).0
}

/// One more than the largest of `codes`: the length of a table that they index.
pub(crate) fn code_bound(codes: &[u32]) -> usize {
    codes.iter().copied().max().map_or(0, |largest| largest as usize + 1)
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

/// Each of `times` once, in order.
pub(crate) fn distinct_times(times: &[i64]) -> Vec<i64> {
    let is_sorted = times.is_sorted();
    if !is_sorted && let Some(distinct) = distinct_by_bitmap(times) {
        return distinct;
    }
    let mut distinct = times.to_vec();
    if !is_sorted {
        parallel::sort_by(&mut distinct, i64::cmp);
    }
    distinct.dedup();
    distinct
}

/// Sorts in linear time, if a bit for every time from the first to the last takes no more room than the times.
fn distinct_by_bitmap(times: &[i64]) -> Option<Vec<i64>> {
    let (first, last) =
        times.iter().fold((i64::MAX, i64::MIN), |(first, last), &time| (first.min(time), last.max(time)));
    let words = usize::try_from(last.abs_diff(first) / 64 + 1).ok().filter(|&words| words <= times.len())?;
    let mut bitmap = vec![0_u64; words];
    for offset in times.iter().map(|time| time.abs_diff(first)) {
        bitmap[(offset / 64) as usize] |= 1 << (offset % 64);
    }
    let mut distinct = Vec::with_capacity(bitmap.iter().map(|word| word.count_ones() as usize).sum());
    for (number, mut word) in (0..).zip(bitmap) {
        while word != 0 {
            distinct.push(first + 64 * number + i64::from(word.trailing_zeros()));
            word &= word - 1;
        }
    }
    Some(distinct)
}
