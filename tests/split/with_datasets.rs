use heldout::model::FnModel;
use heldout::split::{Bootstrap, HashHoldout, Ignoring};

use super::*;

fn line(rows: usize) -> Dataset<Regression> {
    let values = Vec::from_iter((0..rows).map(|row| row as f64));
    Dataset::regression(crate::common::column(&values), values).unwrap()
}

fn selector() -> ModelSelector<'static, Regression> {
    ModelSelector::new(MeanSquaredError).candidate(Constant)
}

#[test]
fn the_gap_of_the_windows_also_goes_before_the_test_set() {
    let selector = selector().cross_validator(TimeWindows::expanding(3).gap(7));
    let (selection, test) = selector.run(line(100).with_times(0..100).unwrap()).unwrap();
    assert_eq!((selection.development().y().last(), test.len()), (Some(&72.0), 20));
}

#[test]
fn a_test_set_that_lacks_the_gap_of_the_windows_is_refused() {
    let selector = selector().cross_validator(TimeWindows::expanding(3).gap(7));
    let with_gap = |gap| {
        let (development, test) =
            line(100).with_times(0..100).unwrap().hold_out(Holdout::fraction(0.2).gap(gap)).unwrap();
        test.evaluate(&selector.select(&development).unwrap()).err()
    };
    assert!(with_gap(7).is_none());
    let refusal = with_gap(6).unwrap();
    assert!(matches!(refusal, heldout::test_set::EvaluateError::Refused { .. }));
    assert!(refusal.to_string().ends_with("hold them out with `Holdout::gap(7)`, or use `run`"));
}

#[test]
fn predefined_folds_follow_rows_through_a_holdout() {
    let fold_of_row = Vec::from_iter((0..40).map(|row| row / 10));
    let (development, _test) = line(40).hold_out(Holdout::fraction(0.3)).unwrap();
    for (number, fold) in validated(Predefined::new(fold_of_row), development.structure()).into_iter().enumerate() {
        assert!(fold.iter().all(|&row| development.y()[row] as usize / 10 == number));
    }
    let by_position = Predefined::new((0..28).map(|row| row / 14).collect());
    assert_eq!(validated(by_position, development.structure())[0], Vec::from_iter(0..14));
}

#[test]
fn a_hashed_validation_set_after_a_hashed_test_set_has_its_own_share_and_keeps_its_rows() {
    let validated_ids = |rows: usize, fraction: f64| {
        let (development, _test) = line(rows).hold_out(HashHoldout::new(0.2, 0..rows)).unwrap();
        let validation = validated(HashHoldout::new(fraction, 0..rows), development.structure()).remove(0);
        // The standard deviation of the share is at most 0.005.
        assert!((validation.len() as f64 / development.len() as f64 - fraction).abs() < 0.02);
        Vec::from_iter(validation.into_iter().map(|row| development.structure().id(row)))
    };
    for fraction in [0.2, 0.25] {
        assert!(validated_ids(12_000, fraction).starts_with(&validated_ids(10_000, fraction)));
    }
}

#[test]
fn a_keys_side_does_not_depend_on_a_random_cut_before_it() {
    let scheme = HashHoldout::new(0.3, 0..200);
    let (development, _test) = line(200).hold_out(Holdout::fraction(0.2)).unwrap();
    let (of_all, rows) = (validated(scheme.clone(), &Structure::rows(200)).remove(0), development.structure());
    let expected = Vec::from_iter((0..rows.len()).filter(|&row| of_all.contains(&rows.id(row))));
    assert_eq!(validated(scheme, rows), [expected]);
}

#[test]
fn the_default_folds_say_what_to_do_about_too_few_groups() {
    let error = selector().select(&line(9).with_groups((0..9).map(|row| row / 3)).unwrap()).unwrap_err();
    let expected =
        "the default of 5 folds needs at least 5 groups, and there are 3; set fewer folds with `cross_validator`";
    assert_eq!(error.to_string(), expected);
}

#[test]
fn reports_say_what_was_ignored() {
    let selector =
        selector().splitter(Ignoring::times(Holdout::fraction(0.2))).cross_validator(Ignoring::times(KFold::new(3)));
    let (selection, test) = selector.run(line(50).with_times(0..50).unwrap()).unwrap();
    let report = test.evaluate(&selection).unwrap().to_string();
    assert!(
        report.contains("The test split ignores the data's times")
            && report.contains("The folds ignore the data's times")
    );
}

#[test]
fn bootstrap_copies_stay_on_one_side_of_an_inner_split() {
    let shared_rows = |rows: &Rows<Regression>| {
        let (training, validation) = rows.inner_split(0.3)?;
        assert_eq!(training.len() + validation.len(), 60);
        Ok(validation.ids().iter().filter(|id| training.ids().contains(id)).count() as f64)
    };
    let model =
        FnModel::regression("Shared", shared_rows, |&shared, rows| Ok(Predictions::new(vec![shared; rows.len()])));
    let scored = cross_validate(model, &line(60), Bootstrap::new(10), MeanSquaredError).unwrap();
    assert!(scored.out_of_fold().unwrap().predicted.iter().all(|&shared| shared == 0.0));
}
