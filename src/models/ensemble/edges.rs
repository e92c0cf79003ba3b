//! Where a numeric feature's bins end.

use super::cell::rounded_bits;
use crate::models::branch::threshold_between;
use crate::numeric::order::{accumulate, from_ordered_bits, ordered_bits};

/// A byte numbers the bins of values from 1, and keeps 0 for gaps.
pub const MOST_BINS: usize = 255;

/// Values repeat if each has this many rows on average.
const REPEATS: usize = 4;

/// The range of the thresholds is cut into this many equal stretches.
const STRETCHES: usize = 1 << 10;

/// Rising thresholds. A value's bin is 1 + the number of them that it exceeds.
///
/// A value's stretch leaves only a few thresholds to search among, and mostly just one.
#[derive(Debug, Clone, PartialEq)]
pub struct Edges {
    /// Padded with infinities.
    thresholds: Box<[f64; 1 << u8::BITS]>,
    len: usize,
    ruler: Ruler,
    /// By stretch, a number of thresholds that all its values exceed. None exceeds 2 to the `steps` more.
    starts: Box<[u8; STRETCHES]>,
    steps: u32,
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct Ruler {
    origin: f64,
    scale: f64,
}

impl Ruler {
    /// It never falls as the value rises, which is all that the search rests on.
    #[inline(always)]
    fn stretch(self, value: f64) -> usize {
        const LAST: f64 = (STRETCHES - 1) as f64;
        let place = (value - self.origin) * self.scale;
        let place = if place > 0.0 { place } else { 0.0 };
        rounded_bits(if place < LAST { place } else { LAST }) as usize % STRETCHES
    }
}

impl Edges {
    /// There must be fewer than [`MOST_BINS`] thresholds.
    pub fn new(given: &[f64]) -> Self {
        let mut thresholds = Box::new([f64::INFINITY; 1 << u8::BITS]);
        thresholds[..given.len()].copy_from_slice(given);
        let [first, last] = [given.first(), given.last()].map(|end| end.copied().unwrap_or(0.0));
        let ruler = Ruler { origin: first, scale: STRETCHES as f64 / (last - first) };
        let mut starts = Box::new([0_u8; STRETCHES]);
        given.iter().for_each(|&threshold| starts[ruler.stretch(threshold)] += 1);
        let most = starts.iter().copied().fold(0, u8::max);
        let steps = (u8::BITS - most.leading_zeros()).next_power_of_two();
        accumulate(&mut starts[..]);
        starts.iter_mut().for_each(|start| *start = (*start).min((thresholds.len() - (1 << steps)) as u8));
        Self { thresholds, len: given.len(), ruler, starts, steps }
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
        Self::new(&edges)
    }

    pub fn thresholds(&self) -> &[f64] {
        &self.thresholds[..self.len]
    }

    /// One past the highest bin.
    pub fn end(&self) -> usize {
        self.len + 2
    }

    /// Fills `bins` with those of the values of `items`.
    #[inline]
    pub fn fill<I>(&self, bins: &mut [u8], items: &[I], value: impl Fn(&I) -> f64) {
        match self.steps {
            1 => self.fill_in::<1, I>(bins, items, value),
            2 => self.fill_in::<2, I>(bins, items, value),
            4 => self.fill_in::<4, I>(bins, items, value),
            _ => self.fill_in::<8, I>(bins, items, value),
        }
    }

    /// Binary searches without branches.
    #[inline(always)]
    fn fill_in<const STEPS: usize, I>(&self, bins: &mut [u8], items: &[I], value: impl Fn(&I) -> f64) {
        let (thresholds, starts, ruler) = (&*self.thresholds, &*self.starts, self.ruler);
        for (bin, value) in bins.iter_mut().zip(items.iter().map(value)) {
            let mut below = starts[ruler.stretch(value)];
            for step in (0..STEPS).rev() {
                below += u8::from(thresholds[usize::from(below + ((1 << step) - 1))] < value) << step;
            }
            *bin = below + u8::from(!value.is_nan());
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::random::Random;

    #[test]
    fn a_bin_counts_the_thresholds_below_a_value_however_they_are_spread() {
        let mut random = Random::new(1);
        let kinds: [fn(f64) -> f64; 6] = [
            |draw| draw,
            |draw| draw.powi(3),
            |draw| (draw / 2.0).exp2(),
            |draw| draw * 1e-320,
            |draw| draw * 3e305,
            |draw| 1e15 + draw / 8.0,
        ];
        for (rows, kind) in [1, 2, 3, 40, 300, 5000].into_iter().flat_map(|rows| kinds.map(|kind| (rows, kind))) {
            let mut values: Vec<f64> = (0..rows).map(|_| kind(random.below(1000) as f64 - 500.0)).collect();
            let edges = Edges::of(values.iter().copied(), 200);
            values.extend(edges.thresholds().iter().flat_map(|&edge| [edge.next_down(), edge, edge.next_up()]));
            values.extend([f64::MIN, f64::MAX, f64::NAN]);
            let mut found = vec![0; values.len()];
            edges.fill(&mut found, &values, |&value| value);
            let below = |value: f64| edges.thresholds().iter().filter(|&&edge| edge < value).count() as u8;
            assert_eq!(found, Vec::from_iter(values.iter().map(|&value| below(value) + u8::from(!value.is_nan()))));
        }
    }
}
