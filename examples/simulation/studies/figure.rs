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
    /// A tenth of the runs, judged with three standard errors of room for their own noise.
    Quick,
}

impl Effort {
    /// The mean of `trial` over seeded runs, of which the full effort makes `runs`.
    pub fn mean(
        self,
        name: impl Into<String>,
        runs: usize,
        target: RangeInclusive<f64>,
        trial: impl Fn(&mut Draws) -> Result<f64> + Sync,
    ) -> Result<Figure> {
        let (name, runs) = (name.into(), if self == Self::Quick { runs / 10 } else { runs });
        let values: Vec<f64> =
            (0..runs).into_par_iter().map(|run| trial(&mut Draws::new(&name, run))).collect::<Result<_>>()?;
        let value = values.iter().sum::<f64>() / runs as f64;
        let variance = values.iter().map(|one| (one - value).powi(2)).sum::<f64>() / (runs - 1) as f64;
        Ok(Figure { name, value, runs, target, room: self.room(variance, runs) })
    }

    /// The share of runs in which `trial` is true.
    pub fn rate(
        self,
        name: impl Into<String>,
        runs: usize,
        target: RangeInclusive<f64>,
        trial: impl Fn(&mut Draws) -> Result<bool> + Sync,
    ) -> Result<Figure> {
        let figure = self.mean(name, runs, target, |draws| trial(draws).map(f64::from))?;
        let nearest = figure.value.clamp(*figure.target.start(), *figure.target.end());
        Ok(Figure { room: self.room(nearest * (1.0 - nearest), figure.runs), ..figure })
    }

    fn room(self, variance: f64, runs: usize) -> f64 {
        if self == Self::Quick { 3.0 * (variance / runs as f64).sqrt() } else { 0.0 }
    }
}

/// A measured figure beside its target.
pub struct Figure {
    name: String,
    value: f64,
    runs: usize,
    target: RangeInclusive<f64>,
    room: f64,
}

impl Figure {
    pub fn is_met(&self) -> bool {
        (self.target.start() - self.room..=self.target.end() + self.room).contains(&self.value)
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, value, runs, target, .. } = self;
        let (low, high, mark) = (target.start(), target.end(), if self.is_met() { "ok" } else { "MISSED" });
        write!(f, "{name:<66} {value:.3}  target {low:.2} to {high:.2}  {runs:>4} runs  {mark}")
    }
}
