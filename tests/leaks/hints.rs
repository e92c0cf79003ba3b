//! The signs of a leak that a selection prints unasked.

use crate::common::{Draws, Sheet, data_file, reference_file};
use heldout::ndarray::{Array1, Axis};

use super::real_data::read;
use super::*;

fn hints(data: &Dataset<Regression>) -> Vec<String> {
    hints_for(Tree::new().max_depth(12), data)
}

fn hints_for(tree: Tree, data: &Dataset<Regression>) -> Vec<String> {
    let text = ModelSelector::new(RSquared).candidate(tree).select(data).unwrap().to_string();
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
    assert!(hints_for(Tree::new().max_depth(0), &copied).is_empty());
    assert!(hints(&copied.keeping_twins_together()).is_empty());

    x.column_mut(0).assign(&Array1::from_shape_fn(300, |row| (row % 30) as f64));
    let patients = Dataset::regression(x.view(), Array1::from_shape_fn(300, |row| 3.0 * noise[row % 30] + noise[row]))?;
    assert_eq!(hints(&patients), ["\"x0\" looks like 30 groups that are not declared"]);
    // A winner that cannot recognise the groups is not flattered by them, and the audit finds nothing.
    assert!(hints_for(Tree::new().max_depth(0), &patients).is_empty());
    assert!(hints(&patients.with_groups((0..300).map(|row| row % 30))?).is_empty());
    Ok(())
}

#[test]
fn a_file_that_is_merely_sorted_is_not_taken_for_a_series() -> heldout::Result<()> {
    let mut draws = Draws::new(2);
    let (mut x, noise) = (draws.normal_matrix(600, 3), draws.normal_matrix(600, 1).column(0).to_owned());
    let by_town = Array1::from_shape_fn(600, |row| 1.2 * noise[row / 100] + noise[row]);
    let towns = Dataset::regression(x.view(), by_town.view())?;
    assert!(audit(&towns).row_order.is_some() && hints(&towns).is_empty());

    let sorted_in_parts = Dataset::regression(x.view(), Array1::from_shape_fn(600, |row| (row % 200) as f64))?;
    assert!(audit(&sorted_in_parts).row_order.is_none());

    x.column_mut(0).assign(&Array1::from_shape_fn(600, |day| day as f64));
    assert!(matches!(&hints(&Dataset::regression(x, by_town)?)[..], [line] if line.contains("order is time")));
    Ok(())
}

/// The counts are those of the Titanic's 1,309 passengers.
#[test]
fn a_value_whose_presence_gives_the_answer_away_is_found() -> heldout::Result<()> {
    let mut draws = Draws::new(3);
    let kinds = [(477, true, true), (9, true, false), (23, false, true), (800, false, false)];
    let rows = Vec::from_iter(kinds.into_iter().flat_map(|(count, has_boat, lived)| vec![(has_boat, lived); count]));
    let mut x = draws.normal_matrix(rows.len(), 2);
    x.column_mut(1)
        .iter_mut()
        .zip(&rows)
        .for_each(|(boat, row)| *boat = if row.0 { draws.below(27) as f64 } else { f64::NAN });
    let data = Dataset::classification(heldout::data::AllowMissing(x), rows.iter().map(|row| row.1))?
        .with_names(["fare", "boat"])?;
    let selection = ModelSelector::new(Accuracy).candidate(Constant).select(&data)?;
    let found = selection.audit().telling_features;
    assert!(
        matches!(&found[..], [boat] if boat.column == "boat" && boat.by_presence && (boat.explained - 0.9).abs() < 0.02)
    );
    assert!(selection.to_string().contains("Possible leak: \"boat\" being present or missing"), "{selection}");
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
fn the_parkinsons_subjects_show_unasked() {
    let found = hints(&read(&Sheet::read(reference_file("parkinsons_updrs.csv")), "total_UPDRS", &["motor_UPDRS"]));
    assert_eq!(found, ["\"subject#\" looks like 42 groups that are not declared"]);
}
