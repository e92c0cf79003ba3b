//! A row's slope and weight as two whole numbers in one word, so that one addition sums both.

use std::iter::Sum;
use std::ops::{AddAssign, Sub};

/// The rows of a tree or node share this much weight, and as much slope in magnitude. Half the range is left for
/// rounding.
const WHOLE: f64 = (1 << 30) as f64;

/// The slope is in the high half. The weight is in the low half, and never negative, so nothing carries between them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Cell(u64);

impl Cell {
    /// The sum of weight × residual, which is the loss's gradient with its sign turned.
    #[inline(always)]
    pub fn slope(self) -> i32 {
        (self.0 >> 32) as i32
    }

    /// The sum of weights, or in boosting of weight × the loss's curvature. It is 0 only if there is no row.
    #[inline(always)]
    pub fn weight(self) -> i32 {
        self.0 as i32
    }
}

impl AddAssign for Cell {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        self.0 = self.0.wrapping_add(other.0);
    }
}

impl Sub for Cell {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0.wrapping_sub(other.0))
    }
}

impl Sum for Cell {
    #[inline(always)]
    fn sum<I: Iterator<Item = Self>>(cells: I) -> Self {
        Self(cells.fold(0, |sum, cell| sum.wrapping_add(cell.0)))
    }
}

/// Makes cells. Each field is the whole number that 1 becomes.
#[derive(Debug, Clone, Copy)]
pub struct Quantiser {
    pub slope: f64,
    pub weight: f64,
}

impl Quantiser {
    /// For rows whose slopes add up to `slopes` in magnitude, and whose weights to `weights`.
    pub fn new(slopes: f64, weights: f64) -> Self {
        let unit = |total: f64| (WHOLE / total).min(f64::MAX);
        Self { slope: unit(slopes), weight: unit(weights) }
    }

    #[inline(always)]
    pub fn cell(self, slope: f64, weight: f64) -> Cell {
        let weight = weight * self.weight;
        let weight = rounded_bits(if weight > 1.0 { weight } else { 1.0 });
        Cell(u64::from(rounded_bits(slope * self.slope)) << 32 | u64::from(weight))
    }
}

/// The nearest whole number, which must fit an `i32`, in two's complement. Unlike a cast, this vectorises.
#[inline(always)]
pub fn rounded_bits(value: f64) -> u32 {
    (value + (3_u64 << 51) as f64).to_bits() as u32
}
