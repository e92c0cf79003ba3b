//! Smaller training sets that obey what the data declares.

use crate::data::{RowSet, Rows, Structure, Targets, Task, Units};
use crate::numeric::random::derive_seed;
use crate::split::{Fold, Folds};

/// No sample is smaller, unless the training set is.
const LEAST_ROWS: usize = 30;

/// `folds`, each with about `share` of its training rows. A larger share holds the rows of a smaller one.
pub(super) fn subsample_folds<T: Task>(rows: &Rows<T>, folds: &Folds, share: f64) -> Folds {
    let (structure, folds, seed) = (rows.structure(), folds.clone(), derive_seed(rows.seed(), u64::MAX));
    Folds::from_fn(folds.len(), move |fold| {
        let Fold { training, validation } = folds.fold(fold);
        Fold { training: subsample(&structure, &training, share, derive_seed(seed, fold as u64)), validation }
    })
}

/// Takes blocks in turn: the latest times first, or groups or single rows at random.
fn subsample(structure: &Structure, training: &RowSet, share: f64, seed: u64) -> RowSet {
    let share = share.max(LEAST_ROWS as f64 / training.len() as f64);
    let units = Units::of(structure);
    let turn = |row: usize| match units {
        Units::Times(times) => i64::MAX.abs_diff(times[row]),
        _ => derive_seed(seed, units.key(row) as u64),
    };
    let class = |row: usize| match structure.targets() {
        Some(Targets::Classes(codes)) => codes[row] as usize,
        _ => 0,
    };
    let mut rows = training.map(|row| (turn(row), row));
    rows.sort_unstable();
    let mut sizes = vec![0; structure.class_names().len().max(1)];
    training.for_each(|row| sizes[class(row)] += 1);

    let is_stratified = matches!(units, Units::Rows);
    let (mut sample, mut taken) = (Vec::new(), vec![0; sizes.len()]);
    for block in rows.chunk_by(|a, b| a.0 == b.0) {
        let is_short = |taken: usize, size: usize| (taken as f64) < share * size as f64;
        let is_wanted = |&(_, row): &(u64, usize)| match is_stratified {
            true => is_short(taken[class(row)], sizes[class(row)]),
            false => is_short(sample.len(), rows.len()) || taken[class(row)] == 0,
        };
        if block.iter().any(is_wanted) {
            block.iter().for_each(|&(_, row)| taken[class(row)] += 1);
            sample.extend(block.iter().map(|&(_, row)| row));
        }
    }
    sample.sort_unstable();
    sample.into()
}
