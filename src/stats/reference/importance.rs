//! How far a fitted model's predictions move with each column. It needs no targets, and so no refit.

use std::ops::Range;

use super::Trained;
use crate::data::{RowSet, Targets, Task};
use crate::metric::Predictions;
use crate::model::predict_checked;
use crate::numeric::parallel;
use crate::numeric::random::Random;

/// About this many rows are predicted for all columns together, and a number within these bounds for each.
const ROWS_IN_ALL: usize = 10_000;
const ROWS_PER_COLUMN: (usize, usize) = (20, 500);

/// Of more columns than this, neighbours are altered together and get one figure.
const MOST_ALTERED: usize = 500;

/// A row looks at this many others for a value that is not its own.
const MOST_TRIES: usize = 50;

/// For each of `columns`, the mean move of a prediction when its value is swapped for a different one, from 0 to 1.
///
/// So a flag that is seldom set counts for what it does when it is. The unit is the largest move that shuffling a
/// column gives, in which such a flag counts for little, and so does not dwarf the others.
pub(super) fn of<T: Task>(trained: &Trained<'_, T>, columns: &[Range<usize>]) -> Option<Vec<f64>> {
    let (rows, together) = (trained.rows, columns.len().div_ceil(MOST_ALTERED).max(1));
    let count = (ROWS_IN_ALL / columns.len().max(1)).clamp(ROWS_PER_COLUMN.0, ROWS_PER_COLUMN.1);
    let sample = rows.subset(&rows.sample_of(&RowSet::all(rows.len()), count));
    let (all, plain) = (rows.raw_x(), predict_checked(trained.model, &sample.inputs()).ok()?);
    let moves = |neighbours: &[Range<usize>]| {
        let features = neighbours[0].start..neighbours[neighbours.len() - 1].end;
        let (mut x, mut random, mut tries, mut altered) = (sample.raw_x().to_owned(), Random::new(rows.seed()), 0, 0);
        for mut row in x.rows_mut() {
            let differs = |&donor: &usize| features.clone().any(|at| all[[donor, at]].to_bits() != row[at].to_bits());
            let donors = std::iter::repeat_with(|| random.below(rows.len())).take(MOST_TRIES);
            if let Some(donor) = donors.inspect(|_| tries += 1).find(differs) {
                features.clone().for_each(|at| row[at] = all[[donor, at]]);
                altered += 1;
            }
        }
        let moved = predict_checked(trained.model, &sample.inputs().with_features(x.view(), sample.schema())).ok()?;
        let total = Some(distance_between(&plain, &moved)).filter(|total| total.is_finite())?;
        Some((total / f64::from(altered.max(1)), total / f64::from(tries)))
    };
    let moves = parallel::map_if(!trained.is_sequential, columns.chunks(together), moves);
    let moves = moves.into_iter().collect::<Option<Vec<_>>>()?;
    let unit = moves.iter().fold(0.0, |most, &(_, shuffled)| shuffled.max(most));
    let importance = |column: usize| if unit > 0.0 { (moves[column / together].0 / unit).min(1.0) } else { 0.0 };
    Some((0..columns.len()).map(importance).collect())
}

/// The sum of the absolute differences of values or class scores, or else the number of classes that differ.
pub(crate) fn distance_between<T: Task>(a: &Predictions<T>, b: &Predictions<T>) -> f64 {
    match (a.scores.as_ref().zip(b.scores.as_ref()), T::targets(a.values()), T::targets(b.values())) {
        (_, Targets::Values(a), Targets::Values(b)) => a.iter().zip(b).map(|(a, b)| (a - b).abs()).sum(),
        // A class that training lacked can have an infinite score on both sides.
        (Some((a, b)), ..) => a.iter().zip(b).filter(|(a, b)| a != b).map(|(a, b)| (a - b).abs()).sum(),
        _ => a.values().iter().zip(b.values()).filter(|(a, b)| a != b).count() as f64,
    }
}
