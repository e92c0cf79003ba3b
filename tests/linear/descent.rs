use heldout::Error;
use heldout::error::ModelError;
use heldout::model::GradientDescent;
use heldout::prelude::*;

use crate::common::{Sheet, column, data_file};
use crate::linear::{assert_close, fit, predict};

fn line(descent: GradientDescent) -> heldout::Result<heldout::model::FittedLinear> {
    fit(Linear::new().solver(descent), column(&[100.0, 200.0, 300.0]), vec![1.0, 2.0, 3.0])
}

#[test]
fn the_default_rate_suits_any_units() -> heldout::Result<()> {
    assert_close(line(GradientDescent::new())?.coefficients(), &[0.01], 1e-9);
    Ok(())
}

#[test]
fn too_large_a_rate_diverges_at_once() {
    assert!(matches!(line(GradientDescent::new().rate(2.5)), Err(Error::Model(ModelError::Diverged { step: 1, .. }))));
}

#[test]
fn too_few_steps_are_an_error() {
    let result = line(GradientDescent::new().rate(1e-4).max_steps(10));
    assert!(matches!(result, Err(Error::Model(ModelError::NotConverged { iterations: 10, .. }))));
}

#[test]
fn degree_ten_converges_on_skewed_data_with_a_falling_loss() -> heldout::Result<()> {
    let houses = Sheet::read(data_file("windsor_houses.csv"));
    let (x, y) = (houses.matrix(&["lotsize"]), houses.numbers("price"));
    let descended = fit(Polynomial::new(10).solver(GradientDescent::new()), x.clone(), y.to_vec())?;
    let predictions = predict(&descended, x.clone());
    assert_close(&predictions, &predict(&fit(Polynomial::new(10), x.clone(), y.to_vec())?, x), 1e-6);

    let losses = descended.loss_history();
    let last = y.iter().zip(&predictions).map(|(y, prediction)| (y - prediction).powi(2)).sum::<f64>() / y.len() as f64;
    assert!(losses.is_sorted_by(|a, b| a >= b));
    assert_close(&[losses[0], losses[losses.len() - 1]], &[y.var(0.0), last], 1e-10);
    Ok(())
}
