//! From rows, or their cross-products, to each member's slopes.

use std::sync::Arc;

use faer::Mat;

use super::basis::{Basis, Terms};
use super::centred::{Centre, Factor, Moments};
use super::design::Design;
use super::directions::Directions;
use super::recipe::{Aim, Recipe};
use super::{FittedLinear, lasso, lasso_wide};
use crate::data::{Regression, Rows};
use crate::error::{ModelError, Result};

/// The most rows, and the most columns, of a square matrix that is ever formed.
pub(super) const MOST_SQUARE: usize = 10_000;

/// One member's parameters, in terms of the basis.
#[derive(Debug, Clone)]
pub(super) struct Solution {
    pub offset: f64,
    pub slopes: Vec<f64>,
    pub penalty: f64,
    /// The mean squared error before each step of gradient descent, and after the last.
    pub losses: Vec<f64>,
}

pub(super) type Solutions = Vec<Result<Solution, ModelError>>;

impl Solution {
    pub fn new(centre: &Centre, slopes: Vec<f64>, penalty: f64) -> Self {
        Self { offset: centre.offset(&slopes), slopes, penalty, losses: Vec::new() }
    }

    /// One column per solution: its offset, its slopes, and zeros up to `height`.
    pub fn stack<'a>(solutions: impl ExactSizeIterator<Item = &'a Self>, height: usize) -> Mat<f64> {
        let mut stacked = Mat::zeros(height, solutions.len());
        for (member, solution) in solutions.enumerate() {
            let column = stacked.col_as_slice_mut(member);
            column[0] = solution.offset;
            column[1..=solution.slopes.len()].copy_from_slice(&solution.slopes);
        }
        stacked
    }
}

impl Recipe {
    /// Fits `members` on `rows` alone.
    pub fn fit(&self, rows: &Rows<Regression>, members: &[usize]) -> Result<Vec<Result<FittedLinear>>> {
        let x = rows.x()?;
        self.for_valid(members, x.ncols(), |valid| {
            let basis = Arc::new(Basis::new(x, rows.y(), rows.weights(), self.degree(valid), self.intercept)?);
            let solutions = self.solve_rows(&Design::new(rows, &basis)?, valid)?;
            Ok(solutions.into_iter().map(|solution| Ok(FittedLinear::new(self, &basis, solution?, rows))).collect())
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

    pub fn solve_rows(&self, design: &Design<'_>, members: &[usize]) -> Result<Solutions, ModelError> {
        if self.is_direct() {
            let (directions, aims) = self.directions_of_rows(design, members)?;
            return Ok(read_off(&directions, &aims));
        }
        if self.l1_share > 0.0 && (is_wide(design) || design.terms > MOST_SQUARE) {
            return lasso_wide::solve(self, design, members);
        }
        check_square(design.terms)?;
        let moments = moments_of(design).map_or_else(|| Factor::by_qr(design).map(Factor::into_moments), Ok)?;
        Ok(self.solve_moments(&moments, design.basis, members).expect("only direct solvers decline"))
    }

    /// Declines if the cross-products are too ill conditioned.
    pub fn solve_moments(&self, moments: &Moments, basis: &Basis, members: &[usize]) -> Option<Solutions> {
        match &self.descent {
            Some(descent) => {
                Some(self.aims(members, basis, 0.0).iter().map(|aim| descent.solve(moments, aim.terms)).collect())
            }
            None if self.l1_share > 0.0 => Some(lasso::solve(self, moments, basis, members)),
            None => self
                .directions_of_moments(moments, basis, members)
                .map(|(directions, aims)| read_off(&directions, &aims)),
        }
    }

    pub fn directions_of_moments(
        &self,
        moments: &Moments,
        basis: &Basis,
        members: &[usize],
    ) -> Option<(Directions, Vec<Aim>)> {
        let largest = self.largest_ridge_penalty(moments.terms(), &moments.centre, |term| moments.squares(term));
        let aims = self.aims(members, basis, largest);
        let directions = if aims.iter().all(|aim| aim.penalty == 0.0) {
            Directions::nested(moments, aims.iter().map(|aim| aim.terms).max()?.min(moments.terms()))
        } else {
            Directions::principal(
                moments,
                self.scaled,
                aims.iter().map(|aim| aim.penalty).fold(f64::INFINITY, f64::min),
            )
        };
        Some((directions?, aims))
    }

    pub fn directions_of_rows(
        &self,
        design: &Design<'_>,
        members: &[usize],
    ) -> Result<(Directions, Vec<Aim>), ModelError> {
        check_square(design.terms.min(design.y.len()))?;
        let (wide, nested) = (is_wide(design), matches!(design.basis.terms, Terms::Products(_)));
        let moments = if wide { None } else { moments_of(design) };
        if let Some(quick) = moments.and_then(|moments| self.directions_of_moments(&moments, design.basis, members)) {
            return Ok(quick);
        }
        let factor =
            if wide && !nested { Factor::of_rows(design, &design.counted_rows()) } else { Factor::by_qr(design) }?;
        let largest = self.largest_ridge_penalty(factor.terms(), &factor.centre, |term| factor.squares(term));
        let directions =
            if nested { Directions::nested_stably(factor) } else { Directions::principal_stably(factor, self.scaled)? };
        Ok((directions, self.aims(members, design.basis, largest)))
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
    if found > MOST_SQUARE {
        Err(ModelError::TooLarge { what: "columns on as many rows", found, limit: MOST_SQUARE })
    } else {
        Ok(())
    }
}

fn moments_of(design: &Design<'_>) -> Option<Moments> {
    Moments::from_sums(design.sums(&design.all()).as_ref(), None, design.basis.intercept)
}

pub(super) fn read_off(directions: &Directions, aims: &[Aim]) -> Solutions {
    let slopes = directions.slopes(&directions.projections, aims);
    let solution = |(member, aim): (usize, &Aim)| {
        Ok(Solution::new(&directions.centre, slopes.col_as_slice(member)[..aim.terms].to_vec(), aim.penalty))
    };
    aims.iter().enumerate().map(solution).collect()
}
