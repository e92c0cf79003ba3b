//! The lasso and elastic net path, from cross-products.

use faer::Mat;

use super::active_set::{Active, ActiveSet, Columns};
use super::basis::Basis;
use super::centred::Moments;
use super::recipe::{Aim, Recipe};
use super::solution::{Solution, Solutions};
use crate::data::Cancel;
use crate::numeric::simd::add_multiple;

/// The solver is quickest in small steps, so it also stops between penalties that are further apart than this.
const WIDEST_STEP: f64 = 0.7;

/// Below this share of the largest penalty, it goes straight to the next one that was asked for.
const DEEPEST_STOP: f64 = 1e-5;

/// A penalty to solve at, and the place among the aims of the member that asked for it, if one did.
pub(super) type Stop = (f64, Option<usize>);

/// The stops, from the largest penalty down.
pub(super) fn stops(aims: &[Aim], largest: f64) -> Vec<Stop> {
    let mut order: Vec<usize> = (0..aims.len()).collect();
    order.sort_by(|&a, &b| aims[b].penalty.total_cmp(&aims[a].penalty));
    let (mut stops, mut reached) = (Vec::new(), largest);
    for place in order {
        while WIDEST_STEP * reached > aims[place].penalty.max(DEEPEST_STOP * largest) {
            reached *= WIDEST_STEP;
            stops.push((reached, None));
        }
        reached = reached.min(aims[place].penalty);
        stops.push((aims[place].penalty, Some(place)));
    }
    stops
}

/// The members' solutions in the order of their aims.
pub(super) fn in_order(stops: &[Stop], solutions: Solutions) -> Solutions {
    let mut placed: Vec<_> = stops.iter().filter_map(|stop| stop.1).zip(solutions).collect();
    placed.sort_by_key(|(place, _)| *place);
    placed.into_iter().map(|(_, solution)| solution).collect()
}

struct Products {
    among_columns: Mat<f64>,
    with_target: Vec<f64>,
    target_variance: f64,
}

impl Columns for Products {
    fn product(&self, a: usize, b: usize) -> f64 {
        self.among_columns[(a, b)]
    }

    fn with_target(&self, column: usize) -> f64 {
        self.with_target[column]
    }

    fn target_variance(&self) -> f64 {
        self.target_variance
    }

    fn gradients(&mut self, active: &[Active], visit: &mut dyn FnMut(usize, f64)) {
        let mut gradients = self.with_target.clone();
        active
            .iter()
            .for_each(|one| add_multiple(&mut gradients, -one.slope, self.among_columns.col_as_slice(one.column)));
        active.iter().for_each(|one| gradients[one.column] = 0.0);
        gradients.into_iter().enumerate().for_each(|(column, gradient)| visit(column, gradient));
    }
}

pub(super) fn solve(
    recipe: &Recipe,
    moments: &Moments,
    basis: &Basis,
    members: &[usize],
    cancel: Cancel<'_>,
) -> Solutions {
    let (units, share) = (moments.units(recipe.scaled), recipe.l1_share);
    let (among_columns, with_target) = moments.in_units(&units);
    let largest = with_target.iter().fold(0.0, |largest, product| product.abs().max(largest)) / share;
    let target_variance = moments.squares(moments.terms()) / moments.centre.weight;
    let mut columns = Products { among_columns, with_target, target_variance };

    let (stops, mut set) = (stops(&recipe.aims(members, basis, largest), largest), ActiveSet::default());
    let solve_stop = |&(penalty, member): &Stop| {
        let outcome = set.solve(&mut columns, share * penalty, (1.0 - share) * penalty, cancel);
        member?;
        let mut slopes = vec![0.0; units.len()];
        set.active.iter().for_each(|one| slopes[one.column] = one.slope * units[one.column]);
        Some(outcome.map(|()| Solution::new(&moments.centre, slopes, penalty)))
    };
    in_order(&stops, stops.iter().filter_map(solve_stop).collect())
}
