//! The columns' standard deviations, on some rows and on all of them but one.
//!
//! Unlike [`Scaling`](crate::model::scaling::Scaling), the sums are compensated, since a tie can hang on them.

use super::ballot::Matrix;
use crate::error::{ModelError, Result};

/// The weighted moments of each column.
#[derive(Debug, Clone)]
pub(super) struct Spread {
    weight: f64,
    columns: Vec<Column>,
}

/// The moments are those of (x − least) / range, so squaring neither overflows nor underflows.
#[derive(Debug, Clone, Copy)]
struct Column {
    least: f64,
    /// 0 if the column is constant.
    per_range: f64,
    mean: f64,
    squares: f64,
}

impl Column {
    fn deviation(&self, value: f64) -> f64 {
        (value - self.least) * self.per_range - self.mean
    }

    fn scale(&self, squares: f64, weight: f64) -> f64 {
        if squares > 0.0 { self.per_range * (weight / squares).sqrt() } else { 0.0 }
    }
}

/// Kahan's sum. Columns that hold the same values in another order must get the same scale, or ties would break.
#[derive(Clone, Copy, Default)]
struct Sum {
    total: f64,
    excess: f64,
}

impl Sum {
    fn add(&mut self, term: f64) {
        let term = term - self.excess;
        let total = self.total + term;
        *self = Self { total, excess: (total - self.total) - term };
    }
}

impl Spread {
    /// Of the `rows` of `x`, each with its positive weight.
    pub fn of(x: Matrix<'_>, rows: &[(u32, f64)]) -> Result<Self> {
        let (mut weight, mut bounds) = (Sum::default(), vec![(f64::MAX, f64::MIN); x.width]);
        for &(row, share) in rows {
            weight.add(share);
            for ((least, most), &value) in bounds.iter_mut().zip(x.row(row)) {
                (*least, *most) = (least.min(value), most.max(value));
            }
        }
        if bounds.iter().any(|(least, most)| most - least == f64::INFINITY) {
            return Err(ModelError::Overflow.into());
        }
        let column = |(least, most): (f64, f64)| {
            let per_range = if most > least { (most - least).recip() } else { 0.0 };
            Column { least, per_range, mean: 0.0, squares: 0.0 }
        };
        let mut spread = Self { weight: weight.total, columns: bounds.into_iter().map(column).collect() };
        let sums = spread.sums(x, rows, |deviation| deviation);
        spread.columns.iter_mut().zip(sums).for_each(|(column, sum)| column.mean = sum.total / weight.total);
        let sums = spread.sums(x, rows, |deviation| deviation * deviation);
        spread.columns.iter_mut().zip(sums).for_each(|(column, sum)| column.squares = sum.total);
        let finite = |column: &Column| (column.per_range + column.scale(column.squares, spread.weight)).is_finite();
        if spread.columns.iter().all(finite) { Ok(spread) } else { Err(ModelError::Overflow.into()) }
    }

    fn sums(&self, x: Matrix<'_>, rows: &[(u32, f64)], term: impl Fn(f64) -> f64) -> Vec<Sum> {
        let mut sums = vec![Sum::default(); x.width];
        for &(row, weight) in rows {
            for ((sum, column), &value) in sums.iter_mut().zip(&self.columns).zip(x.row(row)) {
                sum.add(weight * term(column.deviation(value)));
            }
        }
        sums
    }

    /// One over each standard deviation, or 0 for a constant column.
    pub fn scales(&self) -> Vec<f64> {
        self.columns.iter().map(|column| column.scale(column.squares, self.weight)).collect()
    }

    /// The scales with one row taken out, from S′ = S − (x − x̄)² wW / (W − w).
    ///
    /// `None` if the row holds over half of the weight or of a column's squares, since the difference would lose
    /// digits. At most a few rows per column do.
    pub fn scales_without(&self, row: &[f64], weight: f64) -> Option<Vec<f64>> {
        let rest = self.weight - weight;
        let scale = |(column, &value): (&Column, &f64)| {
            let own = column.deviation(value).powi(2) * weight * self.weight / rest;
            (own <= column.squares / 2.0).then(|| column.scale(column.squares - own, rest))
        };
        (weight <= rest).then(|| self.columns.iter().zip(row).map(scale).collect())?
    }
}
