//! Telling two scores apart by their intervals alone.

use std::ops::RangeInclusive;

use crate::metric::Direction;

/// How far an interval reaches from its score.
#[derive(Clone, Copy, Default)]
pub(crate) struct Reach {
    pub better: f64,
    pub worse: f64,
}

impl Reach {
    /// An infinite score reaches nowhere.
    pub fn of(interval: RangeInclusive<f64>, score: f64, direction: Direction) -> Self {
        let to = |end: f64| if score.is_finite() { (end - score).abs() } else { 0.0 };
        Self { better: to(direction.best_of(interval.clone())), worse: to(direction.worst_of(interval)) }
    }

    /// How far this score can trail an independent `better` one by chance: the root of the summed squares of the two
    /// reaches that face each other (MOVER, Zou and Donner 2008).
    pub fn margin_behind(self, better: Self) -> f64 {
        self.better.hypot(better.worse)
    }
}
