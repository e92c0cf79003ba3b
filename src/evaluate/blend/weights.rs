//! Greedy selection with replacement (Caruana et al., 2004), by any metric.

use crate::data::{RowSet, Rows, Task};
use crate::evaluate::{Plan, checked_score};
use crate::metric::{Outcomes, Predictions};
use crate::models::wrappers::weighted_mean;
use crate::stats::ROUNDING;

/// A weight is a number of these steps.
const MOST_STEPS: usize = 25;

/// The search ends after this many steps in a row that found nothing better.
const PATIENCE: usize = 6;

/// Ten weights need no more rows than hold this many predicted numbers, or than the least sample.
const MOST_NUMBERS: usize = 200_000;
const LEAST_SAMPLE: usize = 5_000;

/// Some of a plan's validated rows, on which weights are chosen.
pub(super) struct Judge<'a, 'm, T: Task> {
    plan: &'a Plan<'m, T>,
    positions: RowSet,
    rows: Rows<T>,
}

impl<'a, 'm, T: Task> Judge<'a, 'm, T> {
    /// `None` if there are no `positions`.
    pub fn new(plan: &'a Plan<'m, T>, positions: &RowSet) -> Option<Self> {
        let rows = plan.validated();
        let most = (MOST_NUMBERS / rows.schema().classes().len().max(1)).max(LEAST_SAMPLE);
        let positions = rows.sample_of(positions, most);
        (!positions.is_empty()).then(|| Self { plan, rows: rows.subset(&positions), positions })
    }

    /// Its part of the predictions of all the validated rows.
    pub fn view(&self, predictions: &Predictions<T>) -> Predictions<T> {
        predictions.pick(&self.positions)
    }

    /// The ranking metric as a loss, or NaN if it is undefined.
    pub fn loss(&self, predictions: &Predictions<T>) -> f64 {
        let metric = self.plan.metric();
        let score = checked_score(metric, &Outcomes::of_rows(&self.rows, predictions));
        score.map_or(f64::NAN, |score| metric.direction().as_loss(score))
    }

    /// A weight for each of `candidates`, if there are any. It starts from the first, and a tie goes to the earlier.
    pub fn weights(&self, candidates: &[Predictions<T>]) -> Option<Vec<f64>> {
        let (mut mean, mut counts) = (candidates.first()?.clone(), vec![0.0; candidates.len()]);
        counts[0] = 1.0;
        let (mut least, mut best_step, mut weights) = (self.loss(&mean), 1, counts.clone());
        for step in 2..=MOST_STEPS {
            let share = 1.0 / step as f64;
            let with = |(place, candidate): (usize, &Predictions<T>)| {
                let mean = weighted_mean([(1.0 - share, &mean), (share, candidate)]);
                Some((self.loss(&mean), place, mean)).filter(|(loss, ..)| !loss.is_nan())
            };
            let tried = candidates.iter().enumerate().filter_map(with);
            let Some((loss, place, next)) = tried.min_by(|a, b| a.0.total_cmp(&b.0)) else { break };
            (mean, counts[place]) = (next, counts[place] + 1.0);
            if least - loss > ROUNDING * loss.abs() {
                (least, best_step, weights) = (loss, step, counts.iter().map(|count| count / step as f64).collect());
            } else if step - best_step >= PATIENCE {
                break;
            }
        }
        Some(weights)
    }
}
