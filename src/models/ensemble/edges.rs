//! Where a numeric feature's bins end.

use crate::models::branch::threshold_between;
use crate::numeric::order::{from_ordered_bits, ordered_bits};

/// A byte numbers the bins of values from 1, and keeps 0 for gaps.
pub const MOST_BINS: usize = 255;

/// Values repeat if each has this many rows on average.
const REPEATS: usize = 4;

/// Values are looked up this many at a time, so that their searches overlap.
const GROUP: usize = 4;

/// Rising thresholds. A value's bin is 1 + the number of them that it exceeds.
#[derive(Debug, Clone, PartialEq)]
pub struct Edges {
    thresholds: Vec<f64>,
    /// The same as a binary tree, padded with infinities. Its root is at 1, and the children of i at 2i and 2i + 1.
    tree: Box<[f64; 1 << u8::BITS]>,
    depth: u32,
}

impl Edges {
    /// There must be fewer than [`MOST_BINS`] `thresholds`.
    pub fn new(thresholds: Vec<f64>) -> Self {
        let depth = (thresholds.len() + 1).next_power_of_two().ilog2().max(1).next_multiple_of(2);
        let mut tree = Box::new([f64::INFINITY; 1 << u8::BITS]);
        for (rank, &threshold) in (1_usize..).zip(&thresholds) {
            tree[(1 << depth | rank) >> (rank.trailing_zeros() + 1)] = threshold;
        }
        Self { thresholds, tree, depth }
    }

    /// Gives each distinct value a bin if there are few enough, and otherwise makes about `bins` equally full ones.
    ///
    /// Values that mostly repeat, such as dates or list prices, often have effects of their own, and get all the bins.
    pub fn of(values: impl Iterator<Item = f64>, bins: usize) -> Self {
        let mut keys: Vec<u64> = values.filter(|value| !value.is_nan()).map(ordered_bits).collect();
        keys.sort_unstable();
        let runs: Vec<(f64, usize)> =
            keys.chunk_by(|a, b| a == b).map(|run| (from_ordered_bits(run[0]), run.len())).collect();
        let bins = if runs.len() * REPEATS <= keys.len() { MOST_BINS } else { bins };
        let size = if runs.len() <= MOST_BINS { 1 } else { bin_size(&runs, bins.min(MOST_BINS - 1)) };
        let (mut edges, mut held) = (Vec::new(), 0);
        for pair in runs.windows(2) {
            held += pair[0].1;
            // A value that fills a bin alone does not share it.
            if (held >= size || pair[1].1 >= size) && edges.len() + 1 < MOST_BINS {
                edges.push(threshold_between(pair[0].0, pair[1].0));
                held = 0;
            }
        }
        Self::new(edges)
    }

    pub fn thresholds(&self) -> &[f64] {
        &self.thresholds
    }

    /// One past the highest bin.
    pub fn end(&self) -> usize {
        self.thresholds.len() + 2
    }

    /// Fills `bins` with those of the values of `items`.
    #[inline]
    pub fn fill<I>(&self, bins: &mut [u8], items: &[I], value: impl Fn(&I) -> f64) {
        match self.depth {
            2 => self.fill_to_depth::<2, I>(bins, items, value),
            4 => self.fill_to_depth::<4, I>(bins, items, value),
            6 => self.fill_to_depth::<6, I>(bins, items, value),
            _ => self.fill_to_depth::<8, I>(bins, items, value),
        }
    }

    /// Binary searches without branches. At a known depth they need no bounds checks either.
    #[inline(always)]
    fn fill_to_depth<const DEPTH: usize, I>(&self, bins: &mut [u8], items: &[I], value: impl Fn(&I) -> f64) {
        let tree = &*self.tree;
        let step = |node: usize, value: f64| node + node + usize::from(tree[node] < value);
        let bin = |node: usize, value: f64| (node - (1 << DEPTH)) as u8 + u8::from(!value.is_nan());
        let ((groups, rest), (items, other_items)) = (bins.as_chunks_mut::<GROUP>(), items.as_chunks::<GROUP>());
        for (bins, items) in groups.iter_mut().zip(items) {
            let (values, mut nodes) = (items.each_ref().map(&value), [1; GROUP]);
            for _ in 0..DEPTH {
                nodes = std::array::from_fn(|place| step(nodes[place], values[place]));
            }
            (0..GROUP).for_each(|place| bins[place] = bin(nodes[place], values[place]));
        }
        for (own, value) in rest.iter_mut().zip(other_items.iter().map(value)) {
            *own = bin((0..DEPTH).fold(1, |node, _| step(node, value)), value);
        }
    }
}

/// The rows to a bin that give `bins` in all, when a value with more rows than that takes only one.
fn bin_size(runs: &[(f64, usize)], bins: usize) -> usize {
    let mut size = usize::MAX;
    loop {
        let smaller = runs.iter().map(|run| run.1.min(size)).sum::<usize>().div_ceil(bins);
        if smaller >= size {
            return size;
        }
        size = smaller;
    }
}
