//! Training rows reduced to what least squares needs, with the intercept taken out.

use faer::{Mat, MatRef};

use super::design::{Design, Picked};
use crate::error::ModelError;
use crate::numeric::matrix::multiply;
use crate::numeric::simd::{add_multiple, dot};

/// The most by which centring, or taking a fold away, may shrink a sum of squares.
const MOST_CANCELLATION: f64 = 1e4;

/// A column whose part outside the span of the earlier ones is below this share of its length depends on them.
pub(super) const DEPENDENT: f64 = 1e-10;

/// The total weight, and the weighted means of the terms and the target. The means are zero without an intercept.
#[derive(Clone)]
pub(super) struct Centre {
    pub weight: f64,
    pub means: Vec<f64>,
}

impl Centre {
    /// The constant that goes with `slopes`.
    pub fn offset(&self, slopes: &[f64]) -> f64 {
        self.means[self.means.len() - 1] - dot(slopes, &self.means)
    }
}

/// Centred cross-products of the terms and, last, the target.
#[derive(Clone)]
pub(super) struct Moments {
    pub centre: Centre,
    pub cross: Mat<f64>,
    /// For each column, the size of the sums that it was computed from. Its rounding error is in proportion.
    pub gross: Vec<f64>,
}

impl Moments {
    /// From the `sums` of a table less those of `held` rows, unless cancellation leaves too few digits.
    pub fn from_sums(sums: MatRef<'_, f64>, held: Option<MatRef<'_, f64>>, intercept: bool) -> Option<Self> {
        let size = sums.ncols() - 1;
        let mut cross = match held {
            Some(held) => sums.get(1.., ..) - held.get(1.., ..),
            None => sums.get(1.., ..).to_owned(),
        };
        let weight = sums[(0, 0)] - held.map_or(0.0, |held| held[(0, 0)]);
        let totals = if intercept { cross.col_as_slice(0).to_vec() } else { vec![0.0; size] };
        let means: Vec<f64> = totals.iter().map(|total| total / weight).collect();
        for (column, mean) in means.iter().enumerate() {
            let (before, own) = cross.two_cols_mut(column, column + 1);
            let centred = own.iter().zip(&totals).map(|(sum, total)| sum - total * mean);
            before.iter_mut().zip(centred).for_each(|(cell, value)| *cell = value);
        }
        cross.truncate(size, size);
        let gross: Vec<f64> = (1..=size).map(|column| sums[(column, column)]).collect();
        let sound = |net: f64, gross: f64| gross.is_finite() && gross <= MOST_CANCELLATION * net;
        (weight > 0.0
            && sound(weight, sums[(0, 0)])
            && (0..size).all(|column| sound(cross[(column, column)], gross[column])))
        .then_some(Self { centre: Centre { weight, means }, cross, gross })
    }

    pub fn terms(&self) -> usize {
        self.gross.len() - 1
    }

    pub fn squares(&self, column: usize) -> f64 {
        self.cross[(column, column)]
    }

    pub fn with_target(&self) -> &[f64] {
        &self.cross.col_as_slice(self.terms())[..self.terms()]
    }

    /// For each term, the factor that makes its mean square 1 if `scaled`, or else 1. Zero for a constant term.
    pub fn units(&self, scaled: bool) -> Vec<f64> {
        (0..self.terms()).map(|term| unit(self.squares(term), self.centre.weight, scaled)).collect()
    }

    /// The mean products of the terms in `units`, with each other and with the target.
    pub fn in_units(&self, units: &[f64]) -> (Mat<f64>, Vec<f64>) {
        let mut products = self.cross.get(..units.len(), ..units.len()).to_owned();
        for (column, own) in units.iter().enumerate() {
            let factor = own / self.centre.weight;
            products.col_as_slice_mut(column).iter_mut().zip(units).for_each(|(cell, unit)| *cell *= unit * factor);
        }
        (products, self.with_target().iter().zip(units).map(|(sum, unit)| sum * unit / self.centre.weight).collect())
    }
}

/// One of [`Moments::units`], for a term with this centred sum of `squares`.
pub(super) fn unit(squares: f64, weight: f64, scaled: bool) -> f64 {
    match scaled {
        _ if squares <= 0.0 => 0.0,
        true => (weight / squares).sqrt(),
        false => 1.0,
    }
}

/// A matrix whose cross-products are the centred ones, at full accuracy: R if the rows are many, or else the rows.
pub(super) struct Factor {
    pub centre: Centre,
    pub root: Mat<f64>,
    /// Each column's length before centring.
    pub lengths: Vec<f64>,
}

impl Factor {
    pub fn by_qr(design: &Design<'_>) -> Result<Self, ModelError> {
        let triangle = design.triangle()?;
        let weight = (0..design.y.len()).map(|row| design.weight(row)).sum();
        let first = usize::from(design.basis.intercept);
        let columns = first..triangle.ncols();
        let mean = |column: usize| if first == 1 { triangle[(0, column)] / triangle[(0, 0)] } else { 0.0 };
        let lengths = columns.clone().map(|column| triangle.col(column).norm_l2()).collect();
        let centre = Centre { weight, means: columns.map(mean).collect() };
        Self { centre, root: triangle.get(first.., first..).to_owned(), lengths }.cleaned()
    }

    pub fn of_rows(design: &Design<'_>, rows: &[usize]) -> Result<Self, ModelError> {
        let mut cells = Vec::new();
        let table = design.table(&Picked::List(rows), &mut cells);
        let (roots, mut root) = (table.col(0).iter().copied().collect::<Vec<f64>>(), table.get(.., 1..).to_owned());
        let (weight, lengths) = (dot(&roots, &roots), root.col_iter().map(|column| column.norm_l2()).collect());
        let centre = |column: usize| match design.basis.intercept {
            true => take_out_mean(root.col_as_slice_mut(column), &roots, weight),
            false => 0.0,
        };
        let means = (0..=design.terms).map(centre).collect();
        Self { centre: Centre { weight, means }, root, lengths }.cleaned()
    }

    /// Zeroes the terms that are constant but for rounding.
    fn cleaned(mut self) -> Result<Self, ModelError> {
        for (column, length) in self.lengths.iter().enumerate() {
            if !(length * length).is_finite() {
                return Err(ModelError::Overflow);
            }
            if self.root.col(column).norm_l2() <= DEPENDENT * length {
                self.root.col_mut(column).fill(0.0);
            }
        }
        Ok(self)
    }

    pub fn terms(&self) -> usize {
        self.lengths.len() - 1
    }

    pub fn squares(&self, column: usize) -> f64 {
        self.root.col(column).squared_norm_l2()
    }

    pub fn into_moments(self) -> Moments {
        let cross = multiply(self.root.transpose(), self.root.as_ref());
        Moments { centre: self.centre, gross: cross.diagonal().column_vector().iter().copied().collect(), cross }
    }
}

/// Centres a column whose rows were multiplied by `roots`, and returns its mean. `weight` is the sum of their squares.
pub(super) fn take_out_mean(column: &mut [f64], roots: &[f64], weight: f64) -> f64 {
    let mut pass = || {
        let mean = dot(column, roots) / weight;
        add_multiple(column, -mean, roots);
        mean
    };
    // The second pass removes the rounding of the first.
    pass() + pass()
}
