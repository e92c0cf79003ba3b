use std::sync::Mutex;

use heldout::Error;
use heldout::error::DataError;
use heldout::model::{FnModel, IdModel};
use heldout::ndarray::{Array2, array};
use heldout::prelude::*;

use crate::common::column;

#[test]
fn a_closure_model_is_fitted_on_each_folds_training_rows() -> heldout::Result<()> {
    let largest = FnModel::regression(
        Description::new("Largest").with("plus", 1),
        |rows| Ok(rows.y().iter().copied().fold(f64::MIN, f64::max) + 1.0),
        |&value, inputs| Ok(Predictions::new(vec![value; inputs.len()])),
    );
    let data = Dataset::regression(column(&[0.0; 3]), vec![1.0, 2.0, 6.0])?;
    let scored = cross_validate(largest, &data, LeaveOneOut, MeanSquaredError)?;
    assert_eq!((scored.name(), scored.out_of_fold()?.predicted), ("Largest(plus=1)", array![7.0, 7.0, 3.0]));
    Ok(())
}

#[test]
fn a_closures_error_fails_only_its_own_candidate() -> heldout::Result<()> {
    let broken = FnModel::classification("Broken", |_| Err::<(), _>(Error::custom("no GPU")), |(), _| unreachable!());
    let data = Dataset::classification(column(&[0.0; 10]), (0..10).map(|row| row % 2))?;
    let selection = ModelSelector::new(Accuracy).candidate(broken).candidate(Constant).select(&data)?;
    assert_eq!((selection.best().name(), selection.failures()[0].cause().to_string()), ("Constant", "no GPU".into()));
    Ok(())
}

#[test]
fn ids_name_the_users_own_rows_and_never_a_test_row() -> heldout::Result<()> {
    let texts: Vec<&str> = (0..52).map(|id| if id % 3 == 0 { "buy now" } else { "hello" }).collect();
    let labels = texts[..50].iter().map(|&text| if text == "hello" { "ham" } else { "spam" });
    let trained_on = Mutex::new(Vec::new());
    let lookup = IdModel::classification(
        "Lookup",
        |ids, codes| {
            trained_on.lock().unwrap().extend_from_slice(ids);
            Ok(ids.iter().map(|&id| texts[id]).zip(codes.iter().copied()).collect::<std::collections::HashMap<_, _>>())
        },
        |known, ids| Ok(ids.iter().map(|&id| known[texts[id]]).collect()),
    );
    let data = Dataset::classification(Array2::<f64>::zeros((50, 0)), labels)?;
    let (selection, test) = ModelSelector::new(Accuracy).candidate(Constant).candidate(lookup).run(data)?;
    let report = test.evaluate(&selection)?;
    assert_eq!(report.score(), 1.0);
    assert!(report.rows().rows().ids().iter().all(|id| !trained_on.lock().unwrap().contains(id)));
    assert_eq!(selection.model().predict_ids(&[51, 50])?, array!["spam", "ham"]);
    assert_eq!(report.refit_on_all_rows()?.predict_ids(&[51])?, array!["spam"]);
    assert!(matches!(selection.model().predict(&Array2::zeros((1, 0))), Err(Error::Data(DataError::NoRowIds))));
    Ok(())
}

#[test]
fn a_model_that_reads_features_refuses_bare_ids() -> heldout::Result<()> {
    let echo = FnModel::regression("Echo", |_| Ok(()), |(), inputs| Ok(inputs.x()?.iter().copied().collect()));
    let data = Dataset::regression(column(&[1.0; 10]), vec![1.0; 10])?;
    let selection = ModelSelector::new(MeanSquaredError).candidate(echo).select(&data)?;
    assert!(matches!(selection.model().predict_ids(&[0]), Err(Error::Data(DataError::OnlyRowIds))));
    Ok(())
}

#[test]
fn an_id_model_needs_no_features_even_if_the_data_has_categories() -> heldout::Result<()> {
    let (data, _) = Csv::from_reader(format!("c,y\n{}", "a,1\nb,2\n".repeat(5)).as_bytes())?.regression("y")?;
    let parity =
        IdModel::regression("Parity", |_, _| Ok(()), |(), ids| Ok(ids.iter().map(|id| (1 + id % 2) as f64).collect()));
    let selection = ModelSelector::new(MeanSquaredError).candidate(parity).select(&data)?;
    assert_eq!(selection.model().predict_ids(&[11])?, array![2.0]);
    Ok(())
}
