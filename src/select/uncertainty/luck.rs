//! How much of a winner's score is owed to its having been chosen.

use super::panels::{Layer, Layout, Stored};
use crate::data::Task;
use crate::error::Result;
use crate::select::entrant::Entrant;
use crate::select::record::Record;
use crate::select::study::Study;
use crate::stats::{mean, optimism};

/// A candidate is wild if one unit sets it back by this many times what a typical unit moves the winner's score.
/// With the most units that there can be, that is a whole standard error.
const WILD: f64 = 8.0;

/// The luck of candidate 0 among `contenders`, which are in the order that breaks ties.
///
/// `coverage` is the folds' worth of rows that the choice rested on. Where a layer holds less, its luck is scaled down
/// as noise falls, with the root of the rows.
pub(super) fn luck<T: Task>(layers: &[Layer<'_, T>], contenders: &[usize], coverage: f64, seed: u64) -> Result<f64> {
    let is_tame = |&candidate: &usize| !layers.iter().any(|layer| is_wild(layer, candidate));
    let tame: Vec<usize> = contenders.iter().copied().filter(is_tame).collect();
    let panels: Vec<_> = layers.iter().map(|layer| &layer.panel).collect();
    Ok(optimism(&panels, 0, &tame, seed)? * (layers[0].folds_worth / coverage).sqrt())
}

/// A fit that is wild on one row wins resamples that miss the row, and is then always judged on it. That loss has no
/// bound, and says nothing about the luck of a winner that has no such row.
fn is_wild<T: Task>(layer: &Layer<'_, T>, candidate: usize) -> bool {
    let (range, direction) = (layer.panel.metric.range(), layer.panel.metric.direction());
    if direction.as_loss(*range.start()).max(direction.as_loss(*range.end())).is_finite() {
        return false;
    }
    let influences = |candidate: usize| {
        let (without, centre) = (&layer.jackknife[candidate], mean(&layer.jackknife[candidate]));
        without.iter().map(move |score| direction.as_loss(centre - score))
    };
    let typical = mean(&Vec::from_iter(influences(0).map(|influence| influence * influence))).sqrt();
    influences(candidate).zip(influences(0)).any(|(own, winners)| own - winners > WILD * typical)
}

/// Notes in `full` the luck of choosing among the whole `field`, before racing or halving first narrows it.
///
/// The field is sorted best first. `seen` describes the results that it has so far.
pub(in crate::select) fn note_luck_of_field<T: Task>(
    full: &Study<'_, T>,
    seen: &Study<'_, T>,
    field: &[Entrant<'_, T>],
) {
    let scored = Vec::from_iter(field.iter().filter(|entrant| entrant.standing.is_some_and(f64::is_finite)));
    let estimate = || {
        if scored.len() < 2 {
            return Some(0.0);
        }
        let records: Vec<Record<T>> = scored.iter().map(|entrant| entrant.record()).collect();
        let layers = Stored { study: seen, records: records.iter().collect() }.layers(&Layout::of(seen)).ok()?;
        let mut contenders = Vec::from_iter(0..scored.len());
        contenders.sort_unstable_by_key(|&place| scored[place].candidate.position);
        luck(&layers, &contenders, Layout::of(full).coverage, full.rows.seed()).ok()
    };
    // Estimating runs on the thread pool, so it must not hold the cell's lock.
    if full.luck_of_field.get().is_none() {
        let luck = estimate();
        full.luck_of_field.get_or_init(|| luck);
    }
}
