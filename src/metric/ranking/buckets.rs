//! Sorting by distribution: scores become integer keys, which are dealt into buckets small enough for the cache.

use ndarray::ArrayView1;

use crate::numeric::order::{accumulate, from_ordered_bits, ordered_bits};

/// The rows that a bucket is meant to hold.
const BUCKET_ROWS: usize = 1 << 14;

/// Dealing rows to more places than this at once misses the cache.
const MOST_BUCKETS: usize = 1 << 10;

const SAMPLES_PER_BUCKET: usize = 32;

/// An integer that falls as the score rises, so that ascending keys run from the best score down.
pub(super) fn key_of(score: f64) -> u64 {
    !ordered_bits(score)
}

pub(super) fn score_of(key: u64) -> f64 {
    from_ordered_bits(!key)
}

/// Cells of equal width over a range of keys. A key outside it falls in the nearest cell.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    least: u64,
    shift: u32,
    last: u64,
}

impl Grid {
    /// Between `cells` and four times as many cells over the range of `keys`, if it is that wide.
    pub fn over(keys: impl Iterator<Item = u64>, cells: usize) -> Self {
        let (least, most) = keys.fold((u64::MAX, 0), |(least, most), key| (least.min(key), most.max(key)));
        let span = most.saturating_sub(least);
        let shift = span.max(1).ilog2().saturating_sub(cells.max(1).ilog2() + 1);
        Self { least, shift, last: span >> shift }
    }

    pub fn cells(self) -> usize {
        self.last as usize + 1
    }

    pub fn cell(self, key: u64) -> usize {
        (key.saturating_sub(self.least) >> self.shift).min(self.last) as usize
    }
}

/// Ranges of keys that hold about equally many rows, going by a sample. Only speed depends on how well they do.
pub(super) struct Buckets {
    grid: Grid,
    bucket_of_cell: Vec<u16>,
    pub len: usize,
}

impl Buckets {
    pub fn of(scores: ArrayView1<'_, f64>) -> Self {
        let len = (scores.len() / BUCKET_ROWS).clamp(1, MOST_BUCKETS);
        if len == 1 {
            return Self { grid: Grid::over(std::iter::empty(), 1), bucket_of_cell: vec![0], len };
        }
        let stride = scores.len() / (len * SAMPLES_PER_BUCKET);
        let mut sample: Vec<u64> = (0..len * SAMPLES_PER_BUCKET).map(|draw| key_of(scores[draw * stride])).collect();
        sample.sort_unstable();
        let bounds: Vec<u64> = sample.into_iter().step_by(SAMPLES_PER_BUCKET).skip(1).collect();
        let grid = Grid::over(bounds.iter().copied(), 16 * len);
        let mut bucket_of_cell = vec![0; grid.cells()];
        bounds.iter().for_each(|&bound| bucket_of_cell[grid.cell(bound)] += 1);
        accumulate(&mut bucket_of_cell);
        Self { grid, bucket_of_cell, len }
    }

    pub fn bucket(&self, key: u64) -> usize {
        usize::from(self.bucket_of_cell[self.grid.cell(key)])
    }
}

/// `items` in order of their cells, and where each cell ends.
pub(super) fn deal<V: Copy + Default>(items: &[V], cells: usize, cell: impl Fn(&V) -> usize) -> (Vec<V>, Vec<u32>) {
    let mut next = vec![0u32; cells];
    items.iter().for_each(|item| next[cell(item)] += 1);
    accumulate(&mut next);
    let mut dealt = vec![V::default(); items.len()];
    for item in items {
        let place = &mut next[cell(item)];
        dealt[*place as usize] = *item;
        *place += 1;
    }
    (dealt, next)
}

/// `items` in order of their keys.
pub(super) fn sorted(items: &[(u64, f64)]) -> Vec<(u64, f64)> {
    let grid = Grid::over(items.iter().map(|item| item.0), items.len());
    let (mut items, ends) = deal(items, grid.cells(), |item| grid.cell(item.0));
    let mut start = 0;
    for end in ends {
        if end - start > 1 {
            items[start as usize..end as usize].sort_unstable_by_key(|item| item.0);
        }
        start = end;
    }
    items
}
