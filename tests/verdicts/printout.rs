use heldout::Result;
use heldout::prelude::*;
use insta::assert_snapshot;

use crate::common::{Sheet, data_file};
use crate::verdicts::three_students::{questions, students};
use crate::verdicts::{by_mse, curve};

#[test]
fn three_students() -> Result<()> {
    assert_snapshot!(students().run(questions()?)?.0);
    Ok(())
}

#[test]
fn without_training_scores() -> Result<()> {
    assert_snapshot!(students().training_scores(false).select(&questions()?)?);
    Ok(())
}

#[test]
fn a_long_ranking_with_a_failure_and_a_reported_metric() -> Result<()> {
    let sheet = Sheet::read(data_file("breast_cancer.csv"));
    let data = Dataset::classification(sheet.matrix_without(&["target"]), sheet.text("target"))?;
    let selector = ModelSelector::new(Accuracy).report(heldout::metric::BrierScore);
    let selection = selector.candidates(Knn::neighbors((1..=22).chain([300, 999]))).select(&data)?;
    assert_snapshot!(selection);
    assert!(format!("{selection:#}").contains("Knn(k=300)"));
    Ok(())
}

#[test]
fn wild_fits_are_not_shown_as_ties() -> Result<()> {
    let selector = by_mse().candidates(Polynomial::degrees([1, 3, 4, 12, 20]));
    assert_snapshot!(selector.select(&curve(50, 0.3, |x| (6.0 * x).sin()))?);
    Ok(())
}

#[test]
fn an_overfitted_winner_at_the_edge() -> Result<()> {
    assert_snapshot!(by_mse().candidates(Tree::depths([14, 20, 26])).select(&curve(200, 1.0, |x| 8.0 * x))?);
    Ok(())
}

#[test]
fn noise() -> Result<()> {
    assert_snapshot!(by_mse().candidates(Knn::neighbors([1, 10, 50])).select(&curve(300, 1.0, |_| 0.0))?);
    Ok(())
}

#[test]
fn one_validation_row() -> Result<()> {
    let selector = by_mse().cross_validator(Holdout::rows(1)).candidates(Knn::neighbors(1..=2));
    assert_snapshot!(selector.select(&curve(6, 0.1, |x| x))?);
    Ok(())
}
