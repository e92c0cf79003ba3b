//! From rows, or their cross-products, to each member's slopes.

use std::sync::Arc;

use super::basis::{Basis, Terms};
use super::centred::{Centre, Factor, Moments};
use super::dependence::dependences;
use super::descent::Quadratic;
use super::design::Design;
use super::directions::Directions;
use super::recipe::{Aim, Recipe};
use super::solution::{Solution, Solutions};
use super::{FittedLinear, lasso, lasso_wide};
use crate::data::{Cancel, Regression, RowSet, Rows};
use crate::error::{ModelError, Result};

/// The most rows, and the most columns, of a square matrix that is ever formed.
pub(super) const MOST_SQUARE: usize = 10_000;

impl Recipe {
    /// Fits `members` on `rows` alone.
    pub fn fit(&self, rows: &Rows<Regression>, members: &[usize]) -> Result<Vec<Result<FittedLinear>>> {
        self.for_valid(members, rows.x()?.ncols(), |valid| {
            let basis = Arc::new(Basis::new(rows, self.degree(valid), self.intercept)?);
            let solutions = self.solve_rows(&Design::new(rows, &basis), valid)?;
            let fitted = |solution| FittedLinear::new(self, &basis, solution, rows, rows.shared_schema());
            Ok(solutions.into_iter().map(|solution| Ok(fitted(solution?))).collect())
        })
    }

    /// Runs `work` on the members that pass their check, and gives the others their error.
    pub fn for_valid<R, E>(
        &self,
        members: &[usize],
        columns: usize,
        work: impl FnOnce(&[usize]) -> Result<Vec<Result<R>>, E>,
    ) -> Result<Vec<Result<R>>, E> {
        let valid: Vec<usize> = members.iter().copied().filter(|&member| self.check(member, columns).is_ok()).collect();
        let mut results = if valid.is_empty() { Vec::new() } else { work(&valid)? }.into_iter();
        let result = |&member: &usize| {
            self.check(member, columns)?;
            results.next().expect("each valid member has a result")
        };
        Ok(members.iter().map(result).collect())
    }

    fn solve_rows(&self, design: &Design<'_>, members: &[usize]) -> Result<Solutions, ModelError> {
        if self.is_direct() {
            let (directions, aims) = self.directions_of_rows(design, members)?;
            return Ok(read_off(&directions, &aims));
        }
        if self.l1_share > 0.0 && (is_wide(design) || design.terms > MOST_SQUARE) {
            return lasso_wide::solve(self, design, members);
        }
        if let Some(descent) = self.descent.as_ref().filter(|_| is_wide(design)) {
            let factor = Factor::of_rows(design, &design.counted_rows())?;
            let solve =
                |aim: &Aim| descent.solve(Quadratic::of_factor(&factor, aim.terms, design.cancel)?, design.cancel);
            return Ok(self.aims(members, design.basis, 0.0).iter().map(solve).collect());
        }
        check_square(design.terms)?;
        let moments = match moments_of(design) {
            Some(moments) => moments,
            None => {
                let factor = Factor::by_qr(design)?;
                design.cancel.decompose(factor.root.shape(), || factor.into_moments())?
            }
        };
        // The lasso and gradient descent decline only when they are cancelled.
        self.solve_moments(moments, design.basis, members, design.cancel).ok_or(ModelError::Cancelled)
    }

    /// Declines if the cross-products are too ill conditioned, or if the run is cancelled.
    pub fn solve_moments(
        &self,
        moments: Moments,
        basis: &Basis,
        members: &[usize],
        cancel: Cancel<'_>,
    ) -> Option<Solutions> {
        let solutions = match &self.descent {
            Some(descent) => {
                let solve = |aim: &Aim| descent.solve(Quadratic::of_moments(&moments, aim.terms), cancel);
                self.aims(members, basis, 0.0).iter().take_while(|_| !cancel.is_raised()).map(solve).collect()
            }
            None if self.l1_share > 0.0 => lasso::solve(self, &moments, basis, members, cancel),
            None => {
                let (directions, aims) = self.directions_of_moments(moments, basis, members, cancel)?;
                read_off(&directions, &aims)
            }
        };
        (!cancel.is_raised()).then_some(solutions)
    }

    pub fn directions_of_moments(
        &self,
        moments: Moments,
        basis: &Basis,
        members: &[usize],
        cancel: Cancel<'_>,
    ) -> Option<(Directions, Vec<Aim>)> {
        let largest = self.largest_ridge_penalty(moments.terms(), &moments.centre, |term| moments.squares(term));
        let aims = self.aims(members, basis, largest);
        let terms = aims.iter().map(|aim| aim.terms).max()?.min(moments.terms());
        let least = aims.iter().map(|aim| aim.penalty).fold(f64::INFINITY, f64::min);
        let (is_penalised, scaled, exact) =
            (aims.iter().any(|aim| aim.penalty != 0.0), self.scaled, basis.exact.clone());
        let directions = cancel.decompose((terms, terms), move || {
            let dependences = dependences(&moments, &exact);
            match is_penalised || !scaled && dependences.ncols() > 0 {
                true => Directions::principal(&moments, scaled, least, dependences.ncols()),
                false => Directions::nested(&moments, terms, dependences.as_ref()),
            }
        });
        Some((directions.ok()??, aims))
    }

    pub fn directions_of_rows(
        &self,
        design: &Design<'_>,
        members: &[usize],
    ) -> Result<(Directions, Vec<Aim>), ModelError> {
        check_square(design.terms.min(design.y.len()))?;
        let (wide, nested) = (is_wide(design), matches!(design.basis.terms, Terms::Products(_)));
        let moments = if wide { None } else { moments_of(design) };
        if let Some(quick) =
            moments.and_then(|moments| self.directions_of_moments(moments, design.basis, members, design.cancel))
        {
            return Ok(quick);
        }
        let factor =
            if wide && !nested { Factor::of_rows(design, &design.counted_rows()) } else { Factor::by_qr(design) }?;
        let largest = self.largest_ridge_penalty(factor.terms(), &factor.centre, |term| factor.squares(term));
        let scaled = self.scaled;
        let directions = design.cancel.decompose(factor.root.shape(), move || match nested {
            true => Ok(Directions::nested_stably(factor)),
            false => Directions::principal_stably(factor, scaled),
        });
        Ok((directions??, self.aims(members, design.basis, largest)))
    }

    /// Ten times the total variance, which shrinks every direction by more than 90%.
    fn largest_ridge_penalty(&self, terms: usize, centre: &Centre, squares: impl Fn(usize) -> f64) -> f64 {
        10.0 * if self.scaled { terms as f64 } else { (0..terms).map(squares).sum::<f64>() / centre.weight }
    }
}

/// Whether the terms outnumber the rows that count.
pub(super) fn is_wide(design: &Design<'_>) -> bool {
    design.terms
        > design.weights.map_or(design.y.len(), |weights| weights.iter().filter(|&&weight| weight > 0.0).count())
}

fn check_square(found: usize) -> Result<(), ModelError> {
    ModelError::check_limit("columns on as many rows", found, MOST_SQUARE)
}

fn moments_of(design: &Design<'_>) -> Option<Moments> {
    Moments::from_sums(design.sums(&design.all()).as_ref(), None, design.basis.intercept)
}

/// `rows` with no weight but on the `training` ones, if those have any. A fit on them needs no copy of the features.
pub(super) fn weighing_only(rows: &Rows<Regression>, training: &RowSet) -> Option<Rows<Regression>> {
    let (given, mut weights) = (rows.weights(), vec![0.0; rows.len()]);
    training.for_each(|row| weights[row] += given.map_or(1.0, |given| given[row]));
    Some(rows.with_weights(Some(weights))).filter(|rows| rows.check_total_weight().is_ok())
}

/// The solution of each of `aims`.
pub(super) fn read_off(directions: &Directions, aims: &[Aim]) -> Solutions {
    let slopes = directions.slopes(&directions.projections, aims);
    let solution = |(member, aim): (usize, &Aim)| {
        Ok(Solution::new(&directions.centre, slopes.col_as_slice(member)[..aim.terms].to_vec(), aim.penalty))
    };
    aims.iter().enumerate().map(solution).collect()
}
