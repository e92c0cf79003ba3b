//! Solving for many penalties, from the largest down.
//!
//! Several descents share each pass over the rows. When one ends, the next penalty starts from the newest.

use std::sync::Arc;

use super::curvature::Curvature;
use super::descent::Descent;
use super::problem::{Point, Problem};
use super::separation::{is_partly_separated, is_wholly_separated};
use crate::error::ModelError;

/// The side of the largest Hessian that is formed. Larger problems make do with its diagonal.
pub(super) const LARGEST_HESSIAN: usize = 4096;

const MOST_TRIALS: usize = 10_000;
const MOST_UNPENALISED_TRIALS: usize = 1000;

/// About how many trials a descent needs after a fresh Hessian.
const NEWTON_TRIALS: f64 = 3.0;

/// A diagonal is renewed after this many passes.
const DIAGONAL_LIFE: f64 = 100.0;

type Solution = Result<Vec<f64>, ModelError>;

pub(super) struct Path<'a> {
    pub problem: &'a Problem<'a>,
    pub is_cancelled: &'a dyn Fn() -> bool,
}

impl Path<'_> {
    /// The coefficients for each of `penalties`, in that order.
    pub fn solve(&self, penalties: &[f64]) -> Result<Vec<Solution>, ModelError> {
        let start = self.problem.evaluate(vec![self.problem.intercepts_only()]).remove(0);
        let mut positive: Vec<f64> = penalties.iter().copied().filter(|&penalty| penalty > 0.0).collect();
        positive.sort_unstable_by(|a, b| b.total_cmp(a));
        positive.dedup();
        let penalised = self.penalised(&positive, &start)?;
        let unpenalised = penalties.contains(&0.0).then(|| self.unpenalised(start));
        let solution = |&penalty: &f64| match &unpenalised {
            Some(solution) if penalty == 0.0 => solution.clone(),
            _ => penalised[positive.partition_point(|&other| other > penalty)].clone(),
        };
        Ok(penalties.iter().map(solution).collect())
    }

    fn hessian_side(&self) -> usize {
        self.problem.margins() * self.problem.design.stride()
    }

    /// `penalties` fall. A Hessian is formed only once as much time has gone on passes, and only if it
    /// promises to repay itself, so neither kind of work can be more than about half wasted.
    fn penalised(&self, penalties: &[f64], start: &Point) -> Result<Vec<Solution>, ModelError> {
        let Some(&first) = penalties.first() else { return Ok(Vec::new()) };
        let (problem, width) = (self.problem, self.problem.models_per_pass().min(penalties.len()));
        let may_be_full = self.hessian_side() as f64 * (width as f64).sqrt() <= LARGEST_HESSIAN as f64;
        let cost = if may_be_full { problem.hessian_cost(width) } else { DIAGONAL_LIFE };
        let curvature = Curvature::at(problem, &start.coefficients, cost <= 2.0 * NEWTON_TRIALS);

        let mut active = vec![(0, Descent::new(problem, first, start.clone(), Arc::new(curvature)))];
        let mut solutions = vec![Err(not_converged(MOST_TRIALS)); penalties.len()];
        let (mut waiting, mut passes) = (penalties.iter().copied().enumerate().skip(1), 0.0);
        loop {
            let is_over = |descent: &Descent| descent.has_converged() || descent.trials >= MOST_TRIALS;
            while active.iter().filter(|(_, descent)| !is_over(descent)).count() < width
                && let Some((member, penalty)) = waiting.next()
            {
                let next = active[active.len() - 1].1.successor(penalty);
                retire(&mut active, &mut solutions, is_over);
                active.push((member, next));
            }
            retire(&mut active, &mut solutions, is_over);
            if active.is_empty() {
                return Ok(solutions);
            }
            let aimed = active.iter().map(|(_, descent)| descent).filter(|descent| !descent.is_backtracking());
            let slowest = aimed.max_by(|a, b| a.trials_left().total_cmp(&b.trials_left()));
            if let Some(slowest) =
                slowest.filter(|slowest| passes >= cost && slowest.trials_left() > cost + NEWTON_TRIALS)
            {
                let fresh = Arc::new(Curvature::at(problem, &slowest.point.coefficients, may_be_full));
                for (_, descent) in &mut active {
                    if !descent.is_backtracking() && fresh.beats(&descent.curvature, &descent.point.coefficients) {
                        descent.adopt(fresh.clone());
                    }
                }
                passes = 0.0;
            }
            self.check_cancelled()?;
            let trials = problem.evaluate(active.iter().map(|(_, descent)| descent.trial()).collect());
            active.iter_mut().zip(trials).for_each(|((_, descent), trial)| descent.advance(trial));
            passes += 1.0;
        }
    }

    /// With no penalty to bound the conditioning, only a full Hessian can be trusted to say when to stop.
    fn unpenalised(&self, start: Point) -> Solution {
        let problem = self.problem;
        if self.hessian_side() > LARGEST_HESSIAN {
            let what = "coefficients, padding included, without a penalty";
            return Err(ModelError::TooLarge { what, found: self.hessian_side(), limit: LARGEST_HESSIAN });
        }
        let curvature_at = |point: &Point| Arc::new(Curvature::at(problem, &point.coefficients, true));
        let mut descent = Descent::new(problem, 0.0, start.clone(), curvature_at(&start));
        let patience = problem.hessian_cost(1).min(2.0 * NEWTON_TRIALS);
        let mut was_flat = false;
        loop {
            let is_over = descent.has_converged() || descent.trials >= MOST_UNPENALISED_TRIALS;
            // Separation shows as soon as the loss levels off, though the coefficients would go on growing.
            let is_newly_flat = descent.is_flat() && !std::mem::replace(&mut was_flat, true);
            if is_wholly_separated(problem, descent.point.loss)
                || (is_over || is_newly_flat) && is_partly_separated(problem, &descent.point.coefficients)
            {
                return Err(ModelError::Separable);
            }
            if is_over {
                return if descent.has_converged() { Ok(descent.trial()) } else { Err(not_converged(descent.trials)) };
            }
            self.check_cancelled()?;
            descent.advance(problem.evaluate(vec![descent.trial()]).remove(0));
            if !descent.has_converged()
                && !descent.is_backtracking()
                && descent.trials_left() > patience + NEWTON_TRIALS
            {
                descent.adopt(curvature_at(&descent.point));
            }
        }
    }

    fn check_cancelled(&self) -> Result<(), ModelError> {
        if (self.is_cancelled)() { Err(ModelError::Cancelled) } else { Ok(()) }
    }
}

/// Removes the descents that are over, and stores the answers of those that converged.
fn retire(active: &mut Vec<(usize, Descent)>, solutions: &mut [Solution], is_over: impl Fn(&Descent) -> bool) {
    for (member, descent) in active.extract_if(.., |(_, descent)| is_over(descent)) {
        if descent.has_converged() {
            solutions[member] = Ok(descent.trial());
        }
    }
}

fn not_converged(iterations: usize) -> ModelError {
    let advice = "use a larger penalty, or clip extreme values";
    ModelError::NotConverged { solver: "logistic regression", iterations, advice }
}
