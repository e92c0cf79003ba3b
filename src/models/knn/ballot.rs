//! The training rows as voters. Equal rows cast one ballot together, so copies cost a search nothing.

use ndarray::ArrayView2;

use super::matrix::Matrix;
use crate::data::{Cancel, Rows, Targets, Task};
use crate::error::Result;
use crate::numeric::weights::weight_of;

/// The rows that an index may draw on, for either task.
pub(super) struct Examples<'a> {
    pub x: ArrayView2<'a, f64>,
    targets: Targets<'a>,
    weights: Option<&'a [f64]>,
    /// 0 for regression.
    pub classes: usize,
    pub cancel: Cancel<'a>,
    #[cfg(feature = "serde")]
    pub table: crate::data::Table,
}

impl<'a> Examples<'a> {
    pub fn of<T: Task>(rows: &'a Rows<T>) -> Result<Self> {
        let x = rows.x()?;
        Matrix::of(x).check_size()?;
        Ok(Self {
            x,
            targets: T::targets(rows.y()),
            weights: rows.weights(),
            classes: rows.schema().classes().len(),
            cancel: rows.cancel(),
            #[cfg(feature = "serde")]
            table: rows.to_table(),
        })
    }

    pub fn weight(&self, row: usize) -> f64 {
        weight_of(self.weights, row)
    }

    pub fn class(&self, row: usize) -> u32 {
        match self.targets {
            Targets::Values(_) => 0,
            Targets::Classes(codes) => codes[row],
        }
    }

    /// One row's ballot, with its weight multiplied by `unit`.
    pub fn ballot(&self, row: usize, point: u32, unit: f64) -> Ballot {
        let weight = self.weight(row) * unit;
        let sum = match self.targets {
            Targets::Values(values) => weight * values[row],
            Targets::Classes(_) => 0.0,
        };
        Ballot { weight, sum, rows: u32::from(weight > 0.0), class: self.class(row), point }
    }
}

/// The joint vote of rows that have the same features and, in classification, the same class.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Ballot {
    /// Σw
    pub weight: f64,
    /// Σwy, for regression.
    pub sum: f64,
    /// How many of the k places these rows take.
    pub rows: u32,
    pub class: u32,
    /// Where the layout keeps their features.
    pub point: u32,
}

impl Ballot {
    /// Both ballots as one, which keeps the class and point of `self`.
    pub fn and(self, other: Self) -> Self {
        Self { weight: self.weight + other.weight, sum: self.sum + other.sum, rows: self.rows + other.rows, ..self }
    }
}
