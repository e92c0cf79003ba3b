//! Seeded draws that stay the same across machines and releases.
//!
//! Only the generator comes from `rand`: its shuffles and ranges may change between versions.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

/// The seed of every scheme and selector that is given none.
pub(crate) const DEFAULT_SEED: u64 = 0;

/// An independent seed for the `stream`-th use of `seed`.
pub(crate) fn derive_seed(seed: u64, stream: u64) -> u64 {
    xxhash_rust::xxh3::xxh3_64_with_seed(&stream.to_le_bytes(), seed)
}

pub(crate) struct Random(Xoshiro256PlusPlus);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// A draw from `0..bound` by multiplying and shifting. Its bias is below `bound / 2^64`.
    pub fn below(&mut self, bound: usize) -> usize {
        self.below_u64(bound as u64) as usize
    }

    /// As [`below`](Self::below), for bounds that may not fit in a `usize`.
    pub fn below_u64(&mut self, bound: u64) -> u64 {
        ((u128::from(self.0.next_u64()) * u128::from(bound)) >> 64) as u64
    }

    /// A number from 0 up to, but not including, 1.
    pub fn share(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1_u64 << 53) as f64
    }

    /// 64 bits, each as likely to be set as not.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Fisher-Yates.
    pub fn shuffle<V>(&mut self, values: &mut [V]) {
        for last in (1..values.len()).rev() {
            values.swap(last, self.below(last + 1));
        }
    }

    /// Moves one of the `values` from `place` on to `place`, and returns it. Places in turn draw without replacement.
    #[inline]
    pub fn draw<V: Copy>(&mut self, values: &mut [V], place: usize) -> V {
        values.swap(place, place + self.below(values.len() - place));
        values[place]
    }

    /// `count` different positions in `0..len`, in order: one from each of `count` equal stretches.
    pub fn spread_sample(&mut self, count: usize, len: usize) -> Vec<usize> {
        let edge = |stretch: usize| (stretch as u128 * len as u128 / count as u128) as usize;
        (0..count).map(|stretch| edge(stretch) + self.below(edge(stretch + 1) - edge(stretch))).collect()
    }
}
