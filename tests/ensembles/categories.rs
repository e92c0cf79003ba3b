//! Categories, with few levels, thousands, and some that training did not see.

use approx::assert_relative_eq;
use heldout::data::AllowMissing;
use heldout::ndarray::Array2;
use heldout::prelude::*;

use super::{plain_boosting, predictions, with_levels};
use crate::common::{Draws, column};

#[test]
fn an_unseen_level_goes_both_ways_as_it_does_in_a_tree() -> heldout::Result<()> {
    let table = |levels: &[f64], y: Vec<f64>| {
        with_levels(Dataset::regression(AllowMissing(column(levels)), y).unwrap(), "x0", 4)
    };
    let data = table(&[0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 2.0, 2.0], vec![0.0, 0.0, 0.0, 0.0, 8.0, 8.0, 24.0, 24.0]);
    let (data, new) = (data.with_groups([0; 8])?, table(&[1.0, 3.0, f64::NAN], vec![0.0; 3]));
    let (boosting, forest) = (plain_boosting().rounds(1), Forest::new().min_leaf_size(1));
    let encoded = || Pipeline::new().step(OneHot::new());
    let all = [
        predictions(encoded().then(Tree::new()), &data, &new),
        predictions(encoded().then(boosting.clone()), &data, &new),
        predictions(encoded().then(forest), &data, &new),
        predictions(boosting, &data, &new),
        predictions(forest, &data, &new),
    ];
    for found in all {
        assert_relative_eq!(found.values(), &[8.0; 3][..], max_relative = 1e-6);
    }
    // The mean of all rows is 8 too, so the level between the others must be told from it.
    let data = data.with_weights(vec![1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 3.0, 3.0])?;
    let expected = [8.0, 160.0 / 12.0, 160.0 / 12.0];
    for found in [predictions(plain_boosting().rounds(1), &data, &new), predictions(forest, &data, &new)] {
        assert_relative_eq!(found.values(), &expected[..], max_relative = 1e-6);
    }
    Ok(())
}

/// 12,000 rows with a number and one of 2,000 levels. Each level's `effect` is times a standard normal draw.
fn many_levels(effect: f64, seed: u64) -> Dataset<Regression> {
    let (effects, mut draws) = (Draws::new(0).normal_matrix(2000, 1), Draws::new(seed));
    let x = Array2::from_shape_fn(
        (12_000, 2),
        |(_, column)| if column == 0 { draws.normal() } else { draws.below(2000) as f64 },
    );
    let y = x.rows().into_iter().map(|row| row[0] + effect * effects[[row[1] as usize, 0]] + draws.normal());
    with_levels(Dataset::regression(&x, Vec::from_iter(y)).unwrap(), "x1", 2000)
}

fn errors(data: &Dataset<Regression>, new: &Dataset<Regression>) -> [f64; 2] {
    let boosted = predictions(Boosting::new().rate(0.2).max_leaves(8).rounds(40), data, new);
    let grown = predictions(Forest::new().trees(10).min_leaf_size(50).column_share(1.0), data, new);
    [boosted, grown]
        .map(|found| found.values().iter().zip(new.y()).map(|(found, y)| (found - y).powi(2)).sum::<f64>() / 12_000.0)
}

/// The noise has a variance of 1, and the levels of 4. Means of six rows leave about 1.2 in all.
#[test]
fn the_effects_of_thousands_of_levels_are_learned() {
    let errors = errors(&many_levels(2.0, 1), &many_levels(2.0, 2));
    assert!(errors.iter().all(|&error| error < 1.5), "{errors:?}");
}

/// The noise has a variance of 1. Means that held a row's own target would beat that in training, and lose on new rows.
#[test]
fn thousands_of_levels_without_effect_leak_no_target() {
    let data = many_levels(0.0, 1);
    let (training, new) = (errors(&data, &data), errors(&data, &many_levels(0.0, 2)));
    assert!(
        training.iter().all(|&error| error > 0.92) && new.iter().all(|&error| error < 1.06),
        "{training:?} {new:?}"
    );
}

/// If the rows of a group informed each other's means, a tree would trust a column that says nothing of new groups.
#[test]
fn a_levels_mean_comes_from_other_groups_and_earlier_times() -> heldout::Result<()> {
    let x = Array2::from_shape_fn((4000, 1), |(row, _)| (row / 4) as f64);
    let y = Draws::new(1).normal_matrix(1000, 1).into_iter().flat_map(|y| [y; 4]);
    let data = with_levels(Dataset::regression(x, Vec::from_iter(y))?, "x0", 1000);
    // One split on the means would part the levels in halves. One on a single level moves only its rows.
    let moved = |data: &Dataset<Regression>| {
        let found = predictions(plain_boosting().rounds(1).max_leaves(2), data, data);
        found.values().iter().filter(|value| value.abs() > 0.3).count()
    };
    assert!(moved(&data) > 1000);
    assert_eq!(moved(&data.clone().with_groups((0..4000).map(|row| row / 4))?), 4);
    assert_eq!(moved(&data.with_times((0..4000).map(|row| row / 4))?), 4);
    Ok(())
}
