//! What a check says of the score.

use approx::assert_relative_eq;
use heldout::metric::{Constrained, Precision, Recall};
use heldout::prelude::*;

use super::{csv, linear, rows};
use crate::common::layouts::{Layout, Simulated};

#[test]
fn the_score_is_that_of_the_predictions_and_the_expected_one_is_the_selections_or_the_tests() {
    let selector = ModelSelector::new(MeanAbsoluteError).candidate(Linear::new()).candidate(Knn::new(9)).blend();
    let (selection, test) = selector.run(rows(Layout::Rows, 400, 1, |_| ())).unwrap();
    let new = rows(Layout::Rows, 100, 2, |_| ());
    let decay = selection.model().check_dataset(&new).unwrap().decay().unwrap().clone();
    let errors = (selection.model().predict(new.x()).unwrap() - new.y()).mapv(f64::abs);
    assert_relative_eq!(decay.score, errors.mean().unwrap(), max_relative = 1e-12);
    assert_eq!(
        (decay.expected, decay.expected_interval),
        (selection.corrected_score().unwrap(), selection.interval().unwrap())
    );

    let report = test.evaluate(&selection).unwrap();
    let checkup = report.refit_on_all_rows().unwrap().check_dataset(&new).unwrap();
    assert_eq!(checkup.decay().unwrap().expected, report.score());
    assert!(checkup.to_string().starts_with("100 new rows against 400 in training"), "{checkup}");
}

#[test]
fn a_better_score_or_an_exact_fit_is_no_decay() {
    let quiet = |seed| rows(Layout::Rows, 500, seed, |draws| draws.noise.fill(0.0));
    for (trained, seed) in
        [rows(Layout::Rows, 500, 1, |_| ()), quiet(1)].iter().flat_map(|data| (2..6).map(move |seed| (data, seed)))
    {
        assert!(!linear(trained).check_dataset(&quiet(seed)).unwrap().has_decayed().unwrap());
    }
}

#[test]
fn a_bounded_metric_is_checked_by_its_objective() {
    let data = |seed, sign: f64| {
        let draws = Simulated::new(Layout::Rows, 400, 2, seed);
        draws.classification(|row| sign * 3.0 * draws.x[[row, 0]] > draws.noise[row])
    };
    let metric = Constrained::new(Recall::of(true), Precision::of(true), 0.5);
    let selection = ModelSelector::new(metric).candidate(Logistic::new(0.01)).select(&data(1, 1.0)).unwrap();
    let checkup = selection.model().check_dataset(&data(2, -1.0)).unwrap();
    assert!(checkup.to_string().contains("The score has decayed: on 400 rows the recall of true is"), "{checkup}");
}

#[test]
fn a_file_is_scored_on_the_rows_that_have_a_target() {
    let pets =
        |label: fn(usize) -> &'static str| csv("legs,pet", 90, |row| format!("{},{}", 2 + row % 2 * 2, label(row)));
    let (data, _) = pets(|row| ["hen", "cat"][row % 2]).classification("pet").unwrap();
    let selection = ModelSelector::new(Accuracy).candidate(Tree::new()).select(&data).unwrap();
    let decay = |source: Csv| selection.model().check_source(&source).unwrap().decay().cloned();
    let partly = decay(pets(|row| ["cat", "cat", ""][row % 3])).unwrap();
    assert_eq!((partly.rows, partly.score, partly.is_clear), (60, 0.5, true));
    let cause = r#"the new rows have the class "dog", which the training rows did not"#;
    assert_eq!(decay(pets(|_| "dog")).unwrap_err().to_string(), cause);
    assert!(decay(csv("legs", 9, |_| "2".to_owned())).unwrap_err().to_string().contains("no targets"));
}

#[test]
fn weights_must_be_on_both_sides_and_undeclared_groups_widen_the_interval() {
    let plain = rows(Layout::Rows, 400, 2, |_| ());
    let decay = |layout| linear(&rows(layout, 400, 1, |_| ())).check_dataset(&plain).unwrap().decay().cloned();
    assert!(decay(Layout::Weights).unwrap_err().to_string().starts_with("only the training rows have weights"));
    let width = |layout| decay(layout).map(|decay| decay.interval.end() - decay.interval.start()).unwrap();
    assert!(width(Layout::Groups) > 1.3 * width(Layout::Rows));
}
