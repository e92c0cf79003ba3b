//! Dealing a node's rows to its children.

use crate::numeric::parallel;

const ROWS_PER_JOB: usize = 1 << 13;

/// Moves the `rows` that go left to the front, and counts them. Both sides keep their order.
///
/// `spare` must be at least as long as `rows`.
pub fn partition<R: Copy + Send>(
    rows: &mut [R],
    spare: &mut [R],
    goes_right: impl Fn(R) -> bool + Copy + Sync,
) -> usize {
    let spare = &mut spare[..rows.len()];
    if rows.len() < 2 * ROWS_PER_JOB {
        let on_left = deal(rows, spare, goes_right);
        rows[on_left..].copy_from_slice(&spare[..spare.len() - on_left]);
        return on_left;
    }
    let jobs = rows.chunks_mut(ROWS_PER_JOB).zip(spare.chunks_mut(ROWS_PER_JOB));
    let counts = parallel::map(jobs, |(rows, spare)| deal(rows, spare, goes_right));
    let mut filled = 0;
    for (job, &count) in counts.iter().enumerate() {
        rows.copy_within(job * ROWS_PER_JOB..job * ROWS_PER_JOB + count, filled);
        filled += count;
    }
    let on_left = filled;
    for (spare, count) in spare.chunks(ROWS_PER_JOB).zip(counts) {
        let right = &spare[..spare.len() - count];
        rows[filled..][..right.len()].copy_from_slice(right);
        filled += right.len();
    }
    on_left
}

/// Leaves the left rows at the front of `rows`, and the others at the front of `right`.
#[inline(never)]
fn deal<R: Copy>(rows: &mut [R], right: &mut [R], goes_right: impl Fn(R) -> bool) -> usize {
    let mut on_right = 0;
    // Each row is written to both sides and only one advances, so there is no branch to mispredict.
    for place in 0..rows.len() {
        let row = rows[place];
        (rows[place - on_right], right[on_right]) = (row, row);
        on_right += usize::from(goes_right(row));
    }
    rows.len() - on_right
}
