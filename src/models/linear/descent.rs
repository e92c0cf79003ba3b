use faer::{ColRef, Mat};

use super::centred::{Centre, Factor, Moments, unit};
use super::solution::Solution;
use crate::data::Cancel;
use crate::description::Description;
use crate::error::{ModelError, OutOfRange, Result};
use crate::numeric::matrix::multiply;
use crate::numeric::simd::dot;

/// Settings for fitting [`Linear`](super::Linear) or [`Polynomial`](super::Polynomial) by gradient descent.
///
/// Steps are taken on centred, standardised terms, so one rate suits any units. They have Nesterov momentum, which is
/// reset whenever it would raise the loss, so the [loss history](super::FittedLinear::loss_history) never rises.
///
/// ```
/// use heldout::{model::GradientDescent, ndarray::array, prelude::*};
///
/// let data = Dataset::regression(array![[100.0], [200.0], [300.0]], vec![1.0, 2.0, 3.0])?;
/// let line = Linear::new().solver(GradientDescent::new()).fit(&data.rows())?;
/// assert!((line.coefficients()[0] - 0.01).abs() < 1e-9);
/// assert!(Linear::new().solver(GradientDescent::new().rate(3.0)).fit(&data.rows()).is_err());
/// # Ok::<(), heldout::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct GradientDescent {
    rate: Option<f64>,
    max_steps: usize,
    tolerance: f64,
}

impl GradientDescent {
    /// A rate that cannot diverge, a tolerance of 10⁻⁹, and at most 200,000 steps.
    pub fn new() -> Self {
        Self { rate: None, max_steps: 200_000, tolerance: 1e-9 }
    }

    /// Sets the step size. One that raises the loss gives [`ModelError::Diverged`].
    pub fn rate(self, rate: f64) -> Self {
        Self { rate: Some(rate), ..self }
    }

    /// Sets the number of steps after which the fit fails with [`ModelError::NotConverged`].
    pub fn max_steps(self, max_steps: usize) -> Self {
        Self { max_steps, ..self }
    }

    /// Stops when the gradient's length is below this share of the target's standard deviation.
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    pub(super) fn describe(&self, description: Description) -> Description {
        let (usual, mut description) = (Self::new(), description.with("solver", "descent"));
        if let Some(rate) = self.rate {
            description = description.with("rate", rate);
        }
        if self.max_steps != usual.max_steps {
            description = description.with("max_steps", self.max_steps);
        }
        if self.tolerance == usual.tolerance { description } else { description.with("tolerance", self.tolerance) }
    }

    pub(super) fn check(&self) -> Result<()> {
        OutOfRange::check_positive("rate", self.rate.unwrap_or(1.0))?;
        OutOfRange::check_positive("tolerance", self.tolerance)
    }

    pub(super) fn solve(&self, loss: Quadratic<'_>, cancel: Cancel<'_>) -> Result<Solution, ModelError> {
        let (terms, curvature, variance) = (loss.units.len(), loss.curvature, loss.variance);
        let (gradient_at, rate) = (|slopes: &[f64]| loss.gradient_at(slopes), self.rate.unwrap_or(curvature.recip()));

        let mut now = Point { slopes: vec![0.0; terms], gradient: gradient_at(&vec![0.0; terms]) };
        let (mut before, mut losses, mut streak) = (now.clone(), vec![variance], 0.0);
        while dot(&now.gradient, &now.gradient) > self.tolerance.powi(2) * variance {
            cancel.check()?;
            if losses.len() > self.max_steps {
                let advice = "allow more steps, or leave out `solver` to factorise";
                return Err(ModelError::NotConverged {
                    solver: "gradient descent",
                    iterations: self.max_steps,
                    advice,
                });
            }
            // The gradient is linear in the slopes, so it extrapolates as they do.
            let ahead = |now: f64, before: f64| now + streak / (streak + 3.0) * (now - before);
            let step = |term: usize| {
                ahead(now.slopes[term], before.slopes[term]) - rate * ahead(now.gradient[term], before.gradient[term])
            };
            let slopes: Vec<f64> = (0..terms).map(step).collect();
            let next = Point { gradient: gradient_at(&slopes), slopes };
            let change: f64 = (0..terms)
                .map(|term| (next.slopes[term] - now.slopes[term]) * (next.gradient[term] + now.gradient[term]))
                .sum();
            if change <= 0.0 {
                losses.push((losses[losses.len() - 1] + change).max(0.0));
                (before, now, streak) = (now, next, streak + 1.0);
            } else if streak > 0.0 {
                streak = 0.0;
            } else if rate <= curvature.recip() {
                // A safe step that does not help means that only rounding is left.
                break;
            } else {
                return Err(ModelError::Diverged { step: losses.len(), rate });
            }
        }
        let slopes = now.slopes.iter().zip(&loss.units).map(|(slope, unit)| slope * unit).collect();
        Ok(Solution { losses, ..Solution::new(loss.centre, slopes, 0.0) })
    }
}

impl Default for GradientDescent {
    fn default() -> Self {
        Self::new()
    }
}

/// The mean squared error as a function of the slopes of standardised terms. Its gradient takes no pass over the rows.
pub(super) struct Quadratic<'a> {
    centre: &'a Centre,
    units: Vec<f64>,
    products: Products,
    with_target: Vec<f64>,
    /// A bound on the products' largest eigenvalue. Its reciprocal is a safe rate.
    curvature: f64,
    /// The target's.
    variance: f64,
}

enum Products {
    Whole(Mat<f64>),
    /// Fewer rows than terms, whose cross-products they are.
    OfRows(Mat<f64>),
}

impl<'a> Quadratic<'a> {
    /// For the first `terms` terms.
    pub fn of_moments(moments: &'a Moments, terms: usize) -> Self {
        let units = moments.units(true)[..terms].to_vec();
        let (products, with_target) = moments.in_units(&units);
        let curvature = products.col_iter().map(|column| column.norm_l1()).fold(0.0, f64::max).min(products.norm_l2());
        let variance = moments.squares(moments.terms()) / moments.centre.weight;
        Self { centre: &moments.centre, units, products: Products::Whole(products), with_target, curvature, variance }
    }

    /// For the first `terms` terms, without a matrix of terms × terms.
    pub fn of_factor(factor: &'a Factor, terms: usize, cancel: Cancel<'_>) -> Result<Self, ModelError> {
        let (centre, target) = (&factor.centre, factor.root.col_as_slice(factor.terms()));
        let units: Vec<f64> = (0..terms).map(|term| unit(factor.squares(term), centre.weight, true)).collect();
        let per_row = centre.weight.sqrt().recip();
        let rows = Mat::from_fn(target.len(), terms, |row, term| factor.root[(row, term)] * units[term] * per_row);
        let with_target = (0..terms).map(|term| dot(rows.col_as_slice(term), target) * per_row).collect();
        let (curvature, rows) =
            cancel.decompose(rows.shape(), || (multiply(rows.as_ref(), rows.transpose()).norm_l2(), rows))?;
        let variance = dot(target, target) / centre.weight;
        Ok(Self { centre, units, products: Products::OfRows(rows), with_target, curvature, variance })
    }

    fn gradient_at(&self, slopes: &[f64]) -> Vec<f64> {
        let along = |matrix: &Mat<f64>, vector: &[f64]| {
            (0..slopes.len()).map(|term| dot(matrix.col_as_slice(term), vector) - self.with_target[term]).collect()
        };
        match &self.products {
            Products::Whole(products) => along(products, slopes),
            Products::OfRows(rows) => {
                along(rows, multiply(rows.as_ref(), ColRef::from_slice(slopes).as_mat()).col_as_slice(0))
            }
        }
    }
}

#[derive(Clone)]
struct Point {
    slopes: Vec<f64>,
    /// Of half the mean squared error.
    gradient: Vec<f64>,
}
