//! Solving for many penalties, from the largest down.
//!
//! Several descents share each pass over the rows. When one ends, the next penalty starts from the newest.

use std::sync::Arc;

use super::curvature::{Curvature, Detail};
use super::descent::Descent;
use super::problem::{Point, Problem};
use super::renewal::{Costs, LARGEST_HESSIAN, NEWTON_TRIALS, Renewal};
use super::separation::{is_partly_separated, is_wholly_separated};
use crate::error::ModelError;

const MOST_TRIALS: usize = 10_000;
const MOST_UNPENALISED_TRIALS: usize = 1000;

type Solution = Result<Vec<f64>, ModelError>;

/// The coefficients for each of `penalties`, in that order.
pub(super) fn solve(problem: &Problem<'_>, penalties: &[f64]) -> Result<Vec<Solution>, ModelError> {
    let start = problem.evaluate(vec![problem.intercepts_only()]).remove(0);
    let mut positive: Vec<f64> = penalties.iter().copied().filter(|&penalty| penalty > 0.0).collect();
    positive.sort_unstable_by(|a, b| b.total_cmp(a));
    positive.dedup();
    let penalised = solve_penalised(problem, &positive, &start)?;
    let unpenalised = penalties.contains(&0.0).then(|| solve_unpenalised(problem, start));
    problem.design.cancel.check()?;
    let solution = |&penalty: &f64| match &unpenalised {
        Some(solution) if penalty == 0.0 => solution.clone(),
        _ => penalised[positive.partition_point(|&other| other > penalty)].clone(),
    };
    Ok(penalties.iter().map(solution).collect())
}

/// `penalties` must be positive, and in falling order.
fn solve_penalised(problem: &Problem<'_>, penalties: &[f64], start: &Point) -> Result<Vec<Solution>, ModelError> {
    let Some(&first) = penalties.first() else { return Ok(Vec::new()) };
    let width = problem.models_per_pass().min(penalties.len());
    let mut renewal = Renewal::new(problem, width);
    let curvature = Curvature::at(problem, &start.coefficients, renewal.first());

    let mut active = vec![(0, Descent::new(problem, first, start.clone(), Arc::new(curvature)))];
    let mut solutions = vec![Err(not_converged(MOST_TRIALS)); penalties.len()];
    let mut waiting = penalties.iter().copied().enumerate().skip(1);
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
        if let Some(slowest) = slowest
            && let Some(detail) = renewal.take_due(slowest)
        {
            let fresh = Arc::new(Curvature::at(problem, &slowest.point.coefficients, detail));
            for (_, descent) in &mut active {
                if !descent.is_backtracking() && fresh.beats(&descent.curvature, &descent.point.coefficients) {
                    descent.adopt(fresh.clone());
                }
            }
        }
        problem.design.cancel.check()?;
        let trials = problem.evaluate(active.iter().map(|(_, descent)| descent.trial()).collect());
        active.iter_mut().zip(trials).for_each(|((_, descent), trial)| descent.advance(trial));
        renewal.count_pass(active[0].1.curvature.detail);
    }
}

/// With no penalty to bound the conditioning, only a full Hessian can be trusted to say when to stop.
fn solve_unpenalised(problem: &Problem<'_>, start: Point) -> Solution {
    let Some(costs) = Costs::of(Detail::Full, problem, 1) else {
        let (what, found) =
            ("coefficients, padding included, without a penalty", problem.margins() * problem.design.stride());
        return Err(ModelError::TooLarge { what, found, limit: LARGEST_HESSIAN });
    };
    let curvature_at = |point: &Point| Arc::new(Curvature::at(problem, &point.coefficients, Detail::Full));
    let mut descent = Descent::new(problem, 0.0, start.clone(), curvature_at(&start));
    let patience = costs.total().min(2.0 * NEWTON_TRIALS);
    let mut was_flat = false;
    loop {
        let is_over = descent.has_converged() || descent.trials >= MOST_UNPENALISED_TRIALS;
        // Separation shows as soon as the loss levels off, though the coefficients would go on growing.
        let is_newly_flat = descent.is_flat() && !std::mem::replace(&mut was_flat, true);
        problem.design.cancel.check()?;
        if is_wholly_separated(problem, descent.point.loss)
            || (is_over || is_newly_flat) && is_partly_separated(problem, &descent.point.coefficients)?
        {
            return Err(ModelError::Separable);
        }
        if is_over {
            return if descent.has_converged() { Ok(descent.trial()) } else { Err(not_converged(descent.trials)) };
        }
        descent.advance(problem.evaluate(vec![descent.trial()]).remove(0));
        if !descent.has_converged() && !descent.is_backtracking() && descent.trials_left() > patience + NEWTON_TRIALS {
            descent.adopt(curvature_at(&descent.point));
        }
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
