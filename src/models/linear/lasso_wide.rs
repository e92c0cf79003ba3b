//! The lasso and elastic net path when columns outnumber rows.
//!
//! A stretch of the path is solved on the few columns that look likely to enter. One matrix product then checks every
//! column against all the stretch's residuals, and the path resumes at the first penalty where one was missed.

use faer::{Mat, MatRef};
use ndarray::ArrayView2;

use super::active_set::{Active, ActiveSet, Columns, excess};
use super::basis::Terms;
use super::centred::{take_out_mean, unit};
use super::design::Design;
use super::lasso::{in_order, stops};
use super::recipe::Recipe;
use super::solution::{Solution, Solutions};
use crate::error::ModelError;
use crate::numeric::matrix::multiply;
use crate::numeric::moments::Scaling;
use crate::numeric::simd::{add_multiple, dot};

/// A stretch ends before the penalty falls below this share of where it began.
const STRETCH: f64 = 0.75;

/// A column is watched if its gradient is, or is heading for, this share of the penalty.
const LIKELY: f64 = 0.75;

/// The check runs on uncentred columns, so it settles only what is clearly below this share of the penalty.
const CLEAR: f64 = 0.99;

/// A column on the training rows: centred, in the penalty's units, and times the roots of the rows' shares of weight.
struct Gathered {
    values: Vec<f64>,
    mean: f64,
    unit: f64,
    square: f64,
    with_target: f64,
}

struct Wide<'a> {
    design: &'a Design<'a>,
    scaled: bool,
    rows: Vec<usize>,
    roots: Vec<f64>,
    target: Vec<f64>,
    target_mean: f64,
    target_variance: f64,
    gathered: Vec<Option<Gathered>>,
    watched: Vec<usize>,
    /// The residual of the last call of `gradients`.
    residual: Vec<f64>,
    /// Each column's unit, for the check.
    units: Vec<f64>,
}

impl<'a> Wide<'a> {
    fn new(design: &'a Design<'a>, scaled: bool) -> Result<Self, ModelError> {
        let rows = design.counted_rows();
        let total: f64 = rows.iter().map(|&row| design.weight(row)).sum();
        let roots: Vec<f64> = rows.iter().map(|&row| (design.weight(row) / total).sqrt()).collect();
        let mut target: Vec<f64> =
            rows.iter().zip(&roots).map(|(&row, root)| root * (design.y[row] - design.basis.target_origin)).collect();
        let target_mean = take_out_mean(&mut target, &roots, 1.0);
        let x = ArrayView2::from_shape((design.y.len(), design.terms), design.x).expect("features are row-major");
        let units = if scaled { Scaling::of(x, design.weights)?.inverse_deviations() } else { vec![1.0; design.terms] };
        let (gathered, residual) = ((0..design.terms).map(|_| None).collect(), target.clone());
        let target_variance = dot(&target, &target);
        Ok(Self {
            design,
            scaled,
            rows,
            roots,
            target,
            target_mean,
            target_variance,
            gathered,
            watched: Vec::new(),
            residual,
            units,
        })
    }

    fn column(&self, column: usize) -> &Gathered {
        self.gathered[column].as_ref().expect("a column is gathered before it is used")
    }

    /// Gathers those of `columns`, which rise, that are new. Going row by row reads memory in order.
    fn gather(&mut self, columns: &[usize]) {
        let Terms::Columns(origins) = &self.design.basis.terms else { unreachable!("penalties apply to columns") };
        let new: Vec<usize> = columns.iter().copied().filter(|&column| self.gathered[column].is_none()).collect();
        let mut all_values = vec![vec![0.0; self.rows.len()]; new.len()];
        for (position, (&row, root)) in self.rows.iter().zip(&self.roots).enumerate() {
            let line = &self.design.x[row * origins.len()..][..origins.len()];
            all_values
                .iter_mut()
                .zip(&new)
                .for_each(|(values, &column)| values[position] = root * (line[column] - origins[column]));
        }
        for (column, mut values) in new.into_iter().zip(all_values) {
            let mean = take_out_mean(&mut values, &self.roots, 1.0);
            let unit = unit(dot(&values, &values), 1.0, self.scaled);
            values.iter_mut().for_each(|value| *value *= unit);
            let (square, with_target) = (dot(&values, &values), dot(&values, &self.target));
            self.gathered[column] = Some(Gathered { values, mean, unit, square, with_target });
        }
    }

    /// Columns × residuals of approximate gradients. A residual has mean zero, so the columns need no centring.
    fn check(&self, residuals: &[Vec<f64>]) -> Mat<f64> {
        let mut spread = Mat::zeros(self.design.y.len(), residuals.len());
        for (place, residual) in residuals.iter().enumerate() {
            self.rows
                .iter()
                .zip(&self.roots)
                .zip(residual)
                .for_each(|((&row, root), value)| spread[(row, place)] = root * value);
        }
        let x = MatRef::from_row_major_slice(self.design.x, self.design.y.len(), self.design.terms);
        let mut gradients = multiply(x.transpose(), spread.as_ref());
        for place in 0..residuals.len() {
            gradients
                .col_as_slice_mut(place)
                .iter_mut()
                .zip(&self.units)
                .for_each(|(gradient, unit)| *gradient *= unit);
        }
        gradients
    }

    /// Gathers and returns the columns whose approximate gradient is not clearly below `l1`.
    fn doubtful(&mut self, gradients: &[f64], l1: f64) -> Vec<usize> {
        let columns: Vec<usize> = (0..gradients.len()).filter(|&column| gradients[column].abs() > CLEAR * l1).collect();
        self.gather(&columns);
        columns
    }

    fn solution(&self, active: &[Active], penalty: f64) -> Solution {
        let (mut slopes, mut offset) = (vec![0.0; self.design.terms], self.target_mean);
        let mut means = slopes.clone();
        for one in active {
            slopes[one.column] = one.slope * self.column(one.column).unit;
            means[one.column] = self.column(one.column).mean;
            offset -= slopes[one.column] * means[one.column];
        }
        Solution { offset, slopes, means: Some(means), penalty, losses: Vec::new() }
    }
}

impl Columns for Wide<'_> {
    fn product(&self, a: usize, b: usize) -> f64 {
        if a == b { self.column(a).square } else { dot(&self.column(a).values, &self.column(b).values) }
    }

    fn with_target(&self, column: usize) -> f64 {
        self.column(column).with_target
    }

    fn target_variance(&self) -> f64 {
        self.target_variance
    }

    fn gradients(&mut self, active: &[Active], visit: &mut dyn FnMut(usize, f64)) {
        let (mut residual, mut is_active) = (self.target.clone(), vec![false; self.gathered.len()]);
        for one in active {
            add_multiple(&mut residual, -one.slope, &self.column(one.column).values);
            is_active[one.column] = true;
        }
        for &column in self.watched.iter().filter(|&&column| !is_active[column]) {
            visit(column, dot(&self.column(column).values, &residual));
        }
        self.residual = residual;
    }
}

pub(super) fn solve(recipe: &Recipe, design: &Design<'_>, members: &[usize]) -> Result<Solutions, ModelError> {
    let (mut wide, share) = (Wide::new(design, recipe.scaled)?, recipe.l1_share);
    let mut gradients = wide.check(std::slice::from_ref(&wide.target)).col_as_slice(0).to_vec();
    let leaders = wide.doubtful(&gradients, gradients.iter().fold(0.0, |most, gradient| gradient.abs().max(most)));
    let largest = leaders.iter().map(|&column| wide.with_target(column).abs()).fold(0.0, f64::max) / share;
    if !(largest + wide.target_variance).is_finite() {
        return Err(ModelError::Overflow);
    }
    let stops = stops(&recipe.aims(members, design.basis, largest), largest);

    // `gradients` belong to the penalty `reached`, and change by `trend` per unit of penalty.
    let (mut set, mut reached, mut trend) = (ActiveSet::default(), largest, vec![0.0; gradients.len()]);
    let (mut solutions, mut missed, mut done) = (Solutions::new(), vec![false; gradients.len()], 0);
    while done < stops.len() {
        let length = stops[done..].iter().take_while(|stop| stop.0 >= STRETCH * reached).count().max(1);
        let (stretch, last) = (&stops[done..done + length], stops[done + length - 1].0);
        let likely = |&column: &usize| {
            let heading = gradients[column] + trend[column] * (last - reached).min(0.0);
            missed[column]
                || gradients[column].abs() > LIKELY * share * reached
                || heading.abs() > LIKELY * share * last
        };
        let watched: Vec<usize> = (0..gradients.len()).filter(likely).collect();
        wide.gather(&watched);
        wide.watched = watched;

        let (mut results, mut residuals) = (Vec::new(), Vec::new());
        for (penalty, _) in stretch {
            results.push(
                set.solve(&mut wide, share * penalty, (1.0 - share) * penalty, design.cancel)
                    .map(|()| set.active.clone()),
            );
            residuals.push(wide.residual.clone());
        }
        design.cancel.check()?;
        let checked = wide.check(&residuals);
        for (place, (&(penalty, member), result)) in stretch.iter().zip(results).enumerate() {
            let (now, l1) = (checked.col_as_slice(place), share * penalty);
            let mut doubtful = wide.doubtful(now, l1);
            let is_active = |column: usize| result.iter().flatten().any(|one| one.column == column);
            doubtful.retain(|&column| {
                let gradient = || dot(&wide.column(column).values, &residuals[place]);
                wide.watched.binary_search(&column).is_err()
                    && !is_active(column)
                    && excess(&wide, column, gradient(), l1) > 0.0
            });
            if penalty < reached {
                (0..now.len())
                    .for_each(|column| trend[column] = (now[column] - gradients[column]) / (penalty - reached));
                reached = penalty;
            }
            gradients.copy_from_slice(now);
            if !doubtful.is_empty() {
                doubtful.iter().for_each(|&column| missed[column] = true);
                break;
            }
            solutions.extend(member.map(|_| result.map(|active| wide.solution(&active, penalty))));
            done += 1;
        }
    }
    Ok(in_order(&stops, solutions))
}
