//! The Mann-Whitney count of one bucket, without sorting it.

use super::buckets::{Grid, deal};

/// A cell with at most this many keys is compared whole, without a branch.
const WINDOW: usize = 4;

/// Twice the number of pairs whose key from `firsts` is below its key from `seconds`, plus the number that tie.
pub(super) fn doubled_wins(firsts: &[u64], seconds: &[u64]) -> u128 {
    if firsts.len() > seconds.len() {
        // Looking a key up costs less than dealing it.
        return 2 * firsts.len() as u128 * seconds.len() as u128 - doubled_wins(seconds, firsts);
    }
    let grid = Grid::over(firsts.iter().copied(), firsts.len());
    let (mut keys, mut bounds) = deal(firsts, grid.cells(), |&key| grid.cell(key));
    bounds.insert(0, 0);
    for cell in bounds.windows(2).filter(|cell| (cell[1] - cell[0]) as usize > WINDOW) {
        keys[cell[0] as usize..cell[1] as usize].sort_unstable();
    }
    // Keys past a cell are above any that falls in it. So is this padding, which is the key of no number.
    keys.extend([u64::MAX; WINDOW]);
    let wins_against = |&second: &u64| {
        let cell = grid.cell(second);
        let (start, end) = (bounds[cell] as usize, bounds[cell + 1] as usize);
        let within = if end - start <= WINDOW {
            keys[start..start + WINDOW].iter().map(|&key| usize::from(key < second) + usize::from(key <= second)).sum()
        } else {
            let keys = &keys[start..end];
            keys.partition_point(|&key| key < second) + keys.partition_point(|&key| key <= second)
        };
        (2 * start + within) as u128
    };
    seconds.iter().map(wins_against).sum()
}
