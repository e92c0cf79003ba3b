//! Early stopping.

use heldout::model::FittedBoosting;
use heldout::ndarray::Array2;
use heldout::prelude::*;

use crate::common::Draws;

fn rounds(data: &Dataset<Regression>) -> usize {
    Boosting::new().rate(0.2).min_leaf_size(2).fit(&data.rows()).map(|fitted: FittedBoosting| fitted.rounds()).unwrap()
}

#[test]
fn it_stops_at_once_on_noise_and_late_on_a_signal() -> heldout::Result<()> {
    let mut draws = Draws::new(1);
    let (x, noise) = (draws.normal_matrix(600, 3), draws.normal_matrix(600, 1).column(0).to_owned());
    assert!(rounds(&Dataset::regression(&x, noise.clone())?) <= 3);
    assert!(rounds(&Dataset::regression(&x, &x.column(0) * &x.column(1) + 0.05 * noise)?) > 20);
    Ok(())
}

/// Each of 150 units has six equal rows with a target of pure noise, which a split by rows rewards reciting.
#[test]
fn the_watched_rows_are_of_other_groups_and_later_times() -> heldout::Result<()> {
    let units = Draws::new(2).normal_matrix(150, 4);
    let x = Array2::from_shape_fn((900, 3), |(row, column)| units[[row / 6, column]]);
    let data = Dataset::regression(x, Vec::from_iter((0..900).map(|row| units[[row / 6, 3]])))?;
    let grouped = data.clone().with_groups((0..900).map(|row| row / 6))?;
    let timed = data.clone().with_times((0..900).map(|row| row / 6))?;
    let both = grouped.clone().with_times((0..900).map(|row| row / 6))?;
    let found = [&grouped, &timed, &both].map(rounds);
    assert!(rounds(&data) > 50 && found.iter().all(|&rounds| rounds <= 5), "{found:?}");
    Ok(())
}

#[test]
fn the_model_then_learns_from_the_watched_rows_too() -> heldout::Result<()> {
    let x = Array2::from_shape_fn((200, 1), |(row, _)| row as f64);
    let data = Dataset::regression(&x, x.column(0).to_owned())?.with_times(0..200)?;
    let found = super::predictions(Boosting::new().rate(0.2), &data, &data);
    assert!(found.values()[199] > 190.0);
    Ok(())
}
