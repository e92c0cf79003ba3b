//! The signs of a leak that a selection prints unasked.

use crate::common::{Draws, Sheet, data_file, reference_file};
use heldout::ndarray::{Array1, Axis};

use super::real_data::read;
use super::*;

fn hints(data: &Dataset<Regression>) -> Vec<String> {
    let text = ModelSelector::new(RSquared).candidate(Constant).select(data).unwrap().to_string();
    let signs =
        text.lines().filter_map(|line| line.trim_start_matches("Possible leak: ").strip_suffix("; see `audit()`."));
    signs.map(str::to_owned).collect()
}

#[test]
fn each_planted_leak_gets_one_line() -> heldout::Result<()> {
    let mut draws = Draws::new(1);
    let (mut x, noise) = (draws.normal_matrix(300, 3), draws.normal_matrix(300, 1).column(0).to_owned());
    let of = |y: Array1<f64>| hints(&Dataset::regression(x.view(), y).unwrap());
    assert_eq!(of(&x.column(0) + &x.column(2)), ["the target is an exact linear function of \"x0\" and \"x2\""]);
    assert_eq!(of(x.column(1).mapv(f64::exp)), ["\"x1\" alone explains 100.0% of the target"]);
    let wave = Array1::from_shape_fn(300, |row| (row as f64 / 10.0).sin());
    assert_eq!(of(wave), ["Note: neighbouring rows have similar targets, which matters if their order is time"]);

    let twice = Vec::from_iter((0..600).map(|row| row % 300));
    let copied = Dataset::regression(x.select(Axis(0), &twice), noise.select(Axis(0), &twice))?;
    assert!(
        matches!(&hints(&copied)[..], [line] if line.ends_with("% of the validation rows have a twin in training"))
    );
    assert!(hints(&copied.keeping_twins_together()).is_empty());

    x.column_mut(0).assign(&Array1::from_shape_fn(300, |row| (row % 30) as f64));
    let patients = Dataset::regression(x.view(), Array1::from_shape_fn(300, |row| 3.0 * noise[row % 30] + noise[row]))?;
    assert_eq!(hints(&patients), ["\"x0\" looks like 30 groups that are not declared"]);
    assert!(hints(&patients.with_groups((0..300).map(|row| row % 30))?).is_empty());
    Ok(())
}

#[test]
fn honest_data_gets_none_even_if_a_strong_feature_has_few_values() {
    for seed in 0..20 {
        let mut draws = Draws::new(seed);
        let x = draws.normal_matrix(200, 4).mapv(|value| (4.0 * value).round());
        let y = x.column(0).mapv(|value| value + 2.0 * draws.normal());
        assert_eq!(hints(&Dataset::regression(x, y).unwrap()), [""; 0]);
    }
    assert_eq!(hints(&read(&Sheet::read(data_file("diabetes_raw.csv")), "target", &[])), [""; 0]);
}

#[test]
#[ignore = "needs the reference data"]
fn the_parkinsons_subjects_show_without_a_refit() {
    let found = hints(&read(&Sheet::read(reference_file("parkinsons_updrs.csv")), "total_UPDRS", &["motor_UPDRS"]));
    assert_eq!(found, ["\"subject#\" looks like 42 groups that are not declared"]);
}
