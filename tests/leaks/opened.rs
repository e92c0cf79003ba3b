use heldout::ndarray::Array2;
use heldout::split::Split;

use super::*;

#[test]
fn only_the_opened_report_knows_of_twins_in_the_test_set() {
    let x = crate::common::column(&[0.0, 1.0, 2.0, 3.0, 4.0, -0.0, 1.0, 9.0]);
    let data = Dataset::regression(x, vec![0.0, 1.0, 2.0, 3.0, 4.0, 0.0, 1.0, 7.0]).unwrap();
    let selector = ModelSelector::new(MeanSquaredError).candidate(Knn::new(1)).splitter(Split::new(0..5, 5..8));
    let (selection, test) = selector.run(data).unwrap();
    assert_eq!(selection.audit().twins.repeated, 0);
    let report = test.evaluate(&selection).unwrap();
    let twins = report.twins();
    assert_eq!((twins.positions, twins.score, twins.score_without.unwrap().unwrap()), (vec![0, 1], 3.0, 9.0));
    assert!(report.to_string().contains("3.000 with them and 9.000 without"), "{report}");
}

/// The last 200 of 1,000 rows are held out, with `shift` added to `x1` and taken from the share of one level of `x2`.
fn drifting(shift: f64, seed: u64) -> Vec<String> {
    let mut draws = crate::common::Draws::new(seed);
    let x = Array2::from_shape_fn((1000, 3), |(row, column)| {
        let shift = if row < 800 { 0.0 } else { shift };
        [draws.normal(), draws.normal() + 2.0 * shift, f64::from(draws.uniform() < 0.6 - shift)][column]
    });
    let data =
        Dataset::regression(x.view(), x.column(0).to_vec()).unwrap().with_categories("x2", ["no", "yes"]).unwrap();
    let selector = ModelSelector::new(MeanSquaredError).candidate(Constant).splitter(Split::new(0..800, 800..1000));
    let (selection, test) = selector.run(data).unwrap();
    test.evaluate(&selection).unwrap().drift().into_iter().map(|drift| drift.column).collect()
}

#[test]
fn shifted_features_are_named_and_others_rarely() {
    let mut shifted = drifting(0.3, 1);
    shifted.sort();
    assert_eq!(shifted, ["x1", "x2"]);
    assert!((0..100).filter(|&seed| !drifting(0.0, seed).is_empty()).count() <= 4);
}

#[test]
fn a_feature_that_wanders_in_time_has_not_drifted_unless_it_jumps() {
    let has_drifted = |jump: f64, seed: u64| {
        let (mut draws, mut level) = (crate::common::Draws::new(seed), 0.0);
        let x = Array2::from_shape_fn((2000, 1), |(row, _)| {
            level = 0.9 * level + 0.19_f64.sqrt() * draws.normal();
            level + if row < 1600 { 0.0 } else { jump }
        });
        let data = Dataset::regression(x.view(), x.column(0).to_vec()).unwrap().with_times(0..2000).unwrap();
        let (selection, test) = ModelSelector::new(MeanSquaredError).candidate(Constant).run(data).unwrap();
        !test.evaluate(&selection).unwrap().drift().is_empty()
    };
    // Rows that were taken for independent would raise the alarm in about half of the runs.
    assert!((0..100).filter(|&seed| has_drifted(0.0, seed)).count() <= 4);
    assert!((0..20).all(|seed| has_drifted(3.0, seed)));
}

#[test]
fn honest_repeats_of_coarse_features_flatter_nothing() {
    let mut draws = crate::common::Draws::new(1);
    let x = Array2::from_shape_simple_fn((5000, 4), || draws.below(9) as f64);
    let data = Dataset::classification(x, Vec::from_iter((0..5000).map(|_| draws.uniform() < 0.2))).unwrap();
    let (selection, test) = ModelSelector::new(Accuracy).candidate(Constant).run(data).unwrap();
    let report = test.evaluate(&selection).unwrap();
    let twins = report.twins();
    assert!(twins.positions.len() > twins.copies && twins.copies > 200);
    assert!((twins.score_without.unwrap().unwrap() - 0.8).abs() < 0.04);
    assert!(!format!("{selection}{report}").to_lowercase().contains("twin"));
}

#[test]
fn drift_in_time_is_shown_only_if_it_hurts() {
    let printed = |bend: f64| {
        let mut draws = crate::common::Draws::new(1);
        let x = Array2::from_shape_fn((1000, 1), |(row, _)| row as f64);
        let y = Vec::from_iter((0..1000).map(|row| draws.normal() + if row < 800 { 0.0 } else { bend }));
        let data = Dataset::regression(x, y).unwrap().with_times(0..1000).unwrap();
        let (selection, test) = ModelSelector::new(MeanSquaredError).candidate(Constant).run(data).unwrap();
        test.evaluate(&selection).unwrap().to_string().contains("distributed differently")
    };
    assert_eq!([0.0, 3.0].map(printed), [false, true]);
}
