//! A Hessian from one point, kept to precondition steps from others.

use faer::Mat;

use super::problem::Problem;
use crate::numeric::matrix::{cholesky, solve_by_cholesky};

/// The share by which the diagonal is raised, so that collinear columns can be factorised.
/// It changes the steps, and not the point that they lead to.
const DAMPING: f64 = 1e-10;

/// The curvature of the loss at `anchor`.
pub(super) struct Curvature {
    anchor: Vec<f64>,
    diagonal: Vec<f64>,
    full: Option<Mat<f64>>,
}

impl Curvature {
    pub fn at(problem: &Problem<'_>, anchor: &[f64], is_full: bool) -> Self {
        let full = is_full.then(|| problem.hessian(anchor));
        let diagonal = match &full {
            Some(full) => (0..anchor.len()).map(|place| full[(place, place)]).collect(),
            None => problem.hessian_diagonal(anchor),
        };
        Self { anchor: anchor.to_vec(), diagonal, full }
    }

    pub fn is_full(&self) -> bool {
        self.full.is_some()
    }

    /// Whether this is a better guide than `other` at `coefficients`.
    pub fn beats(&self, other: &Self, coefficients: &[f64]) -> bool {
        let distance = |anchor: &[f64]| anchor.iter().zip(coefficients).map(|(a, b)| (a - b) * (a - b)).sum::<f64>();
        !other.is_full() || distance(&self.anchor) <= distance(&other.anchor)
    }

    /// The inverse, once each coefficient's penalty is added.
    pub fn inverse(&self, penalties: &[f64]) -> Inverse {
        // A coefficient with no curvature belongs to a constant column, and stays at 0.
        let scale = |total: f64| if total.is_normal() { total.sqrt().recip() } else { 0.0 };
        let scales: Vec<f64> = self.diagonal.iter().zip(penalties).map(|(own, penalty)| scale(own + penalty)).collect();
        let factor = self.full.as_ref().and_then(|full| {
            let cell = |i: usize, j: usize| if i == j { 1.0 + DAMPING } else { full[(i, j)] * scales[i] * scales[j] };
            cholesky(Mat::from_fn(scales.len(), scales.len(), cell))
        });
        Inverse { scales, factor }
    }
}

/// The inverse of a matrix, as the scales that give it a unit diagonal and the Cholesky factor of the result.
pub(super) struct Inverse {
    scales: Vec<f64>,
    factor: Option<Mat<f64>>,
}

impl Inverse {
    pub fn times(&self, vector: &[f64]) -> Vec<f64> {
        let mut product: Vec<f64> = vector.iter().zip(&self.scales).map(|(value, scale)| value * scale).collect();
        if let Some(factor) = &self.factor {
            solve_by_cholesky(factor.as_ref(), &mut product);
        }
        product.iter_mut().zip(&self.scales).for_each(|(value, scale)| *value *= scale);
        product
    }
}
