use std::fmt;
use std::ops::RangeInclusive;

use heldout::Result;
use rayon::prelude::*;

use super::draws::Draws;

/// How many runs to make.
#[derive(Clone, Copy, PartialEq)]
#[allow(dead_code, reason = "the program makes the full effort, and the tests the quick one")]
pub enum Effort {
    Full,
    /// A fifth of the runs, judged with two standard errors of room for their own noise.
    Quick,
}

impl Effort {
    /// The results of `trial` in seeded runs, of which the full effort makes `runs`.
    pub fn trials<R: Send>(
        self,
        name: &str,
        runs: usize,
        trial: impl Fn(&mut Draws) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let runs = if self == Self::Quick { runs / 5 } else { runs };
        (0..runs).into_par_iter().map(|run| trial(&mut Draws::new(name, run))).collect()
    }

    /// The mean of `trial`.
    pub fn mean(
        self,
        name: impl Into<String>,
        runs: usize,
        target: RangeInclusive<f64>,
        trial: impl Fn(&mut Draws) -> Result<f64> + Sync,
    ) -> Result<Figure> {
        let name = name.into();
        let values = self.trials(&name, runs, trial)?;
        Ok(self.mean_of(name, values, target))
    }

    /// The mean of `values`.
    pub fn mean_of(self, name: String, values: Vec<f64>, target: RangeInclusive<f64>) -> Figure {
        let (value, runs) = (values.iter().sum::<f64>() / values.len() as f64, values.len());
        let variance = values.iter().map(|one| (one - value).powi(2)).sum::<f64>() / (runs - 1) as f64;
        Figure { name, value, runs, target, room: self.room(variance, runs), doubted: None }
    }

    /// The share of runs in which `trial` is true.
    pub fn rate(
        self,
        name: impl Into<String>,
        runs: usize,
        target: RangeInclusive<f64>,
        trial: impl Fn(&mut Draws) -> Result<bool> + Sync,
    ) -> Result<Figure> {
        let name = name.into();
        let hits = self.trials(&name, runs, trial)?;
        Ok(self.share(name, hits, target))
    }

    /// The share of `hits` that are true.
    pub fn share(self, name: String, hits: Vec<bool>, target: RangeInclusive<f64>) -> Figure {
        let (value, runs) = (hits.iter().filter(|&&hit| hit).count() as f64 / hits.len() as f64, hits.len());
        let nearest = value.clamp(*target.start(), *target.end());
        Figure { name, value, runs, target, room: self.room(nearest * (1.0 - nearest), runs), doubted: None }
    }

    fn room(self, variance: f64, runs: usize) -> f64 {
        if self == Self::Quick { 2.0 * (variance / runs as f64).sqrt() } else { 0.0 }
    }
}

/// A measured figure beside its target.
pub struct Figure {
    name: String,
    value: f64,
    runs: usize,
    target: RangeInclusive<f64>,
    room: f64,
    /// For an interval, how often it was said to be unreliable. Meeting that target excuses its coverage.
    doubted: Option<Box<Figure>>,
}

impl Figure {
    pub fn excused_by(self, doubted: Self) -> Self {
        Self { doubted: Some(doubted.into()), ..self }
    }

    pub fn is_met(&self) -> bool {
        (self.target.start() - self.room..=self.target.end() + self.room).contains(&self.value)
            || self.doubted.as_ref().is_some_and(|doubted| doubted.is_met())
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, value, runs, target, .. } = self;
        let (low, high, mark) = (target.start(), target.end(), if self.is_met() { "ok" } else { "MISSED" });
        write!(f, "{name:<66} {value:.3}  target {low:.2} to {high:.2}  {runs:>4} runs  {mark}")?;
        self.doubted.iter().try_for_each(|doubted| write!(f, "  {} {:.2}", doubted.name, doubted.value))
    }
}
