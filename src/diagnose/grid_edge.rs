//! Whether a better setting may lie just outside the grid.

use crate::data::{Task, compiled_here};
use crate::description::{Description, Value};
use crate::select::{Results, Selection};

/// With fewer values than this, every one is an edge.
const LEAST_VALUES: usize = 3;

/// The score has levelled off if the last step changed it by at most this share.
const FLAT: f64 = 1e-3;

/// A hyperparameter of which the winner has the least or the greatest value that was listed.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct GridEdge {
    /// Its name.
    pub hyperparameter: String,
    /// The winner's value.
    pub value: Value,
    /// Which end of the grid that is.
    pub end: GridEnd,
    /// Whether the next value scores within 0.1% or a standard error of the winner, so that going further should gain
    /// little.
    pub has_levelled_off: bool,
}

/// One end of the values listed for a hyperparameter.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GridEnd {
    /// The least.
    Smallest,
    /// The greatest.
    Largest,
}

/// Whether there is nothing beyond `value`: a count of 1, an amount of 0, or a share of 1.
fn is_natural_limit(name: &str, value: &Value, end: GridEnd) -> bool {
    match (value, end) {
        (Value::Integer(count), GridEnd::Smallest) => matches!(count, 0 | 1),
        (Value::Real(amount), GridEnd::Smallest) => *amount == 0.0,
        (Value::Real(share), GridEnd::Largest) => *share == 1.0 && (name.ends_with("share") || name.ends_with("ratio")),
        _ => false,
    }
}

impl<T: Task, L, K> Selection<'_, T, L, K> {
    /// The winner's hyperparameters that lie at an edge of the grid, beyond which there are values to try.
    ///
    /// The grid is every listed candidate of the winner's model, including those that failed or were dropped.
    /// A hyperparameter counts if it is a number with at least three values. What `auto` lists is no grid.
    /// Nothing lies below a count of 1 or an amount of 0, or above a share or ratio of 1.
    pub fn grid_edges(&self) -> Vec<GridEdge> {
        compiled_here!((|results| results.grid_edges()) as fn(&Results<'_, T>) -> Vec<GridEdge>)(self.results())
    }
}

impl<T: Task> Results<'_, T> {
    pub fn grid_edges(&self) -> Vec<GridEdge> {
        if !self.user_listed_winner() {
            return Vec::new();
        }
        let winner = self.chosen_row().description();
        let grid: Vec<&Description> = self.listed().filter(|other| other.model() == winner.model()).collect();
        winner.hyperparameters().filter_map(|(name, value)| self.edge(&grid, name, value)).collect()
    }

    fn edge(&self, grid: &[&Description], name: &str, value: &Value) -> Option<GridEdge> {
        let number_of = |description: &Description| description.hyperparameter(name)?.as_f64();
        let mut values: Vec<f64> = grid.iter().copied().filter_map(number_of).collect();
        values.sort_unstable_by(f64::total_cmp);
        values.dedup();
        let (end, next) = match (value.as_f64()?, &values[..]) {
            _ if values.len() < LEAST_VALUES => return None,
            (own, &[least, next, ..]) if own == least => (GridEnd::Smallest, next),
            (own, &[.., next, greatest]) if own == greatest => (GridEnd::Largest, next),
            _ => return None,
        };
        let (winner, score) = (self.chosen_row().description(), self.chosen_row().validation_score());
        let is_next = |other: &Description| other.model() == winner.model() && number_of(other) == Some(next);
        let neighbour = self.ranking().iter().position(|row| is_next(row.description()));
        let has_levelled_off = neighbour.is_some_and(|place| {
            let noise = self.compare([place, self.chosen()]).map_or(0.0, |test| test.standard_error);
            (self.ranking()[place].validation_score() - score).abs() <= noise.max(FLAT * score.abs())
        });
        let edge = GridEdge { hyperparameter: name.to_owned(), value: value.clone(), end, has_levelled_off };
        (!is_natural_limit(name, value, end)).then_some(edge)
    }
}
