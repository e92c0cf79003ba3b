//! Small inputs with known answers.

use approx::{assert_abs_diff_eq, assert_relative_eq};
use heldout::Error;
use heldout::error::ModelError;
use heldout::ndarray::{Array2, array};
use heldout::prelude::*;

use crate::common::{Draws, Sheet, column, data_file};

#[test]
fn a_large_offset_leaves_the_slope_alone() {
    let data = Dataset::classification(column(&[0.0, 1.0, 2.0, 3.0]) + 1.7e9, [0, 0, 1, 1]).unwrap();
    let fitted = Logistic::new(0.25).unscaled().fit(&data.rows()).unwrap();
    assert_abs_diff_eq!(fitted.coefficients()[[0, 0]], 0.958285950, epsilon = 1e-9);
}

#[test]
fn units_change_only_the_coefficients() {
    let slope = |unit: f64| {
        let data = Dataset::classification(column(&[0.0, 1.0, 2.0, 3.0]) * unit, [0, 1, 0, 1]).unwrap();
        Logistic::new(0.1).fit(&data.rows()).unwrap().coefficients()[[0, 0]] * unit
    };
    assert_relative_eq!([slope(1e-200), slope(1e200)][..], [slope(1.0); 2][..], max_relative = 1e-12);
}

#[test]
fn an_indicator_gets_the_log_of_its_odds_ratio() {
    let x = column(&[0.0, 0.0, 1.0, 1.0]);
    let data = Dataset::classification(x, [0, 1, 0, 1]).unwrap().with_weights(vec![4.0, 1.0, 2.0, 3.0]).unwrap();
    let fitted = Logistic::new(0.0).fit(&data.rows()).unwrap();
    assert_relative_eq!(fitted.coefficients()[[0, 0]], 6_f64.ln(), max_relative = 1e-9);
    assert_relative_eq!(fitted.intercepts()[0], 0.25_f64.ln(), max_relative = 1e-9);
}

#[test]
fn a_far_outlier_on_its_own_side_changes_nothing() {
    let slope = |x: &[f64], y: &[u8]| {
        let data = Dataset::classification(column(x), y.to_vec()).unwrap();
        Logistic::new(0.0).fit(&data.rows()).unwrap().coefficients()[[0, 0]]
    };
    let without = slope(&[0.0, 1.0, 2.0, 3.0], &[0, 1, 0, 1]);
    assert_relative_eq!(slope(&[0.0, 1.0, 2.0, 3.0, 1e12], &[0, 1, 0, 1, 1]), without, max_relative = 1e-7);
}

#[test]
fn absent_classes_get_probability_zero() {
    let probabilities = |weights: [f64; 3]| {
        let data = Dataset::classification(Array2::<f64>::zeros((3, 0)), [0, 1, 2]).unwrap();
        let rows = data.with_weights(&weights[..]).unwrap().rows();
        Logistic::new(0.1).fit(&rows).unwrap().predict(&rows.inputs()).unwrap().probabilities().unwrap().row(0).to_vec()
    };
    assert_relative_eq!(probabilities([1.0, 0.0, 3.0])[..], [0.25, 0.0, 0.75][..], epsilon = 0.0, max_relative = 1e-12);
    assert_eq!(probabilities([0.0, 2.0, 0.0]), [0.0, 1.0, 0.0]);
}

#[test]
fn separable_classes_need_a_penalty() {
    let iris = Sheet::read(data_file("iris.csv"));
    let cancer = Sheet::read(data_file("breast_cancer.csv"));
    let codes = |sheet: &Sheet| sheet.numbers("target").mapv(|code| code as u8).to_vec();
    let cases = [
        (column(&[0.0, 1.0, 2.0, 3.0]), vec![0, 0, 1, 1]),
        // Two rows lie on the boundary.
        (column(&[0.0, 1.0, 1.0, 2.0]), vec![0, 0, 1, 1]),
        // One level of an indicator has a single class.
        (array![[0.0, 0.0], [1.0, 0.0], [2.0, 0.0], [3.0, 0.0], [1.5, 1.0]], vec![0, 1, 0, 1, 1]),
        (iris.matrix_without(&["target"]), codes(&iris)),
        (cancer.matrix_without(&["target"]), codes(&cancer)),
        (Draws::new(1).normal_matrix(20, 300), [0, 1].repeat(10)),
    ];
    for (x, labels) in cases {
        let rows = Dataset::classification(x, labels).unwrap().rows();
        let fits = Logistic::penalties([0.0, 1e-9]).fit_members(&rows, &[0, 1]).unwrap();
        assert!(matches!(fits[..], [Err(Error::Model(ModelError::Separable)), Ok(_)]), "{fits:?}");
    }
}

#[test]
fn a_minimum_out_of_reach_is_an_error() {
    let data = Dataset::classification(column(&[0.0, 1.0, 2.0, 3.0, 1e300]), [0, 1, 0, 1, 1]).unwrap();
    let error = Logistic::new(0.1).unscaled().fit(&data.rows()).unwrap_err();
    assert!(matches!(error, Error::Model(ModelError::NotConverged { .. })), "{error}");
}

#[test]
fn a_bad_penalty_fails_only_its_own_member() {
    let rows = Dataset::classification(column(&[0.0, 1.0]), [0, 1]).unwrap().rows();
    let fits = Logistic::penalties([-1.0, 0.1]).fit_members(&rows, &[0, 1]).unwrap();
    assert_eq!(fits[0].as_ref().unwrap_err().to_string(), "penalty is -1; it must be finite and not negative");
    assert_eq!(fits[1].as_ref().unwrap().penalty(), 0.1);
}

#[test]
fn a_tie_goes_to_the_larger_penalty_in_either_order() {
    let data = Dataset::classification(column(&[0.0, 1.0, 2.0, 10.0, 11.0, 12.0]), [0, 0, 0, 1, 1, 1]).unwrap();
    for penalties in [[1.0, 0.01], [0.01, 1.0]] {
        let selector = ModelSelector::new(Accuracy).cross_validator(KFold::new(3));
        let selection = selector.candidates(Logistic::penalties(penalties)).select(&data).unwrap();
        assert_eq!(selection.best().name(), "Logistic(penalty=1)");
    }
}
