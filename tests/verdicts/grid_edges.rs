use heldout::Result;
use heldout::prelude::*;

use crate::verdicts::{by_mse, curve};

fn notes(selector: ModelSelector<'_, Regression>, data: &Dataset<Regression>) -> Result<Vec<String>> {
    Ok(selector.select(data)?.grid_edges().iter().map(ToString::to_string).collect())
}

#[test]
fn either_end_is_noted_in_whatever_order_the_grid_was_listed() -> Result<()> {
    let wave = curve(300, 0.1, |x| (10.0 * x).sin());
    let degrees = by_mse().candidates(Polynomial::degrees([2, 4, 1]));
    assert_eq!(notes(degrees, &wave)?, ["degree=4 is the largest in the grid, so try larger values."]);
    let ks = by_mse().candidate(Knn::new(90)).candidate(Knn::new(30)).candidate(Knn::new(60));
    assert_eq!(notes(ks, &wave)?, ["k=30 is the smallest in the grid, so try smaller values."]);
    Ok(())
}

#[test]
fn a_winner_inside_the_grid_or_at_a_natural_limit_is_not_noted() -> Result<()> {
    let wave = curve(300, 0.3, |x| (10.0 * x).sin());
    assert!(notes(by_mse().candidates(Knn::neighbors([1, 10, 200])), &wave)?.is_empty());
    assert!(notes(by_mse().candidates(Knn::neighbors([1, 150, 200])), &wave)?.is_empty());
    Ok(())
}

#[test]
fn a_value_that_failed_was_still_tried() -> Result<()> {
    let selector = by_mse().candidates(Knn::neighbors([1, 2, 30, 1000]));
    assert!(notes(selector, &curve(300, 1.0, |x| x))?.is_empty());
    Ok(())
}

#[test]
fn a_flat_end_is_said_to_have_levelled_off() -> Result<()> {
    let selector = by_mse().candidates(Ridge::penalties([1.0, 1e-7, 1e-8]));
    let edges = selector
        .select(&curve(300, 0.0, |x| x * x))?
        .choose_by(|rows| rows.iter().find(|row| row.position() == 2))?
        .grid_edges();
    assert!(edges[0].has_levelled_off, "{edges:?}");
    Ok(())
}
