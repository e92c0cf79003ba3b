//! Each column's rows in order of value. Columns are sorted once; folds and nodes inherit the order.
//!
//! An *order* lists entries `row << 1 | rises`, where `rises` says that the value exceeds the one before.

use ndarray::{ArrayView1, ArrayView2};

use crate::data::Cancel;
use crate::error::ModelError;
use crate::numeric::order::{accumulate, ordered_bits};
use crate::numeric::parallel;

/// The most rows that an entry can number.
pub(super) const MOST_ROWS: usize = 1 << 30;

/// Work on fewer entries than this stays on one thread, and within its cache.
pub(super) const SERIAL_ENTRIES: usize = 1 << 16;

/// How many orders of this many `rows` are worth a thread.
pub(super) fn orders_per_job(rows: usize) -> usize {
    SERIAL_ENTRIES.div_ceil(4 * rows)
}

pub(super) fn row_of(entry: u32) -> usize {
    (entry >> 1) as usize
}

pub(super) fn rises(entry: u32) -> bool {
    entry & 1 == 1
}

/// The order of every column, one after another.
pub(super) struct Orders {
    rows: usize,
    pub entries: Vec<u32>,
}

impl Orders {
    pub fn sort(x: ArrayView2<'_, f64>, cancel: Cancel<'_>) -> Result<Self, ModelError> {
        Self::build(x.nrows(), x.ncols(), cancel, |column, order| sort_column(x.column(column), order))
    }

    /// What [`sort`](Self::sort) would give on `rows`, which may repeat, up to the order of equal values.
    pub fn restrict(&self, rows: &[usize], cancel: Cancel<'_>) -> Result<Self, ModelError> {
        const NONE: u32 = u32::MAX;
        let (mut last_copy, mut earlier_copy) = (vec![NONE; self.rows], Vec::with_capacity(rows.len()));
        for (copy, &row) in rows.iter().enumerate() {
            earlier_copy.push(std::mem::replace(&mut last_copy[row], (copy as u32) << 1));
        }
        let repeats = earlier_copy.iter().any(|&copy| copy != NONE);
        Self::build(rows.len(), self.entries.len() / self.rows, cancel, |column, restricted| {
            let order = &self.entries[column * self.rows..][..self.rows];
            if !repeats {
                return partition(order, &last_copy, restricted, &mut vec![0; self.rows - rows.len()]);
            }
            let (mut filled, mut risen) = (0, 0);
            for &entry in order {
                risen |= entry & 1;
                let mut copy = last_copy[row_of(entry)];
                while copy != NONE {
                    restricted[filled] = copy | std::mem::take(&mut risen);
                    (filled, copy) = (filled + 1, earlier_copy[row_of(copy)]);
                }
            }
        })
    }

    fn build(
        rows: usize,
        columns: usize,
        cancel: Cancel<'_>,
        fill: impl Fn(usize, &mut [u32]) + Sync,
    ) -> Result<Self, ModelError> {
        let mut entries = vec![0; rows * columns];
        let fill = |(column, order)| cancel.check().map(|()| fill(column, order));
        parallel::map_in_batches(entries.chunks_mut(rows).enumerate(), orders_per_job(rows), fill);
        cancel.check().map(|()| Self { rows, entries })
    }
}

/// Deals `order` to two sides, keeping its order. `moves[row]` is `new_row << 1 | goes_right`.
pub(super) fn partition(order: &[u32], moves: &[u32], left: &mut [u32], right: &mut [u32]) {
    let (mut on_left, mut on_right, mut left_risen, mut right_risen) = (0, 0, 0, 0);
    // Each entry is written to both sides and only one advances, so there is no branch to mispredict.
    for &entry in order {
        let (Some(left), Some(right)) = (left.get_mut(on_left), right.get_mut(on_right)) else { break };
        let moved = moves[row_of(entry)];
        let goes_right = moved & 1;
        left_risen |= entry & 1;
        right_risen |= entry & 1;
        *left = moved | left_risen;
        *right = (moved ^ 1) | right_risen;
        left_risen &= goes_right;
        right_risen &= !goes_right;
        on_left += 1 - goes_right as usize;
        on_right += goes_right as usize;
    }
    let (rest, mut risen) =
        if on_left < left.len() { (&mut left[on_left..], left_risen) } else { (&mut right[on_right..], right_risen) };
    for (slot, &entry) in rest.iter_mut().zip(&order[on_left + on_right..]) {
        *slot = (moves[row_of(entry)] & !1) | (entry & 1) | std::mem::take(&mut risen);
    }
}

/// Sorts by the leading 32 bits that vary, then settles each run that those leave tied.
fn sort_column(values: ArrayView1<'_, f64>, order: &mut [u32]) {
    let keys: Vec<u64> = values.iter().map(|&value| ordered_bits(value)).collect();
    let (least, most) = keys.iter().fold((u64::MAX, 0), |(least, most), &key| (least.min(key), most.max(key)));
    let shift = 32_u32.saturating_sub((most - least).leading_zeros());
    let mut items: Vec<u64> = keys.iter().zip(0..).map(|(key, row)| ((key - least) >> shift) << 32 | row).collect();
    sort_by_high_half(&mut items);

    let key = |item: u64| keys[item as u32 as usize];
    let mut slots = order.iter_mut();
    for run in items.chunk_by_mut(|a, b| a >> 32 == b >> 32) {
        if run.len() > 1 {
            run.sort_unstable_by_key(|&item| key(item));
        }
        for (position, (&item, slot)) in run.iter().zip(&mut slots).enumerate() {
            *slot = (item as u32) << 1 | u32::from(position == 0 || key(item) != key(run[position - 1]));
        }
    }
}

/// A radix sort, least significant digit first.
fn sort_by_high_half(items: &mut Vec<u64>) {
    const DIGIT_BITS: usize = 11;
    const BUCKETS: usize = 1 << DIGIT_BITS;
    if items.len() < BUCKETS / 2 {
        return items.sort_unstable();
    }
    let digit = |item: u64, place: usize| (item >> (32 + place * DIGIT_BITS)) as usize % BUCKETS;
    let mut counts = [[0_u32; BUCKETS]; 3];
    for &item in items.iter() {
        (0..3).for_each(|place| counts[place][digit(item, place)] += 1);
    }
    let mut sorted = vec![0; items.len()];
    for (place, next) in counts.iter_mut().enumerate() {
        if next[digit(items[0], place)] as usize == items.len() {
            continue;
        }
        accumulate(next);
        for &item in items.iter() {
            let slot = &mut next[digit(item, place)];
            sorted[*slot as usize] = item;
            *slot += 1;
        }
        std::mem::swap(items, &mut sorted);
    }
}
