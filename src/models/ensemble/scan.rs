//! The search for the best split in a histogram, for several features at once.
//!
//! With slopes G and penalised weights a and b on the two sides, Gₗ²/a + Gᵣ²/b is a constant of the node plus
//! (Gₗ − Gα)² / αβ(a + b), where α and β are the shares of a and b. The second term has no large parts that cancel, so
//! single precision ranks it well. A *score* is that term times a + b.

use super::{BinRange, GAP};
use crate::numeric::random::Random;

/// The features in one histogram. Each is a lane of the vectors that scan it.
pub const LANES: usize = 8;

pub type Lanes<V> = [V; LANES];

/// A histogram, which keeps the sums of the bins that go left.
pub trait Table {
    /// One past the highest bin.
    fn end(&self) -> usize;

    fn weights(&self, bin: usize) -> Lanes<i32>;

    fn empty_left(&mut self);

    /// Returns the weights on the left.
    fn add_to_left(&mut self, bin: usize) -> Lanes<i32>;

    /// (Gₗ − Gα)², given α.
    fn imbalance(&self, shares: Lanes<f32>) -> Lanes<f32>;
}

/// What may be done with one feature.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lane {
    Closed,
    /// Its bins are in order, and the gap may go either way.
    Ordered,
    /// Any one bin may go left. None from `end` on has rows.
    Levels {
        end: usize,
    },
}

/// What a split of one node must obey.
#[derive(Debug, Clone, Copy)]
pub struct Rules {
    weight: i32,
    least_weight: i32,
    /// 1 / (a + b)
    inverse: f32,
    /// The penalty as a share of a + b.
    penalty: f32,
    /// If there is one, each feature offers one of its splits at random, and not its best.
    seed: Option<u64>,
}

/// A split of one lane.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Cut {
    pub score: f32,
    pub lane: usize,
    pub left: BinRange,
}

/// What one pass over a histogram sends left: each run of bins from the gap, each from the bin after it, or each bin
/// alone. The first two numbers are also the bins at which their runs start.
const FROM_GAP: u8 = 0;
const AFTER_GAP: u8 = 1;
const ONE_BIN: u8 = 2;

/// A key is a split's score, or its random rank, with its place in the low bits. Lower bins have higher places.
///
/// Keys are whole numbers, and a forbidden split's is negative. Comparing them needs no masks, and so vectorises well.
const PLACE: i32 = (1 << 8) - 1;

/// The leading split of each lane.
struct Leaders {
    keys: Lanes<i32>,
    /// The bits of the scores, if the keys are random.
    scores: Lanes<i32>,
    passes: Lanes<i32>,
}

impl Rules {
    /// For a node of `rows` and `weight`. Each side must weigh as much as `min_leaf_size` of those rows do on average.
    pub fn new(rows: usize, weight: i32, min_leaf_size: f64, penalty: f64) -> Self {
        let least = (min_leaf_size - 0.5) / rows as f64 * f64::from(weight);
        let inverse = (f64::from(weight) + 2.0 * penalty).recip();
        Self {
            weight,
            least_weight: if min_leaf_size > 1.0 { least as i32 + 1 } else { 1 },
            inverse: inverse as f32,
            penalty: (penalty * inverse) as f32,
            seed: None,
        }
    }

    pub fn with_random_thresholds(self, seed: Option<u64>) -> Self {
        Self { seed, ..self }
    }

    /// The split with the highest score. Of those that agree to 16 bits, it is the one at the lowest bin.
    #[inline(always)]
    pub fn best_cut(&self, table: &mut impl Table, lanes: Lanes<Lane>) -> Option<Cut> {
        let Leaders { keys, scores, passes } = match self.seed {
            Some(_) => self.scan::<true>(table, lanes),
            None => self.scan::<false>(table, lanes),
        };
        let mut lane = 0;
        for next in 1..LANES {
            lane = if scores[next] > scores[lane] { next } else { lane };
        }
        let (last, pass) = (!keys[lane] as u8, passes[lane] as u8);
        let first = if pass == ONE_BIN { last } else { pass };
        (keys[lane] >= 0).then(|| Cut {
            score: f32::from_bits(scores[lane] as u32),
            lane,
            left: BinRange::new(first, last),
        })
    }

    #[inline(always)]
    fn scan<const RANDOM: bool>(&self, table: &mut impl Table, lanes: Lanes<Lane>) -> Leaders {
        let mut leaders = Leaders { keys: [-1; LANES], scores: [-1; LANES], passes: [0; LANES] };
        let mut noise = [0; LANES];
        if RANDOM && let Some(mut random) = self.seed.map(Random::new) {
            noise.fill_with(|| random.bits() as i32);
        }
        // By pass, the least weight of a side. No side is heavy enough in a lane that the pass is not for.
        let (mut least, gaps) = ([[i32::MAX; LANES]; 3], table.weights(GAP.into()));
        let mut end_of_levels = 0;
        for lane in 0..LANES {
            let own_end = if let Lane::Levels { end } = lanes[lane] { end } else { 0 };
            end_of_levels = end_of_levels.max(own_end);
            let is_ordered = lanes[lane] == Lane::Ordered;
            let is_open = [is_ordered, is_ordered & (gaps[lane] > 0), own_end > 0];
            for pass in 0..3 {
                least[pass][lane] = if is_open[pass] { self.least_weight } else { i32::MAX };
            }
        }
        let end = table.end();
        self.pass::<RANDOM, FROM_GAP>(table, end, least[0], &mut leaders, &mut noise);
        self.pass::<RANDOM, AFTER_GAP>(table, end, least[1], &mut leaders, &mut noise);
        self.pass::<RANDOM, ONE_BIN>(table, end.min(end_of_levels), least[2], &mut leaders, &mut noise);
        leaders
    }

    #[inline(always)]
    fn pass<const RANDOM: bool, const PASS: u8>(
        &self,
        table: &mut impl Table,
        end: usize,
        least: Lanes<i32>,
        leaders: &mut Leaders,
        noise: &mut Lanes<i32>,
    ) {
        if least == [i32::MAX; LANES] {
            return;
        }
        let share = |weight: i32| weight as f32 * self.inverse + self.penalty;
        let Leaders { mut keys, mut scores, .. } = *leaders;
        let mut before = [0; LANES];
        table.empty_left();
        for bin in usize::from(PASS == AFTER_GAP)..end {
            if PASS == ONE_BIN {
                table.empty_left();
            }
            let left = table.add_to_left(bin);
            let mut shares = [0.0; LANES];
            for lane in 0..LANES {
                shares[lane] = share(left[lane]);
            }
            let imbalance = table.imbalance(shares);
            for lane in 0..LANES {
                let right = self.weight - left[lane];
                let score = (imbalance[lane] / (shares[lane] * share(right))).to_bits() as i32;
                let forbidden = (left[lane].min(right) - least[lane]) & i32::MIN;
                if RANDOM {
                    noise[lane] = noise[lane].wrapping_mul(0x2C92_77B5).wrapping_add(0x1E37_79B9);
                    let repeated = if PASS == ONE_BIN { 0 } else { (left[lane] - before[lane] - 1) & i32::MIN };
                    let key = ((noise[lane] & i32::MAX | PLACE) ^ bin as i32) | forbidden | repeated;
                    scores[lane] = if key > keys[lane] { score } else { scores[lane] };
                    keys[lane] = keys[lane].max(key);
                } else {
                    keys[lane] = keys[lane].max(((score | PLACE) ^ bin as i32) | forbidden);
                }
            }
            before = left;
        }
        for lane in 0..LANES {
            leaders.passes[lane] = if keys[lane] > leaders.keys[lane] { PASS.into() } else { leaders.passes[lane] };
            leaders.scores[lane] = if RANDOM { scores[lane] } else { keys[lane] & !PLACE };
        }
        leaders.keys = keys;
    }
}
