use heldout::metric::{FScore, MeanAbsoluteError};
use heldout::prelude::*;

use crate::stats::scenes::*;

#[test]
fn a_classifiers_report_has_intervals_a_verdict_and_class_tables() {
    let selector = ModelSelector::new(Accuracy).report(FScore::of(true)).candidate(Column(0)).candidate(Constant);
    insta::assert_snapshot!(report_on(selector, with_mistakes(50, 500), with_mistakes(30, 100)));
}

#[test]
fn a_report_on_too_few_rows_says_why_it_has_no_interval() {
    let selector = ModelSelector::new(MeanSquaredError).report(MeanAbsoluteError).candidate(Column(0));
    insta::assert_snapshot!(report_on(selector, with_errors(&[1.0, 2.0, 3.0, 4.0, 5.0]), with_errors(&[2.0, 3.0])));
}

#[test]
fn a_target_that_never_varies_is_named_as_the_cause() {
    let selector = heldout::select::ModelSelector::new(heldout::metric::MeanSquaredError).candidate(Column(0));
    let text = selector.select(&with_errors(&[1.0; 30])).unwrap().to_string();
    assert!(text.contains("The target is the same in every row") && !text.contains("Look for features"), "{text}");
}
