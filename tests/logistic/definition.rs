//! Fits held against the objective that they claim to minimise.

use heldout::ndarray::{Array1, Array2, Axis};
use heldout::prelude::*;
use proptest::prelude::*;

use crate::common::refits::Awkward;
use crate::common::{Draws, seeded};

/// Asserts that the gradient vanishes, next to the terms that it is the sum of.
pub(super) fn assert_is_minimum<L>(data: &Dataset<Classification, L>, penalty: f64, scaled: bool) {
    let (rows, model) = (data.rows(), Logistic::new(penalty));
    let fitted = if scaled { model } else { model.unscaled() }.fit(&rows).unwrap();
    let weights = rows.weights().map_or(Array1::ones(rows.len()), |weights| weights.iter().copied().collect());
    let shares = &weights / weights.sum();
    let mut residuals = fitted.predict(&rows.inputs()).unwrap().probabilities().unwrap().to_owned();
    rows.y().iter().enumerate().for_each(|(row, &class)| residuals[[row, class as usize]] -= 1.0);

    let shifted = &data.x() - &data.x().row(0);
    let variances = shares.dot(&(&shifted - &shares.dot(&shifted)).pow2());
    // Classes share their rounding, since a row's probabilities add up to 1.
    let (coefficients, misfits) = (fitted.coefficients(), residuals.abs().sum_axis(Axis(1)) / 2.0 * &shares);
    for (slopes, &class) in coefficients.outer_iter().rev().zip(fitted.classes().iter().rev()) {
        let residuals = &residuals.column(class as usize) * &shares;
        assert!(residuals.sum().abs() <= 1e-7 * residuals.abs().sum());
        for (column, values) in shifted.axis_iter(Axis(1)).enumerate() {
            let pull = penalty * slopes[column] * if scaled { variances[column] } else { 1.0 };
            let (gradient, size) = (residuals.dot(&values) + pull, misfits.dot(&values.abs()));
            assert!(gradient.abs() <= 1e-5 * size, "column {column}: {gradient} beside {size}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn awkward_fits_are_minima(
        seed: u64, rows in 30..200_usize, weighted: bool, classes in 2..11_usize, scaled: bool, exponent in -5.0..1.0,
    ) {
        let data = Awkward::new(seed, rows, weighted).classification(classes, false);
        assert_is_minimum(&data, 10_f64.powf(exponent), scaled);
    }

    #[test]
    fn unpenalised_fits_survive_collinear_columns_and_an_outlier(seed: u64, weighted: bool, classes in 2..4_usize) {
        assert_is_minimum(&Awkward::new(seed, 400, weighted).classification(classes, false), 0.0, true);
    }
}

fn noise(rows: usize, columns: usize, classes: usize) -> Dataset<Classification, usize> {
    let x: Array2<f64> = Draws::new(5).normal_matrix(rows, columns) * Array1::linspace(0.1, 10.0, columns) + 100.0;
    Dataset::classification(x, (0..rows).map(|row| row % classes)).unwrap()
}

#[test]
fn wide_fits_are_minima() {
    assert_is_minimum(&noise(50, 5000, 2), 0.1, true);
    assert_is_minimum(&noise(30, 200, 3), 0.01, false);
    assert_is_minimum(&noise(30, 30, 2), 1e-4, true);
}

#[test]
fn wide_fits_with_repeated_rows_are_minima() {
    let x = noise(12, 40, 2).x().select(Axis(0), &Vec::from_iter((0..12).chain(0..5)));
    assert_is_minimum(&Dataset::classification(x, (0..17).map(|row| row % 3)).unwrap(), 0.01, true);
    let x = noise(70, 300, 2).x().select(Axis(0), &Vec::from_iter((0..130).map(|row| row * row % 70)));
    assert_is_minimum(&Dataset::classification(x, (0..130).map(|row| row % 3)).unwrap(), 1e-4, false);
}

#[test]
fn wide_rows_that_each_have_both_classes_need_no_penalty() {
    let x = noise(30, 100, 2).x().select(Axis(0), &Vec::from_iter((0..90).map(|row| row % 30)));
    let labels = (0..90).map(|row| (row + row / 30) % 2);
    assert_is_minimum(&Dataset::classification(x, labels).unwrap(), 0.0, true);
}

#[test]
fn fits_too_large_for_a_hessian_are_minima() {
    assert_is_minimum(&noise(180, 70, 60), 0.01, true);
}
