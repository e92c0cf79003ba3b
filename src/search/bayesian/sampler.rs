//! The points to try next, from the losses of the earlier ones.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::point::{Key, Point};
use super::surrogate::{LANES, Surrogate};
use crate::numeric::random::Random;
use crate::numeric::sum::total;
use crate::search::shape::Shape;

/// The points that are spread over the space before any result is known, and those in each later batch.
const FIRST_BATCH: usize = 8;
const BATCH: usize = 4;

/// The surrogate learns from no more points than this: the better half of them the best, and the rest spread by rank.
const MOST_LEARNED: usize = 128;

/// Where the surrogate is asked about points for one proposal, in turn. Each look is at [`LANES`] points.
const LOOKS: [(Look, usize); 3] = [(Look::NearTried, 3), (Look::Anywhere, 1), (Look::NearMostPromising, 4)];

#[derive(Clone, Copy)]
enum Look {
    NearTried,
    Anywhere,
    NearMostPromising,
}

/// The best tried points that are looked near.
const PARENTS: usize = 5;

/// A point's promise is its expected value less some standard deviations: this many at the start, and at the end.
const OPTIMISM: (f64, f64) = (3.0, 1.0);

pub(super) struct Sampler {
    shape: Arc<Shape>,
    /// The points in all. The shape has at least as many.
    count: usize,
    random: Random,
    tried: Vec<Point>,
    seen: HashSet<Vec<u64>>,
    /// The surrogate's hyperparameters.
    keys: Vec<Key>,
    surrogate: Surrogate,
}

impl Sampler {
    pub fn new(shape: Arc<Shape>, count: usize, seed: u64) -> Self {
        let (tried, seen, keys) = Default::default();
        Self { shape, count, random: Random::new(seed), tried, seen, keys, surrogate: Surrogate::new() }
    }

    /// The next batch, given a loss for each point of the earlier ones, infinite if it failed. It is empty once all are proposed.
    pub fn propose(&mut self, losses: &[f64]) -> Vec<Vec<u64>> {
        let start = self.tried.len();
        match (start, self.count - start) {
            (_, 0) => {}
            (0, left) => self.spread(left.min(FIRST_BATCH)),
            (_, left) => self.follow(losses, left.min(BATCH)),
        }
        self.tried[start..].iter().map(|point| point.coordinates.clone()).collect()
    }

    /// A Latin hypercube: each hyperparameter takes one value from each of `count` equal parts of its range.
    fn spread(&mut self, count: usize) {
        let mut parts: HashMap<Key, Vec<usize>> = HashMap::default();
        for number in 0..count {
            let point = Point::new(&self.shape, |key, steps| {
                let part = self.random.draw(parts.entry(key).or_insert_with(|| Vec::from_iter(0..count)), number);
                ((part as f64 + self.random.share()) / count as f64 * steps.count() as f64) as u64
            });
            self.accept(point);
        }
    }

    fn follow(&mut self, losses: &[f64], count: usize) {
        let mut order = Vec::from_iter(0..losses.len());
        order.sort_by(|&a, &b| losses[a].total_cmp(&losses[b]));
        if order.len() > MOST_LEARNED {
            let (half, rest) = (MOST_LEARNED / 2, order.split_off(MOST_LEARNED / 2));
            order.extend(self.random.spread_sample(half, rest.len()).into_iter().map(|place| rest[place]));
        }
        for key in order.iter().flat_map(|&trial| self.tried[trial].keys()) {
            if !self.keys.contains(&key) {
                self.keys.push(key);
            }
        }
        let column = |&key: &Key| order.iter().map(|&trial| self.tried[trial].place(key)).collect();
        let sorted = Vec::from_iter(order.iter().map(|&trial| losses[trial]));
        self.surrogate.fit(self.keys.iter().map(column).collect(), &tamed(&sorted));
        for number in 0..count {
            // Results in one branch say little of another, so one point of a batch goes to a rival of the leader's.
            let leader = &self.tried[order[0]];
            let is_rival = |point: &Point| !point.is_of_one_kind_with(leader);
            let to_rival = number == 0 && order.iter().any(|&trial| is_rival(&self.tried[trial]));
            let is_allowed = |point: &Point| !to_rival || is_rival(point);
            let parents = order.iter().map(|&trial| &self.tried[trial]).filter(|point| is_allowed(point));
            let mut random = Random::new(self.random.bits());
            let point = self.most_promising(&Vec::from_iter(parents.take(PARENTS)), is_allowed, &mut random);
            let point = self.accept(point);
            let places = Vec::from_iter(self.keys.iter().map(|&key| self.tried[point].place(key)));
            self.surrogate.assume(&places);
        }
    }

    /// Of the untried points that it looks at, the one with the lowest confidence bound. `parents` are best first.
    fn most_promising(&self, parents: &[&Point], is_allowed: impl Fn(&Point) -> bool, random: &mut Random) -> Point {
        let optimism = OPTIMISM.0 + (OPTIMISM.1 - OPTIMISM.0) * self.tried.len() as f64 / self.count as f64;
        let (mut best, mut lowest) = (parents[0].clone(), f64::INFINITY);
        for look in LOOKS.into_iter().flat_map(|(look, times)| std::iter::repeat_n(look, times)) {
            let points: [Point; LANES] = std::array::from_fn(|_| {
                let (share, reach) = (0.3 + 0.7 * random.share(), 0.02 + random.share().powi(3));
                let parent = parents[random.below(parents.len()).min(random.below(parents.len()))];
                match look {
                    Look::NearTried => parent.nearby(&self.shape, share, reach, random),
                    Look::Anywhere => Point::random(&self.shape, random),
                    Look::NearMostPromising => best.nearby(&self.shape, share, reach / 2.0, random),
                }
            });
            let places = Vec::from_iter(self.keys.iter().map(|&key| points.each_ref().map(|one| one.place(key))));
            for (belief, point) in self.surrogate.beliefs(&places).into_iter().zip(points) {
                let bound = belief.mean - optimism * belief.deviation;
                if bound < lowest && is_allowed(&point) && !self.seen.contains(&point.coordinates) {
                    (best, lowest) = (point, bound);
                }
            }
        }
        best
    }

    /// Adds `point` to those tried, or a random one if it is there already. Returns its number.
    fn accept(&mut self, mut point: Point) -> usize {
        while !self.seen.insert(point.coordinates.clone()) {
            point = Point::random(&self.shape, &mut self.random);
        }
        self.tried.push(point);
        self.tried.len() - 1
    }
}

/// `sorted` losses on a scale that has no units, and on which very bad ones do not drown the differences among the good.
///
/// An infinite loss counts as the worst finite one. Zero lies halfway from the mean to the worst, so that the surrogate
/// expects little of the space's far corners.
fn tamed(sorted: &[f64]) -> Vec<f64> {
    const MOST_SPREADS: f64 = 30.0;
    let finite = Vec::from_iter(sorted.iter().filter(|loss| loss.is_finite()).map(|loss| loss / 2.0));
    let (best, worst) = (finite.first().copied().unwrap_or(0.0), finite.last().copied().unwrap_or(0.0));
    let spread = finite[finite.len().saturating_sub(1) / 2..].iter().map(|loss| loss - best).find(|&gap| gap > 0.0);
    let in_spreads = |loss: f64| (loss - best) / spread.unwrap_or(1.0);
    let most = in_spreads(worst).clamp(2.0, MOST_SPREADS);
    let values = Vec::from_iter(sorted.iter().map(|loss| (2.0 + in_spreads(loss / 2.0).clamp(0.0, most)).ln()));
    let zero = (total(&values) / values.len() as f64).midpoint(values[values.len() - 1]);
    values.into_iter().map(|value| value - zero).collect()
}
