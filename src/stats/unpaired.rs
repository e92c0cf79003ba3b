//! Whether one model scores differently on two sets of rows.

use std::ops::RangeInclusive;

use super::{Comparison, LEVEL, ROUNDING, Scoring, Variance};
use crate::data::Task;
use crate::error::{Result, StatsError};

/// A score of some rows, with its 95% interval.
pub(crate) struct Measured {
    pub score: f64,
    pub interval: RangeInclusive<f64>,
    rows: f64,
    freedom: f64,
}

impl Measured {
    pub fn new<T: Task>(scoring: &Scoring<'_, T>, score: f64) -> Result<Self> {
        let (interval, freedom) = (scoring.interval(score, LEVEL)?, scoring.freedom()?);
        Ok(Self { score, interval, rows: scoring.rows.len() as f64, freedom })
    }

    /// The variance that its interval implies on the side of `other`, which follows any skew.
    fn variance_towards(&self, other: &Self) -> f64 {
        let end = if other.score < self.score { self.interval.start() } else { self.interval.end() };
        ((end - self.score) / Variance { value: 0.0, freedom: self.freedom }.critical(LEVEL)).powi(2)
    }

    /// Tests this score against that of `other` rows by `metric`, as one of several `comparisons`.
    pub fn compare(&self, other: &Self, comparisons: usize, metric: String) -> Result<Comparison> {
        // Were the two alike, their rows would have one spread. A few rows can lack it by chance, so the larger counts.
        let of_one_row = (self.variance_towards(other) * self.rows).max(other.variance_towards(self) * other.rows);
        let value = (of_one_row / self.rows + of_one_row / other.rows).max((ROUNDING * self.score).powi(2));
        if !value.is_finite() {
            return Err(StatsError::Fragile { metric }.into());
        }
        let variance = Variance { value, freedom: self.freedom.min(other.freedom) };
        Ok(Comparison::new(self.score - other.score, variance, comparisons))
    }
}
