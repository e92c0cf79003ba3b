//! A point of any space as numbers between which there is a distance.

use xxhash_rust::xxh3::xxh3_64;

use crate::numeric::random::Random;
use crate::search::shape::{Shape, Steps};

/// The place of a hyperparameter that a point's branch does not have: the middle of any range, and no listed value.
const ABSENT: f64 = 0.5;

/// Unordered values lie at whole numbers from here on. Since distances stop at 1, all are equally far apart.
const FIRST_UNORDERED: f64 = 2.0;

/// A hyperparameter. Those of one name in different branches are the same, so what one branch shows carries over.
pub(super) type Key = u64;

#[derive(Clone, Default)]
pub(super) struct Point {
    pub coordinates: Vec<u64>,
    /// An ordered hyperparameter's place is between 0 and 1.
    places: Vec<(Key, f64)>,
}

impl Point {
    /// The point at which each hyperparameter on the way takes the step that `step_of` gives it.
    pub fn new(shape: &Shape, mut step_of: impl FnMut(Key, Steps) -> u64) -> Self {
        let (mut coordinates, mut places) = (Vec::with_capacity(8), Vec::<(Key, f64)>::with_capacity(8));
        let mut take_step = |name: &str, steps: Steps| {
            let is_unordered = matches!(steps, Steps::Unordered(_));
            let mut key = xxh3_64(name.as_bytes()) ^ u64::from(is_unordered) << 32;
            // A name may come twice in one point, as the widths of two layers might.
            while places.iter().any(|(known, _)| *known == key) {
                key = key.wrapping_add(1);
            }
            let step = step_of(key, steps).min(steps.count() - 1);
            let place = if is_unordered { FIRST_UNORDERED + step as f64 } else { step as f64 / last_of(steps) };
            places.push((key, place));
            step
        };
        shape.walk(&mut take_step, &mut coordinates);
        Self { coordinates, places }
    }

    pub fn random(shape: &Shape, random: &mut Random) -> Self {
        Self::new(shape, |_, steps| random.below_u64(steps.count()))
    }

    /// A point in which about `share` of the hyperparameters have moved, by up to `reach` of their ranges.
    pub fn nearby(&self, shape: &Shape, share: f64, reach: f64, random: &mut Random) -> Self {
        Self::new(shape, |key, steps| {
            let reach = if random.share() < share { reach } else { 0.0 };
            match (self.find(key), steps) {
                (Some(place), Steps::Unordered(_)) if random.share() >= reach => (place - FIRST_UNORDERED) as u64,
                (None, _) | (_, Steps::Unordered(_)) => random.below_u64(steps.count()),
                (Some(place), _) if reach == 0.0 => (place * last_of(steps)).round() as u64,
                // Rounding at random lets a short reach move among few steps.
                (Some(place), _) => {
                    ((place + reach * (random.share() - random.share())) * last_of(steps) + random.share()) as u64
                }
            }
        })
    }

    /// Whether the two have the same hyperparameters, and agree in all that are unordered.
    pub fn is_of_one_kind_with(&self, other: &Self) -> bool {
        let kind = |&(key, place): &(Key, f64)| (key, place.max(1.0));
        self.places.iter().map(kind).eq(other.places.iter().map(kind))
    }

    pub fn keys(&self) -> impl Iterator<Item = Key> {
        self.places.iter().map(|(key, _)| *key)
    }

    pub fn place(&self, key: Key) -> f64 {
        self.find(key).unwrap_or(ABSENT)
    }

    fn find(&self, key: Key) -> Option<f64> {
        self.places.iter().find(|(known, _)| *known == key).map(|(_, place)| *place)
    }
}

fn last_of(steps: Steps) -> f64 {
    (steps.count() - 1).max(1) as f64
}
