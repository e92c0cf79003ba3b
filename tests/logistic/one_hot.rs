//! Indicators and other columns that mostly hold one value, which are fitted from lists of the rest.

use approx::assert_abs_diff_eq;
use heldout::Error;
use heldout::error::ModelError;
use heldout::ndarray::{Array2, Axis, array, concatenate};
use heldout::prelude::*;
use proptest::prelude::*;

use super::definition::assert_is_minimum;
use crate::common::{Draws, on_threads, seeded};

/// Five categories of skewed `levels`, and one number. The indicators are plain, reversed, or moved and stretched.
fn table(seed: u64, rows: usize, levels: usize, classes: usize, weighted: bool) -> Dataset<Classification, usize> {
    let mut draws = Draws::new(seed);
    let mut x = Array2::zeros((rows, 5 * levels + 1));
    for mut row in x.rows_mut() {
        let shared = draws.uniform();
        for category in 0..5 {
            let draw = if category < 2 { shared } else { draws.uniform() };
            row[category * levels + (draw * draw * levels as f64) as usize] = 1.0;
        }
        row[5 * levels] = draws.normal();
    }
    let margins = x.dot(&draws.normal_matrix(x.ncols(), classes)) + draws.normal_matrix(rows, classes);
    let best = |row: usize| (0..classes).max_by(|&a, &b| margins[[row, a]].total_cmp(&margins[[row, b]])).unwrap();
    x.slice_axis_mut(Axis(1), (..levels).into()).mapv_inplace(|value| 1.0 - value);
    x.slice_axis_mut(Axis(1), (levels..2 * levels).into()).mapv_inplace(|value| 1e6 + 7.0 * value);
    let data = Dataset::classification(x, (0..rows).map(best)).unwrap();
    let weights: Vec<f64> = (0..rows).map(|row| if row % 9 == 4 { 0.0 } else { 0.1 + draws.uniform() }).collect();
    if weighted { data.with_weights(weights).unwrap() } else { data }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn fits_on_indicators_are_minima(
        seed: u64, rows in 40..700_usize, levels in 4..25_usize, classes in 2..11_usize, weighted: bool, scaled: bool,
        exponent in -6.0..0.0,
    ) {
        assert_is_minimum(&table(seed, rows, levels, classes, weighted), 10_f64.powf(exponent), scaled);
    }
}

#[test]
fn fits_with_more_levels_than_rows_or_than_a_hessian_can_hold_are_minima() {
    assert_is_minimum(&table(1, 200, 1000, 2, false), 1e-8, true);
    assert_is_minimum(&table(2, 1500, 350, 8, true), 1e-4, true);
}

#[test]
fn a_path_on_indicators_equals_single_fits_on_any_number_of_threads() {
    let (penalties, members) = ([1.0, 0.1, 0.01, 1e-3, 1e-4], [0, 1, 2, 3, 4]);
    for classes in [2, 3, 9] {
        let rows = table(3, 5000, 10, classes, true).rows();
        let fit = || Logistic::penalties(penalties).fit_members(&rows, &members).unwrap();
        let [one, eight] = [1, 8].map(|threads| on_threads(threads, fit));
        for ((one, eight), penalty) in one.into_iter().flatten().zip(eight).zip(penalties) {
            assert_eq!(one, eight.unwrap());
            let alone = Logistic::new(penalty).fit(&rows).unwrap().coefficients();
            assert_abs_diff_eq!(one.coefficients().as_slice().unwrap(), alone.as_slice().unwrap(), epsilon = 1e-5);
        }
    }
}

/// Level l of 20 has a row of each of three classes, with weights `least`, l + 1 and 2.
fn one_category(least: f64) -> Dataset<Classification, usize> {
    let x = Array2::from_shape_fn((60, 20), |(row, level)| f64::from(row / 3 == level));
    let weights: Vec<f64> =
        (0..20).flat_map(|level| [if level == 0 { least } else { 1.0 }, f64::from(level + 1), 2.0]).collect();
    Dataset::classification(x, (0..60).map(|row| row % 3)).unwrap().with_weights(weights).unwrap()
}

#[test]
fn with_no_penalty_each_level_gets_its_own_frequencies() {
    let fitted = Logistic::new(0.0).fit(&one_category(1.0).rows()).unwrap();
    let mut x = Array2::zeros((2, 20));
    // Halfway between two levels, the odds are the geometric mean of theirs.
    (x[[0, 6]], x[[1, 1]], x[[1, 7]]) = (1.0, 0.5, 0.5);
    let rows = Dataset::classification(concatenate![Axis(0), x, x], [0, 1, 2, 0]).unwrap().rows();
    let predictions = fitted.predict(&rows.inputs()).unwrap();
    let expected = array![[0.1, 0.7, 0.2], [1.0 / 7.0, 4.0 / 7.0, 2.0 / 7.0]];
    let found = predictions.probabilities().unwrap().select(Axis(0), &[0, 1]);
    // The solver stops within 10⁻¹⁴ of the least loss, which is quadratic in the error.
    assert_abs_diff_eq!(found.as_slice().unwrap(), expected.as_slice().unwrap(), epsilon = 1e-7);
}

#[test]
fn a_level_that_lacks_a_class_needs_a_penalty() {
    let error = Logistic::new(0.0).fit(&one_category(0.0).rows()).unwrap_err();
    assert!(matches!(error, Error::Model(ModelError::Separable)), "{error}");
}
