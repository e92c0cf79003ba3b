//! One penalty's way to its minimum: L-BFGS on top of a recent Hessian, with a backtracking line search.
//!
//! With a fresh Hessian a step is Newton's. The caller evaluates each trial point, so that several descents share a pass.

use std::cell::LazyCell;
use std::collections::VecDeque;
use std::sync::Arc;

use super::curvature::{Curvature, Detail, Inverse};
use super::problem::{Point, Problem};
use crate::numeric::simd::{add_multiple, dot};

/// A descent ends when its next step would lower the objective by less than this share. It then takes that step.
const TOLERANCE: f64 = 1e-14;

/// The tolerance where only a part of the Hessian is known, which understates the gain.
const PARTIAL_TOLERANCE: f64 = 1e-16;

/// While a far outlier supplies all of a column's curvature, steps gain almost nothing and yet the minimum is far off.
/// So each derivative must also be small: either the penalty caps what it could gain at the first share of the
/// objective, or it is at most the second share of the terms that it is the sum of.
const CAPPED_GAIN: f64 = 1e-10;
const IMBALANCE: f64 = 1e-6;

/// The share of the promised gain that a step must deliver (Armijo's rule), give or take rounding.
const SUFFICIENT_GAIN: f64 = 1e-4;
const ROUNDING: f64 = 1e-12;

const REMEMBERED_STEPS: usize = 16;

/// Past this a coefficient has no effect on any margin, and products with it could overflow.
const LARGEST_PENALTY: f64 = 1e150;

/// A step, and the change in the objective's gradient along it.
#[derive(Clone)]
struct Secant {
    step: Vec<f64>,
    change: Vec<f64>,
    product: f64,
}

impl Secant {
    fn new(step: Vec<f64>, change: Vec<f64>) -> Option<Self> {
        let product = dot(&step, &change);
        (product > 0.0 && product.is_normal()).then_some(Self { step, change, product })
    }
}

pub(super) struct Descent<'a> {
    problem: &'a Problem<'a>,
    /// The best point so far.
    pub point: Point,
    pub curvature: Arc<Curvature>,
    /// The number of trial points so far.
    pub trials: usize,
    /// One for each coefficient.
    penalties: Vec<f64>,
    inverse: Inverse,
    secants: VecDeque<Secant>,
    direction: Vec<f64>,
    /// The share of `direction` to try next.
    length: f64,
    /// How fast the objective falls along `direction`: twice the gain that a whole step promises.
    decrement: f64,
    /// The factor by which the last trial shrank the decrement.
    progress: f64,
    has_converged: bool,
}

impl<'a> Descent<'a> {
    pub fn new(problem: &'a Problem<'a>, penalty: f64, point: Point, curvature: Arc<Curvature>) -> Self {
        let own = |&factor: &f64| if penalty == 0.0 { 0.0 } else { (penalty * factor).min(LARGEST_PENALTY) };
        let penalties = problem.penalty_factors.iter().map(own).collect::<Vec<_>>().repeat(problem.margins());
        let mut descent = Self {
            inverse: curvature.inverse(&penalties, problem.design.cancel),
            point,
            curvature,
            trials: 0,
            penalties,
            problem,
            secants: VecDeque::new(),
            direction: Vec::new(),
            length: 1.0,
            decrement: 0.0,
            progress: 0.0,
            has_converged: false,
        };
        descent.aim();
        descent
    }

    /// A descent for another penalty that starts with all that this one has learned.
    pub fn successor(&self, penalty: f64) -> Self {
        let mut next = Self::new(self.problem, penalty, self.point.clone(), self.curvature.clone());
        let shifts: Vec<f64> = next.penalties.iter().zip(&self.penalties).map(|(new, old)| new - old).collect();
        let shifted = |old: &Secant| Secant::new(old.step.clone(), plus_scaled(&old.change, &shifts, &old.step));
        next.secants = self.secants.iter().filter_map(shifted).collect();
        next.aim();
        next
    }

    /// Whether a trial failed and a shorter one is next. A new direction would undo that search.
    pub fn is_backtracking(&self) -> bool {
        self.length < 1.0
    }

    pub fn adopt(&mut self, curvature: Arc<Curvature>) {
        self.inverse = curvature.inverse(&self.penalties, self.problem.design.cancel);
        // Earlier steps would only spoil Newton's, but they know things that a part of the Hessian does not.
        if curvature.detail == Detail::Full {
            self.secants.clear();
        }
        (self.curvature, self.progress) = (curvature, 0.0);
        self.aim();
    }

    /// The coefficients to evaluate next, or the answer once it has converged.
    pub fn trial(&self) -> Vec<f64> {
        self.point.coefficients.iter().zip(&self.direction).map(|(value, step)| value + self.length * step).collect()
    }

    /// Takes the evaluation of [`trial`](Self::trial).
    pub fn advance(&mut self, trial: Point) {
        self.trials += 1;
        let (before, after, gradient) = (self.objective(&self.point), self.objective(&trial), self.gradient(&trial));
        let promised = self.length * self.decrement;
        // The objective is convex, so if it still falls at the trial point it fell all the way there.
        let still_falls = after.is_finite() && dot(&gradient, &self.direction) <= 0.0;
        if !(still_falls || after <= before * (1.0 + ROUNDING) - SUFFICIENT_GAIN * promised) {
            let parabola_minimum = promised / (2.0 * (after - before + promised));
            self.length *= if parabola_minimum > 0.1 { parabola_minimum.min(0.5) } else { 0.1 };
            return;
        }
        let minus = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a - b).collect();
        let step = minus(&trial.coefficients, &self.point.coefficients);
        self.secants.extend(Secant::new(step, minus(&gradient, &self.gradient(&self.point))));
        if self.secants.len() > REMEMBERED_STEPS {
            self.secants.pop_front();
        }
        let (earlier, was_cut_short) = (self.decrement, self.is_backtracking());
        self.point = trial;
        self.aim();
        self.progress = if was_cut_short { 1.0 } else { self.decrement / earlier };
    }

    pub fn has_converged(&self) -> bool {
        self.has_converged
    }

    /// Whether the next step promises next to nothing.
    pub fn is_flat(&self) -> bool {
        self.decrement.abs() <= self.negligible_gain()
    }

    /// Whether each derivative is small by [`CAPPED_GAIN`] or by [`IMBALANCE`], which needs a pass over the rows.
    fn is_balanced(&self, gradient: &[f64]) -> bool {
        let (terms, cap) = (self.problem.design.terms(), CAPPED_GAIN * self.objective(&self.point));
        let sizes = LazyCell::new(|| self.problem.gradient_sizes(&self.point.coefficients));
        gradient.iter().zip(&self.penalties).zip((0..terms).cycle()).all(|((derivative, penalty), term)| {
            term == terms - 1
                || derivative.abs() <= (penalty * cap).sqrt()
                || derivative.abs() <= IMBALANCE * sizes[term]
        })
    }

    /// How many more trials it needs at its latest pace.
    pub fn trials_left(&self) -> f64 {
        let to_go = (self.decrement / self.negligible_gain()).ln();
        if self.progress < 1.0 && to_go > 0.0 { to_go / -self.progress.ln() } else { f64::INFINITY }
    }

    fn negligible_gain(&self) -> f64 {
        self.objective(&self.point) * if self.curvature.detail == Detail::Full { TOLERANCE } else { PARTIAL_TOLERANCE }
    }

    fn objective(&self, point: &Point) -> f64 {
        let terms = self.penalties.iter().zip(&point.coefficients).map(|(penalty, value)| penalty * value * value);
        point.loss + terms.sum::<f64>() / 2.0
    }

    fn gradient(&self, point: &Point) -> Vec<f64> {
        plus_scaled(&point.gradient, &self.penalties, &point.coefficients)
    }

    /// The two-loop recursion of L-BFGS.
    fn aim(&mut self) {
        let gradient = self.gradient(&self.point);
        let (mut rest, mut shares) = (gradient.clone(), Vec::with_capacity(self.secants.len()));
        for secant in self.secants.iter().rev() {
            let share = dot(&secant.step, &rest) / secant.product;
            add_multiple(&mut rest, -share, &secant.change);
            shares.push(share);
        }
        let mut ascent = self.precondition(&rest);
        if let Some(latest) = self.secants.back() {
            let scale = latest.product / self.inverse.squared_length(&latest.change);
            ascent.iter_mut().filter(|_| scale.is_normal()).for_each(|value| *value *= scale.abs());
        }
        for (secant, share) in self.secants.iter().zip(shares.into_iter().rev()) {
            let correction = share - dot(&secant.change, &ascent) / secant.product;
            add_multiple(&mut ascent, correction, &secant.step);
        }
        (self.decrement, self.length) = (dot(&gradient, &ascent), 1.0);
        self.direction = ascent.into_iter().map(|value| -value).collect();
        self.has_converged = self.is_flat() && self.is_balanced(&gradient);
    }

    /// Adding one number to every class's margin changes nothing, so each term is held to a sum of 0 over the classes.
    fn precondition(&self, vector: &[f64]) -> Vec<f64> {
        let (mut product, terms, margins) =
            (self.inverse.times(vector), self.problem.design.terms(), self.problem.margins());
        if margins > 1 {
            let mut sums = vec![0.0; terms];
            product.chunks_exact(terms).for_each(|run| add_multiple(&mut sums, 1.0, run));
            product.chunks_exact_mut(terms).for_each(|run| add_multiple(run, -1.0 / margins as f64, &sums));
        }
        product
    }
}

/// `base + scales × vector`, element by element.
fn plus_scaled(base: &[f64], scales: &[f64], vector: &[f64]) -> Vec<f64> {
    base.iter().zip(scales).zip(vector).map(|((base, scale), value)| base + scale * value).collect()
}
