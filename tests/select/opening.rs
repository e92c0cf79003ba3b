use heldout::Error;
use heldout::error::TestSetError;
use heldout::ndarray::{Array2, array};
use heldout::prelude::*;
use heldout::test_set::EvaluateError;

use crate::common::column;
use crate::select::{by_id, parabola};

fn lines() -> ModelSelector<'static, Regression> {
    ModelSelector::new(MeanSquaredError).candidate(Linear::new())
}

#[test]
fn a_selection_that_saw_test_rows_is_refused_and_the_set_comes_back() -> heldout::Result<()> {
    let (development, mut test) = parabola(100).hold_out(Holdout::fraction(0.2))?;
    let another_split = parabola(100).hold_out(Holdout::fraction(0.2).seed(99))?.0;
    for (seen_data, all_seen) in [(parabola(100), true), (another_split, false)] {
        test = match test.evaluate(&lines().select(&seen_data)?) {
            Err(EvaluateError::Refused {
                cause: Error::TestSet(TestSetError::AlreadySeen { seen, rows: 20 }),
                test,
            }) => {
                assert_eq!(seen == 20, all_seen);
                test
            }
            other => panic!("{other:?}"),
        };
    }
    assert_eq!(test.evaluate(&lines().select(&development)?)?.rows().len(), 20);
    Ok(())
}

#[test]
fn sealing_the_development_rows_is_refused() -> heldout::Result<()> {
    let refused = TestSet::seal(parabola(30)).evaluate(&lines().select(&parabola(30))?);
    assert!(matches!(refused, Err(EvaluateError::Refused { .. })));
    Ok(())
}

#[test]
fn repeated_rows_are_not_mistaken_for_a_leak() -> heldout::Result<()> {
    let (selection, test) = lines().run(Dataset::regression(column(&[1.0; 30]), vec![2.0; 30])?)?;
    assert_eq!(test.evaluate(&selection)?.score(), 0.0);
    Ok(())
}

#[test]
fn debug_shows_no_rows() -> heldout::Result<()> {
    assert_eq!(format!("{:?}", parabola(50).hold_out(Holdout::fraction(0.2))?.1), "TestSet(10 sealed rows)");
    Ok(())
}

#[test]
fn a_failure_on_the_test_rows_releases_them() -> heldout::Result<()> {
    let fussy = by_id("Fussy", |id| if id < 30 { Ok(0.0) } else { Err(Error::custom("a new row")) });
    let selection = ModelSelector::new(MeanSquaredError).candidate(fussy).select(&parabola(30))?;
    match TestSet::seal(Dataset::regression(column(&[7.0]), vec![8.0])?).evaluate(&selection) {
        Err(EvaluateError::Failed { cause, rows }) => {
            assert_eq!((cause.to_string(), rows.y()), ("a new row".into(), array![8.0]))
        }
        other => panic!("{other:?}"),
    }
    Ok(())
}

#[test]
fn a_sealed_set_is_matched_by_class_name() -> heldout::Result<()> {
    let labelled =
        |labels: &[&'static str]| Dataset::classification(Array2::<f64>::zeros((labels.len(), 1)), labels.to_vec());
    let development = labelled(&["ant", "bee", "bee", "bee", "bee", "bee", "bee", "ant"])?;
    let selection =
        ModelSelector::new(Accuracy).cross_validator(KFold::new(2)).candidate(Constant).select(&development)?;
    let report = TestSet::seal(labelled(&["bee", "bee"])?).evaluate(&selection)?;
    assert_eq!(report.score(), 1.0);
    assert_eq!(report.refit_on_all_rows()?.predict_probabilities(&column(&[0.0]))?, array![[0.2, 0.8]]);

    let refused = TestSet::seal(labelled(&["bee", "cat"])?).evaluate(&selection).unwrap_err();
    assert_eq!(refused.to_string(), "the test set has the class \"cat\", which the selection's data does not");
    Ok(())
}

#[test]
fn a_sealed_set_with_other_columns_is_refused() -> heldout::Result<()> {
    let selection = lines().select(&parabola(30).with_names(["size"])?)?;
    let refusal = |data| TestSet::seal(data).evaluate(&selection).unwrap_err().to_string();
    assert_eq!(
        refusal(Dataset::regression(array![[1.0, 2.0]], vec![1.0])?),
        "the selection was made on 1 columns, and the test set has 2"
    );
    assert_eq!(
        refusal(parabola(5).with_names(["age"])?),
        "column 0 is \"size\" (numeric) in the selection, and \"age\" (numeric) in the test set"
    );
    Ok(())
}

#[test]
fn the_baseline_can_be_named() -> heldout::Result<()> {
    let (selection, test) = lines().baseline(by_id("Zero", |_| Ok(0.0))).run(parabola(50))?;
    let report = test.evaluate(&selection)?;
    approx::assert_relative_eq!(
        report.baseline_score()?,
        report.rows().y().powi(2).mean().unwrap(),
        max_relative = 1e-14
    );
    assert!(report.to_string().contains("Zero"));
    Ok(())
}
