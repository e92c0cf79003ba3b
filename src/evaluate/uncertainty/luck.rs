//! How much of a winner's score is owed to its having been chosen.

use super::layers::{CandidateScores, Layer};
use crate::data::Task;
use crate::error::Result;
use crate::evaluate::Plan;
use crate::evaluate::scores::Scores;
use crate::stats::{mean, optimism};

/// A candidate is wild if one unit sets it back by this many times what a typical unit moves the winner's score.
/// With the most units that there can be, that is a whole standard error.
const WILD: f64 = 8.0;

/// The luck of candidate 0 among `contenders`, which are in the order that breaks ties.
///
/// `coverage` is the folds' worth of rows that the choice rested on. Where a layer holds less, its luck is scaled down
/// as noise falls, with the root of the rows. Of the rows' `ways`, the one that shows the most counts.
pub(super) fn luck<T: Task>(ways: &[Vec<Layer<'_, T>>], contenders: &[usize], coverage: f64, seed: u64) -> Result<f64> {
    ways.iter().try_fold(0.0, |most, layers| Ok(luck_in(layers, contenders, coverage, seed)?.max(most)))
}

fn luck_in<T: Task>(layers: &[Layer<'_, T>], contenders: &[usize], coverage: f64, seed: u64) -> Result<f64> {
    let is_tame = |&candidate: &usize| !layers.iter().any(|layer| is_wild(layer, candidate));
    let tame: Vec<usize> = contenders.iter().copied().filter(is_tame).collect();
    let panels: Vec<_> = layers.iter().map(|layer| &layer.panel).collect();
    Ok(optimism(&panels, 0, &tame, seed)? * (layers[0].folds_worth / coverage).sqrt())
}

/// A fit that is wild on one row wins resamples that miss the row, and is then always judged on it. That loss has no
/// bound, and says nothing about the luck of a winner that has no such row.
fn is_wild<T: Task>(layer: &Layer<'_, T>, candidate: usize) -> bool {
    let direction = layer.panel.metric.direction();
    if direction.worst_of(layer.panel.metric.range()).is_finite() {
        return false;
    }
    let influences = |candidate: usize| {
        let (without, centre) = (&layer.jackknife[candidate], mean(&layer.jackknife[candidate]));
        without.iter().map(move |score| direction.as_loss(centre - score))
    };
    let typical = mean(&Vec::from_iter(influences(0).map(|influence| influence * influence))).sqrt();
    influences(candidate).zip(influences(0)).any(|(own, winners)| own - winners > WILD * typical)
}

/// The luck of choosing among a whole `field`, which is sorted best first and gives each one's place in the lineup.
///
/// `seen` describes the results that it has so far, and `full` those that the choice will rest on.
pub(in crate::evaluate) fn luck_of_field<'a, T: Task>(
    full: &Plan<'_, T>,
    seen: &'a Plan<'_, T>,
    field: impl Iterator<Item = (usize, &'a Scores<T>)>,
) -> Option<f64> {
    let (places, candidates): (Vec<usize>, Vec<&Scores<T>>) = field.unzip();
    if places.len() < 2 {
        return Some(0.0);
    }
    let ways = CandidateScores::new(seen, seen.objective(), candidates).ways(&seen.overlap()).ok()?;
    let mut contenders = Vec::from_iter(0..places.len());
    contenders.sort_unstable_by_key(|&contender| places[contender]);
    luck(&ways, &contenders, full.overlap().coverage, full.rows().seed()).ok()
}
