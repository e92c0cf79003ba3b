//! Coefficients in the user's units, to the last digit that the data holds.
//!
//! Converting from the basis cancels digits, so the terms, the residuals, their projection, the slopes and the
//! conversion are all kept in double-double. Only the small correction is solved for in `f64`.

use std::collections::BTreeMap;
use std::ops::Range;

use twofloat::TwoFloat;

use super::basis::{Basis, Terms, times_column};
use super::design::Design;
use super::recipe::{Member, Recipe};
use super::solution::Solution;
use crate::numeric::monomials::Monomial;
use crate::numeric::parallel;
use crate::numeric::simd::dot;

/// Each step gains as many digits as the first solution had, so few are ever needed.
const MOST_STEPS: usize = 4;

/// After a correction below this share of the fit, the next would be beyond double-double's use.
const SETTLED: f64 = 1e-14;

const TASK: usize = 2048;

/// The intercept and then the coefficients. With `training`, the solution is first refined as least squares on it.
pub(super) fn in_user_units(basis: &Basis, solution: &Solution, training: Option<Design<'_>>) -> Vec<f64> {
    let mut parameters: Vec<TwoFloat> =
        [solution.offset].iter().chain(&solution.slopes).map(|&value| value.into()).collect();
    parameters[0] += basis.target_origin;
    if let Some(design) = training {
        refine(&Design { terms: solution.slopes.len(), ..design }, &mut parameters);
    }
    expand(basis, parameters).iter().map(TwoFloat::hi).collect()
}

fn refine(design: &Design<'_>, parameters: &mut [TwoFloat]) {
    let Ok((directions, aims)) = Recipe::new("", Member::Plain, 0.0).directions_of_rows(design, &[0]) else { return };
    let length = |projections: &[f64]| -> f64 {
        projections
            .iter()
            .enumerate()
            .map(|(direction, value)| value * value * directions.gain(direction, aims[0]))
            .sum::<f64>()
            .sqrt()
    };
    let (centre, fit) = (&directions.centre, length(&directions.projections));
    let mut last = f64::INFINITY;
    for _ in 0..MOST_STEPS {
        let products = residual_products(design, parameters);
        let centred: Vec<f64> =
            products[1..].iter().zip(&centre.means).map(|(product, mean)| product - mean * products[0]).collect();
        let projections = directions.project(&centred);
        let (size, change) = (length(&projections), directions.slopes(&projections, &aims));
        if size.is_nan() || size >= last {
            return;
        }
        let change = change.col_as_slice(0);
        parameters[1..].iter_mut().zip(change).for_each(|(slope, change)| *slope += change);
        if design.basis.intercept {
            parameters[0] += products[0] / centre.weight - dot(change, &centre.means);
        }
        if size <= SETTLED * fit {
            return;
        }
        last = size;
    }
}

/// The weighted sum of the residual times 1, and times each term.
fn residual_products(design: &Design<'_>, parameters: &[TwoFloat]) -> Vec<f64> {
    let work = |rows: Range<usize>| {
        let mut memory = vec![0.0; design.basis.columns];
        let (mut sums, mut terms) =
            (vec![TwoFloat::from(0.0); parameters.len()], vec![TwoFloat::from(1.0); parameters.len()]);
        for row in rows.filter(|&row| design.weight(row) > 0.0) {
            let x = design.columns(row, &mut memory);
            for term in 0..design.terms {
                terms[term + 1] = match &design.basis.terms {
                    Terms::Columns(origins) => TwoFloat::new_sub(x[term], origins[term]),
                    Terms::Products(products) => {
                        let product = &products[term];
                        TwoFloat::new_sub(x[product.column], product.node)
                            * product.scale
                            * terms[product.parent.map_or(0, |parent| parent + 1)]
                    }
                };
            }
            let residual = terms
                .iter()
                .zip(parameters)
                .fold(TwoFloat::from(design.y[row]), |rest, (term, slope)| rest - term * slope);
            let weighted = residual * design.weight(row);
            sums.iter_mut().zip(&terms).for_each(|(sum, term)| *sum += term * weighted);
        }
        sums
    };
    let merge = |a: Vec<TwoFloat>, b: Vec<TwoFloat>| a.into_iter().zip(b).map(|(a, b)| a + b).collect();
    parallel::reduce(0..design.y.len(), TASK, &work, &merge).iter().map(TwoFloat::hi).collect()
}

/// From the coefficients of 1 and the basis's terms to those of 1 and the monomials.
fn expand(basis: &Basis, mut parameters: Vec<TwoFloat>) -> Vec<TwoFloat> {
    let products = match &basis.terms {
        Terms::Products(products) => &products[..parameters.len() - 1],
        Terms::Columns(origins) => {
            parameters[0] =
                parameters[1..].iter().zip(origins).fold(parameters[0], |rest, (slope, origin)| rest - slope * origin);
            return parameters;
        }
    };
    // Horner's rule on the tree of products. Each term's polynomial is in columns from its own on, listed in reverse.
    let mut polynomials: Vec<BTreeMap<Monomial, TwoFloat>> =
        parameters.iter().map(|&value| [(Monomial::new(), value)].into()).collect();
    for (term, product) in products.iter().enumerate().rev() {
        let own = std::mem::take(&mut polynomials[term + 1]);
        let parent = &mut polynomials[product.parent.map_or(0, |parent| parent + 1)];
        for (monomial, value) in own {
            *parent.entry(times_column(&monomial, product.column)).or_default() += value * product.scale;
            *parent.entry(monomial).or_default() -= value * product.scale * product.node;
        }
    }
    let coefficient = |mut monomial: Monomial| {
        monomial.reverse();
        polynomials[0][&monomial]
    };
    [Monomial::new()].into_iter().chain(basis.monomials(products.len())).map(coefficient).collect()
}
