//! Out-of-bag scores.

use heldout::data::Unseen;
use heldout::ndarray::Array2;
use heldout::prelude::*;

use super::Messy;
use crate::common::Draws;

#[test]
fn it_is_near_the_score_on_new_rows() -> heldout::Result<()> {
    let (messy, new, forest) = (Messy::new(1, 1500, true), Messy::new(2, 1500, false), Forest::new().trees(60));
    let predicted = super::predictions(forest, &messy.regression(), &new.regression());
    let error = predicted.values().iter().zip(&new.signal).map(|(found, y)| (found - y).powi(2)).sum::<f64>() / 1500.0;
    let ratio = forest.out_of_bag(MeanSquaredError, &messy.regression())? / error;
    assert!((0.85..1.2).contains(&ratio), "{ratio}");

    let (data, new) = (messy.classification(3), new.classification(3));
    let predicted = super::predictions(forest, &data, &new);
    let right = predicted.values().iter().zip(new.y()).filter(|&(&found, y)| found as usize == y).count();
    assert!((forest.out_of_bag(Accuracy, &data)? - right as f64 / 1500.0).abs() < 0.05);
    Ok(())
}

/// Each of 200 groups has five equal rows, with a class at random.
#[test]
fn no_row_is_judged_by_a_tree_that_saw_its_group() -> heldout::Result<()> {
    let groups = Draws::new(3).normal_matrix(200, 3);
    let x = Array2::from_shape_fn((1000, 2), |(row, column)| groups[[row / 5, column]]);
    let data = Dataset::classification(x, (0..1000).map(|row| groups[[row / 5, 2]] > 0.0))?;
    let forest = Forest::new().trees(30);
    assert!(forest.out_of_bag(Accuracy, &data)? > 0.98);
    assert!(forest.out_of_bag(Accuracy, &data.with_groups((0..1000).map(|row| row / 5))?)? < 0.6);
    Ok(())
}

#[test]
fn it_is_refused_where_it_would_not_be_honest() -> heldout::Result<()> {
    let (data, forest) = (Messy::new(1, 60, false).regression(), Forest::new().trees(1));
    let refusal =
        |forest: Forest, data: &Dataset<Regression>| forest.out_of_bag(RSquared, data).unwrap_err().to_string();
    let timed = data.clone().with_times(0..60)?;
    let reasons = [
        (refusal(forest, &timed), "the rows have times, and a tree would see the future of those it judges"),
        (refusal(forest.extremely_randomised(), &data), "extremely randomised trees see every row"),
        (refusal(forest, &data.with_groups([0; 60])?), "every tree saw every row"),
    ];
    for (found, reason) in reasons {
        assert_eq!(found, format!("there is no out-of-bag score, since {reason}; use `cross_validate`"));
    }
    let new_groups = timed.with_groups((0..60).map(|row| row / 3))?.generalising_to(Unseen::Groups)?;
    assert!(forest.out_of_bag(MeanSquaredError, &new_groups)? > 0.0);
    Ok(())
}

/// A level's mean over its 40 rows would show which levels hold the rare positives, and give an AUC over 0.8.
#[test]
fn a_levels_mean_does_not_give_a_row_its_own_target() -> heldout::Result<()> {
    let mut draws = Draws::new(1);
    let x = Array2::from_shape_simple_fn((8000, 3), || draws.below(200) as f64);
    let data = Dataset::classification(x, Vec::from_iter((0..8000).map(|_| draws.uniform() < 0.02)))?;
    let data = ["x0", "x1", "x2"].into_iter().fold(data, |data, column| super::with_levels(data, column, 200));
    let auc = Forest::new().max_depth(3).out_of_bag(heldout::metric::RocAuc::of(true), &data)?;
    assert!(auc < 0.58, "{auc}");
    Ok(())
}
