use approx::assert_relative_eq;
use heldout::Result;
use heldout::data::{AllowMissing, Task, Unseen};
use heldout::model::{LevelValues, Ordinal, TargetEncoding};
use heldout::ndarray::{Array2, array};
use heldout::prelude::*;

use crate::common::{Draws, column};
use crate::preprocess::spy::{Spy, through};

fn levels(codes: &[f64], y: Vec<f64>, count: usize) -> Dataset<Regression> {
    let data = Dataset::regression(AllowMissing(column(codes)), y).unwrap();
    data.with_categories("x0", (0..count).map(|level| format!("level {level}"))).unwrap()
}

/// What the model behind the encoding is fitted on.
fn encoded<T: Task, L>(data: &Dataset<T, L>) -> Array2<f64> {
    let spy = Spy::default();
    Pipeline::new().step(TargetEncoding).then(spy.clone()).fit(&data.rows()).unwrap();
    spy.fits().remove(0).x
}

#[test]
fn ordinal_follows_the_given_order_and_keeps_gaps() -> Result<()> {
    let data = levels(&[0.0, 1.0, 1.0, 1.0, f64::NAN], vec![0.0; 5], 3);
    let steps = Pipeline::new().step(Ordinal::new(["level 2", "unused", "level 1", "level 0"]));
    let (names, x) = through(steps, &data, column(&[0.0, 1.0, 2.0, 3.0, f64::NAN]))?;
    assert_eq!(names, ["x0"]);
    assert_eq!(x.column(0).to_vec()[..4], [3.0, 2.0, 0.0, (3.0 + 3.0 * 2.0) / 4.0]);
    assert!(x[[4, 0]].is_nan());
    Ok(())
}

#[test]
fn ordinal_names_a_level_that_it_cannot_place() {
    let data = levels(&[0.0, 1.0], vec![0.0; 2], 2);
    let message =
        |order: [&str; 2]| through(Pipeline::new().step(Ordinal::new(order)), &data, column(&[0.0])).unwrap_err();
    assert!(message(["level 0", "Level 1"]).to_string().starts_with(r#"column "x0" has the level "level 1""#));
    assert!(message(["level 0", "level 0"]).to_string().contains("level 0"));
}

/// Within levels the variance is 2, and between them (36 − 2) / 2 = 17. So each starts with 2 / 17 of a row at the mean.
#[test]
fn a_level_is_drawn_towards_the_mean_by_its_credibility() -> Result<()> {
    let data = levels(&[0.0, 0.0, 1.0, 1.0], vec![0.0, 2.0, 6.0, 8.0], 3);
    let (_, x) = through(Pipeline::new().step(TargetEncoding), &data, column(&[0.0, 1.0, 2.0, 3.0, f64::NAN]))?;
    let shift = 3.0 * 2.0 / (2.0 + 2.0 / 17.0);
    assert_relative_eq!(x.column(0).to_vec()[..], [4.0 - shift, 4.0 + shift, 4.0, 4.0, 4.0][..], max_relative = 1e-12);
    Ok(())
}

#[test]
fn rows_of_no_weight_and_the_scale_of_weights_change_no_level() -> Result<()> {
    let values = |data: Dataset<Regression>| through(Pipeline::new().step(TargetEncoding), &data, column(&[0.0, 1.0]));
    let (_, plain) = values(levels(&[0.0, 0.0, 1.0, 1.0], vec![0.0, 2.0, 6.0, 8.0], 2))?;
    let padded = levels(&[0.0, 0.0, 1.0, 1.0, 0.0], vec![0.0, 2.0, 6.0, 8.0, 1e300], 2);
    let (_, weighted) = values(padded.with_weights(vec![1e-9, 1e-9, 1e-9, 1e-9, 0.0])?)?;
    assert_relative_eq!(plain.as_slice().unwrap(), weighted.as_slice().unwrap(), max_relative = 1e-12);
    Ok(())
}

#[test]
fn a_level_that_only_its_own_row_or_group_has_says_nothing_in_training() -> Result<()> {
    let y = Vec::from_iter((0..60).map(|row| f64::from(row / 3)));
    let own_rows = levels(&Vec::from_iter((0..60).map(f64::from)), y.clone(), 60);
    let own_groups = levels(&y, y.clone(), 20).with_groups((0..60).map(|row| row / 3))?;
    let panel = own_groups.clone().with_times((0..60).map(|row| row % 3))?;
    for data in [own_rows, own_groups, panel.clone()] {
        encoded(&data).iter().for_each(|&value| assert_relative_eq!(value, 9.5, max_relative = 1e-12));
    }
    // Known groups at later times may use their own past.
    let known = encoded(&panel.generalising_to(Unseen::Times)?);
    assert_relative_eq!(known[[57, 0]], 9.5, max_relative = 1e-12);
    assert!(known[[59, 0]] > 18.0);
    Ok(())
}

#[test]
fn timed_rows_get_their_level_from_earlier_rows_only() -> Result<()> {
    // The two levels are alike until time 50, and far apart from then on.
    let y = Vec::from_iter((0..100).map(|row| if row < 50 { 0.0 } else { f64::from(row % 2) * 2.0 - 1.0 }));
    let x = encoded(&levels(&Vec::from_iter((0..100).map(|row| f64::from(row % 2))), y, 2).with_times(0..100)?);
    assert!(x.column(0).iter().take(60).all(|&value| value == 0.0));
    assert!(x[[60, 0]] < 0.0 && x[[61, 0]] > 0.0);
    Ok(())
}

#[test]
fn the_training_values_of_noise_do_not_follow_the_targets() -> Result<()> {
    let mut draws = Draws::new(2);
    let codes = Vec::from_iter((0..2000).map(|_| draws.below(500) as f64));
    let data = levels(&codes, draws.normal_matrix(2000, 1).into_iter().collect(), 500);
    let (x, y) = (encoded(&data), data.y());
    let deviations = x.column(0).mapv(|value| value - x.mean().unwrap());
    let correlation = deviations.dot(&y.to_owned()) / (deviations.dot(&deviations) * 2000.0).sqrt();
    // Means that held their own rows would have 0.5.
    assert!(correlation.abs() < 0.08, "{correlation}");
    Ok(())
}

#[test]
fn classes_get_a_column_for_each_share_and_two_get_one() -> Result<()> {
    let x = array![[0.0], [0.0], [0.0], [1.0], [1.0], [1.0]];
    let names = |labels: [&'static str; 6]| -> Result<Vec<String>> {
        let data = Dataset::classification(x.clone(), labels)?.with_categories("x0", ["p", "q"])?;
        Ok(through(Pipeline::new().step(TargetEncoding), &data, column(&[0.0]))?.0)
    };
    assert_eq!(names(["a", "b", "b", "b", "c", "c"])?, ["x0: b", "x0: c", "x0: a"]);
    assert_eq!(names(["a", "b", "b", "b", "a", "b"])?, ["x0: b"]);
    Ok(())
}

#[test]
fn one_row_or_one_group_gets_the_mean() -> Result<()> {
    assert_eq!(encoded(&levels(&[0.0], vec![3.0], 1)), array![[3.0]]);
    let data = levels(&[0.0, 1.0], vec![1.0, 3.0], 2).with_groups([7, 7])?;
    assert_eq!(encoded(&data), array![[2.0], [2.0]]);
    let model = Pipeline::new().step(TargetEncoding).then(Constant);
    let data = levels(&[0.0, 0.0, 0.0], vec![1.0, 2.0, 6.0], 1);
    let selection = ModelSelector::new(MeanSquaredError).cross_validator(LeaveOneOut).candidate(model).select(&data)?;
    assert_eq!(selection.model().step::<LevelValues>().unwrap().of("x0"), Some(&[3.0, 3.0][..]));
    Ok(())
}
