//! A few rows that hold nearly all the weight.

use approx::assert_relative_eq;
use heldout::model::Objective;
use heldout::prelude::*;

use super::{plain_boosting, predictions};
use crate::common::{Draws, column};

const ROWS: usize = 400;

/// One heavy row in several places, so that early stopping watches some of them, and three heavy rows at once.
fn weightings() -> impl Iterator<Item = Vec<f64>> {
    let cases = [(0..1, 1e4), (1..2, 1e6), (2..3, 1e9), (3..4, 1e20), (4..5, 1e300), (5..8, 1e9)];
    cases
        .into_iter()
        .map(|(heavy, weight)| (0..ROWS).map(|row| if heavy.contains(&row) { weight } else { 1.0 }).collect())
}

#[test]
fn the_other_rows_values_are_still_learned() -> heldout::Result<()> {
    let x = Draws::new(1).normal_matrix(ROWS, 2);
    let y = &x.column(0) + &x.column(1);
    for weights in weightings() {
        let data = Dataset::regression(&x, y.clone())?.with_weights(weights)?;
        for found in [predictions(Boosting::new(), &data, &data), predictions(Forest::new(), &data, &data)] {
            let error: f64 = found.values().iter().zip(&y).map(|(found, y)| (found - y).powi(2)).sum();
            assert!(error / (ROWS as f64) < 0.25 * y.var(0.0), "{error}");
        }
    }
    Ok(())
}

#[test]
fn the_other_rows_classes_are_still_learned() -> heldout::Result<()> {
    let x = Draws::new(2).normal_matrix(ROWS, 2);
    let labels = x.column(0).mapv(|x| u32::from(x > 0.0));
    let mut errors = Vec::new();
    for weights in weightings() {
        let data = Dataset::classification(&x, labels.clone())?.with_weights(weights)?;
        for found in [predictions(Boosting::new(), &data, &data), predictions(Forest::new(), &data, &data)] {
            let wrong = found.values().iter().zip(&labels).filter(|(found, label)| found != label).count();
            errors.push(wrong);
        }
    }
    assert!(errors.iter().all(|&wrong| wrong < ROWS / 10), "{errors:?}");
    Ok(())
}

#[test]
fn a_leaf_gives_a_heavy_row_its_whole_weight() -> heldout::Result<()> {
    let data = Dataset::regression(column(&[0.0, 0.0, 0.0, 1.0, 1.0, 1.0]), vec![0.0, 0.0, 1.0, 4.0, 5.0, 9.0])?;
    let data = data.with_weights(vec![1.0, 1.0, 98.0, 1.0, 1.0, 1.0])?.with_groups([0; 6])?;
    let median = plain_boosting().rounds(1).objective(Objective::AbsoluteError);
    for (found, expected) in [
        (predictions(plain_boosting().rounds(1), &data, &data), [0.98, 6.0]),
        (predictions(Forest::new(), &data, &data), [0.98, 6.0]),
        (predictions(median, &data, &data), [1.0, 5.0]),
    ] {
        assert_relative_eq!(found.values()[2..4], expected[..], max_relative = 1e-6);
    }
    Ok(())
}

#[test]
fn counts_as_weights_give_their_shares() -> heldout::Result<()> {
    let data = Dataset::classification(column(&[0.0, 0.0, 1.0, 1.0]), [0, 1, 0, 1])?;
    let data = data.with_weights(vec![9900.0, 100.0, 50.0, 150.0])?;
    let found = predictions(plain_boosting().rate(0.5).rounds(80), &data, &data);
    assert_relative_eq!(found.probabilities().unwrap().column(1).to_vec()[1..3], [0.01, 0.75][..], max_relative = 1e-5);
    Ok(())
}
