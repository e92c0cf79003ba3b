use std::path::Path;

use heldout::error::JournalError;
use heldout::metric::{Direction, Outcomes};
use heldout::prelude::*;
use heldout::{Error, Result};
use tempfile::tempdir;

use crate::search::probe::{OfEachFold, Slope, Together, everything, line, logged, slopes, tenths, watched};

fn selector(folder: &Path) -> ModelSelector<'static, Regression> {
    ModelSelector::new(MeanSquaredError).journal(folder)
}

#[test]
fn a_second_run_only_refits_and_gives_identical_results() -> Result<()> {
    let base = ModelSelector::new(MeanSquaredError);
    let cases = [
        (base.clone(), 100),
        (base.clone(), 20_001),
        (base.clone().cross_validator(LeaveOneOut), 30),
        (base.clone().racing(Racing::new()), 300),
        (base.clone().halving(Halving::over_rows()), 300),
        (base.clone().max_fits(22), 100),
        // Infinite on some folds, and undefined on all.
        (ModelSelector::new(OfEachFold(|error| if error > 0.9 { f64::NEG_INFINITY } else { -error })), 100),
        (base.report(OfEachFold(|_| f64::NAN)), 100),
    ];
    for (plain, rows) in cases {
        let (folder, data, (candidates, log)) = (tempdir().unwrap(), line(rows), logged(tenths(8)));
        let plain = plain.candidates(candidates[..5].to_vec()).candidates(Together(candidates[5..].to_vec()));
        let (expected, journaled) = (plain.select(&data)?, plain.journal(folder.path()));
        assert_eq!(everything(&journaled.select(&data)?), everything(&expected));
        log.lock().unwrap().clear();
        assert_eq!(everything(&journaled.select(&data)?), everything(&expected));
        assert_eq!(log.lock().unwrap().len(), 1);
    }
    Ok(())
}

#[test]
fn class_probabilities_come_back_exactly() -> Result<()> {
    let data = Dataset::classification(line(70).x().to_owned(), (0..70).map(|row| ["a", "b", "c", "a"][row % 4]))?;
    let folder = tempdir().unwrap();
    let selector = ModelSelector::new(Accuracy).candidate(Constant).keep_predictions().journal(folder.path());
    let (first, second) =
        (selector.select(&data)?.best().out_of_fold()?, selector.select(&data)?.best().out_of_fold()?);
    assert_eq!(first.probabilities.as_ref().map(|matrix| matrix.dim()), Some((70, 3)));
    assert_eq!((first.probabilities, first.predicted), (second.probabilities, second.predicted));
    Ok(())
}

#[test]
fn only_new_or_edited_candidates_are_fitted() -> Result<()> {
    let (folder, data) = (tempdir().unwrap(), line(100));
    selector(folder.path()).candidates(slopes([1.0, 2.0, 3.0])).select(&data)?;
    // The second has the same name as a stored one, and differs in the last bit.
    let (mut candidates, log) = logged([3.0, 2.0_f64.next_up(), 1.0, 4.0]);
    candidates[0] = Slope { version: "2", ..candidates[0].clone() };
    selector(folder.path()).candidates(candidates).select(&data)?;
    let mut fitted: Vec<f64> = log.lock().unwrap().iter().filter(|fit| fit.1.len() < 100).map(|fit| fit.0).collect();
    fitted.sort_by(f64::total_cmp);
    assert_eq!(fitted, [[2.0_f64.next_up(); 5], [3.0; 5], [4.0; 5]].concat());
    Ok(())
}

#[test]
fn a_failed_fit_is_tried_again() -> Result<()> {
    let (folder, data) = (tempdir().unwrap(), line(100));
    let base = selector(folder.path()).candidate(Constant);
    let first = base.clone().candidates(watched([1.0], |_, _| Err(Error::custom("out of memory")))).select(&data)?;
    assert_eq!(first.best().name(), "Constant");
    assert_eq!(base.candidates(slopes([1.0])).select(&data)?.best().name(), "Slope(slope=1)");
    Ok(())
}

struct Zero;

impl Metric<Regression> for Zero {
    fn name(&self) -> String {
        "zero".to_owned()
    }

    fn direction(&self) -> Direction {
        Direction::Minimise
    }

    fn score(&self, _: &Outcomes<'_, Regression>) -> Result<f64> {
        Ok(0.0)
    }
}

#[test]
fn a_journal_of_another_run_is_refused_and_left_as_it_was() -> Result<()> {
    let (folder, data) = (tempdir().unwrap(), line(100));
    let base = selector(folder.path()).candidate(Constant);
    base.select(&data)?;
    let before = std::fs::read(folder.path().join("run.journal")).unwrap();
    let (mut x, mut y) = (data.x().to_owned(), data.y());
    (x[[50, 0]], y[50]) = (x[[50, 0]].next_up(), y[50].next_up());
    let others = [
        (base.clone(), Dataset::regression(x, data.y())?, "data"),
        (base.clone(), Dataset::regression(data.x().to_owned(), y)?, "data"),
        (base.clone(), data.clone().with_weights(vec![2.0; 100])?, "data"),
        (base.clone(), data.clone().with_groups(0..100)?, "data"),
        (base.clone(), data.clone().with_times(0..100)?, "data"),
        (base.clone().cross_validator(KFold::new(5).seed(9)), data.clone(), "folds"),
        (base.clone().cross_validator(LeaveOneOut), data.clone(), "folds"),
        (base.clone().report(Zero), data.clone(), "metrics"),
        (base.clone().seed(9), data.clone(), "settings"),
        (base.training_scores(false), data, "settings"),
    ];
    for (selector, data, expected) in others {
        let refusal = selector.select(&data).unwrap_err();
        assert!(
            matches!(refusal, Error::Journal(JournalError::OtherRun { what, .. }) if what == expected),
            "{refusal}"
        );
    }
    assert_eq!(std::fs::read(folder.path().join("run.journal")).unwrap(), before);
    Ok(())
}

#[test]
fn candidates_that_a_journal_could_confuse_are_refused() {
    struct Unversioned;
    impl Model<Regression> for Unversioned {
        type Fitted = heldout::model::FittedConstant;
        fn describe(&self) -> Description {
            Description::new("Mine")
        }
        fn fit(&self, rows: &Rows<Regression>) -> Result<Self::Fitted> {
            Constant.fit(rows)
        }
    }
    let folder = tempdir().unwrap();
    let refusal = selector(folder.path()).candidate(Unversioned).select(&line(20)).unwrap_err();
    assert!(matches!(refusal, Error::Journal(JournalError::NoVersion { model }) if model == "Mine"));
    let refusal = selector(folder.path()).candidates(slopes([1.0, 1.0])).select(&line(20)).unwrap_err();
    assert!(matches!(refusal, Error::Journal(JournalError::SameDescription { .. })));
}

#[test]
fn a_folder_that_cannot_be_made_is_named() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let refusal = selector(file.path()).candidate(Constant).select(&line(20)).unwrap_err();
    assert!(matches!(refusal, Error::Journal(JournalError::Io { path, .. }) if path == file.path()));
}
