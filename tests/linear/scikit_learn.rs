use heldout::ndarray::Axis;
use heldout::prelude::*;
use serde_json::Value;

use crate::common::{Sheet, data_file};
use crate::linear::{assert_close, fit, predict};

fn stored() -> Value {
    serde_json::from_str(include_str!("../fixtures/linear.json")).unwrap()
}

fn numbers(list: &Value) -> Vec<f64> {
    serde_json::from_value(list.clone()).unwrap()
}

#[test]
fn penalised_fits_on_diabetes_match() -> heldout::Result<()> {
    let sheet = Sheet::read(data_file("diabetes_raw.csv"));
    let x = sheet.matrix_without(&["target"]);
    for case in stored()["fits"].as_array().unwrap() {
        let mut data = Dataset::regression(&x, sheet.numbers("target"))?;
        if case["weighted"] == true {
            data = data.with_weights((0..x.nrows()).map(|row| 1.0 + (row % 4) as f64).collect::<Vec<_>>())?;
        }
        let (penalty, l1_share) = (case["penalty"].as_f64().unwrap(), case["l1_share"].as_f64().unwrap());
        let fitted = match (l1_share, case["scaled"] == true) {
            (0.0, true) if penalty == 0.0 => Linear::new().fit(&data.rows()),
            (0.0, true) => Ridge::new(penalty).fit(&data.rows()),
            (0.0, false) => Ridge::new(penalty).unscaled().fit(&data.rows()),
            (1.0, true) => Lasso::new(penalty).fit(&data.rows()),
            (1.0, false) => Lasso::new(penalty).unscaled().fit(&data.rows()),
            (_, true) => ElasticNet::new(penalty, l1_share).fit(&data.rows()),
            (_, false) => ElasticNet::new(penalty, l1_share).unscaled().fit(&data.rows()),
        }?;
        assert_close(fitted.coefficients(), &numbers(&case["coefficients"]), 1e-9);
        assert_close(&[fitted.intercept()], &[case["intercept"].as_f64().unwrap()], 1e-9);
        assert_close(&predict(&fitted, x.select(Axis(0), &[0, 1, 2])), &numbers(&case["predictions"]), 1e-11);
    }
    Ok(())
}

#[test]
fn cubic_in_two_columns_matches_term_by_term() -> heldout::Result<()> {
    let sheet = Sheet::read(data_file("diabetes_raw.csv"));
    let cubic = fit(Polynomial::new(3), sheet.matrix(&["bmi", "s5"]), sheet.numbers("target").to_vec())?;
    assert_close(&[&[cubic.intercept()], cubic.coefficients()].concat(), &numbers(&stored()["cubic"]), 1e-8);
    assert_eq!(cubic.terms(), ["x0", "x1", "x0^2", "x0*x1", "x1^2", "x0^3", "x0^2*x1", "x0*x1^2", "x1^3"]);
    Ok(())
}
