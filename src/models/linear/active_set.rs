//! An exact solver for the lasso and the elastic net.
//!
//! With the signs of the nonzero slopes known, the solution is that of a linear system. The solver moves towards it,
//! drops a slope that reaches zero on the way, and then admits the columns that break the optimality conditions
//! (Osborne, Presnell and Turlach, 2000). Along a path few columns change, and the factorisation is only updated.

use super::cholesky::Cholesky;
use crate::data::Cancel;
use crate::error::ModelError;
use crate::numeric::simd::dot;

/// A gradient breaks the conditions only if it passes the penalty by this share of its largest possible size.
const ROUNDING: f64 = 1e-12;

/// A column with less than this share of its mean square outside the span of the active ones lies in that span.
const IN_SPAN: f64 = 1e-11;

/// Centred columns, in the units that the penalty applies in. Products are weighted means over the training rows.
pub(super) trait Columns {
    fn product(&self, a: usize, b: usize) -> f64;
    fn with_target(&self, column: usize) -> f64;
    fn target_variance(&self) -> f64;

    /// Calls `visit` with each column that might enter, and its product with the residual of `active`.
    fn gradients(&mut self, active: &[Active], visit: &mut dyn FnMut(usize, f64));
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Active {
    pub column: usize,
    pub slope: f64,
    sign: f64,
}

#[derive(Clone, Default)]
pub(super) struct ActiveSet {
    pub active: Vec<Active>,
    factor: Cholesky,
    /// The ridge part of the penalty, which is on the factor's diagonal.
    ridge: f64,
    /// The lower triangle of the active columns' products, to factorise anew when `ridge` changes.
    products: Vec<Vec<f64>>,
}

/// By how much a column's gradient passes the lasso part of the penalty, beyond rounding.
pub(super) fn excess(columns: &dyn Columns, column: usize, gradient: f64, l1: f64) -> f64 {
    gradient.abs() - l1 - ROUNDING * (columns.product(column, column) * columns.target_variance()).sqrt()
}

impl ActiveSet {
    /// Moves to the solution under `l1` × ‖β‖₁ + `ridge` × ‖β‖² / 2.
    pub fn solve(
        &mut self,
        columns: &mut dyn Columns,
        l1: f64,
        ridge: f64,
        cancel: Cancel<'_>,
    ) -> Result<(), ModelError> {
        cancel.check()?;
        if ridge != self.ridge {
            *self = match Cholesky::of(&self.products, ridge, cancel) {
                Some(factor) => Self { factor, ridge, ..std::mem::take(self) },
                None => Self { ridge, ..Self::default() },
            };
        }
        // A column is useless if it lies in the span of the active ones, and can take the place of none.
        let (mut rounds, mut useless) = (0, Vec::new());
        loop {
            self.settle(columns, l1, cancel)?;
            let mut breaking = Vec::new();
            columns.gradients(&self.active, &mut |column, gradient| {
                breaking.extend((gradient.abs() > l1).then_some((column, gradient)))
            });
            let mut is_tried = vec![false; breaking.iter().map(|(column, _)| column + 1).max().unwrap_or(0)];
            let known = self.active.iter().map(|one| one.column).chain(useless.iter().copied());
            known.for_each(|column| is_tried.get_mut(column).into_iter().for_each(|flag| *flag = true));
            breaking.retain(|&(column, gradient)| !is_tried[column] && excess(columns, column, gradient, l1) > 0.0);
            if breaking.is_empty() {
                return Ok(());
            }
            rounds += 1;
            if rounds > 1000 + 10 * self.active.len() {
                let advice = "remove columns that are nearly copies of others, or use a larger penalty";
                return Err(ModelError::NotConverged { solver: "the lasso", iterations: rounds, advice });
            }
            breaking.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
            // Correlated columns break the conditions together, though few of them belong in the solution.
            for (rank, &(column, gradient)) in breaking.iter().take(4 + self.active.len() / 4).enumerate() {
                cancel.check()?;
                let entering = Active { column, slope: 0.0, sign: gradient.signum() };
                if let Err(in_span) = self.admit(columns, entering)
                    && rank == 0
                {
                    useless.extend((l1 == 0.0 || !self.exchange(columns, entering, in_span)).then_some(column));
                    break;
                }
            }
        }
    }

    /// Solves on the active columns, dropping those whose slopes would change sign.
    fn settle(&mut self, columns: &dyn Columns, l1: f64, cancel: Cancel<'_>) -> Result<(), ModelError> {
        loop {
            cancel.check()?;
            let mut goal: Vec<f64> =
                self.active.iter().map(|one| columns.with_target(one.column) - l1 * one.sign).collect();
            self.factor.forward(&mut goal);
            self.factor.backward(&mut goal);
            let change: Vec<f64> = goal.iter().zip(&self.active).map(|(goal, one)| goal - one.slope).collect();
            match self.first_to_reach_zero(&change).filter(|&(_, share)| share < 1.0 && l1 > 0.0) {
                Some((place, share)) => self.step_and_drop(&change, share, place),
                None => {
                    self.active.iter_mut().zip(goal).for_each(|(one, goal)| one.slope = goal);
                    return Ok(());
                }
            }
        }
    }

    /// The slope that reaches zero first along `change`, and after what share of it.
    fn first_to_reach_zero(&self, change: &[f64]) -> Option<(usize, f64)> {
        let shrinking =
            self.active.iter().zip(change).enumerate().filter(|(_, (one, change))| one.sign * *change < 0.0);
        // Of those that are zero already, the last came in with the smallest gradient.
        shrinking
            .map(|(place, (one, change))| (place, (one.slope / change).abs()))
            .rev()
            .min_by(|a, b| a.1.total_cmp(&b.1))
    }

    fn step_and_drop(&mut self, change: &[f64], share: f64, place: usize) {
        self.active.iter_mut().zip(change).for_each(|(one, change)| one.slope += share * change);
        self.active.remove(place);
        self.factor.remove(place);
        self.products.remove(place);
        self.products[place..].iter_mut().for_each(|row| _ = row.remove(place));
    }

    /// Adds a column; or, if it lies in the span of the active ones, returns its forward-solved products with them.
    fn admit(&mut self, columns: &dyn Columns, entering: Active) -> Result<(), Vec<f64>> {
        let products: Vec<f64> =
            self.active.iter().chain([&entering]).map(|one| columns.product(one.column, entering.column)).collect();
        let mut row = products.clone();
        let square = row.pop().expect("the column's own product") + self.ridge;
        self.factor.forward(&mut row);
        let outside = square - dot(&row, &row);
        if outside <= IN_SPAN * square {
            return Err(row);
        }
        row.push(outside.sqrt());
        self.factor.push(row);
        self.products.push(products);
        self.active.push(entering);
        Ok(())
    }

    /// Trades active columns for one in their span, which keeps the fit and lowers ‖β‖₁, until one of them drops out.
    fn exchange(&mut self, columns: &dyn Columns, entering: Active, mut change: Vec<f64>) -> bool {
        self.factor.backward(&mut change);
        change.iter_mut().for_each(|change| *change *= -entering.sign);
        let Some((place, share)) = self.first_to_reach_zero(&change) else { return false };
        self.step_and_drop(&change, share, place);
        self.admit(columns, Active { slope: share * entering.sign, ..entering }).is_ok()
    }
}
