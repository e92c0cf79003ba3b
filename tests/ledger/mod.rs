//! The test-set ledger.

mod file;
mod looks;
mod processes;

use std::path::PathBuf;

use heldout::Error;
use heldout::error::LedgerError;
use heldout::model::FnModel;
use heldout::ndarray::{Array1, Array2};
use heldout::prelude::*;
use heldout::test_set::{EvaluateError, Ledger};
use tempfile::TempDir;

type Trial = (Selection<'static, Regression>, TestSet<Regression>);

fn scratch() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("test.ledger");
    (folder, path)
}

/// Distinct rows, each a function of its number.
fn rows(numbers: impl IntoIterator<Item = usize>) -> (Array2<f64>, Array1<f64>) {
    let numbers: Vec<usize> = numbers.into_iter().collect();
    let x = Array2::from_shape_fn((numbers.len(), 3), |(row, column)| {
        (numbers[row] * (7 + column) % 101) as f64 + column as f64 / 4.0
    });
    (x, numbers.iter().map(|&number| number as f64).collect())
}

fn data(numbers: impl IntoIterator<Item = usize>) -> Dataset<Regression> {
    let (x, y) = rows(numbers);
    Dataset::regression(x, y).unwrap()
}

/// A selector whose only candidate predicts `guess`, under a name that does not show it.
fn guessing(guess: f64) -> ModelSelector<'static, Regression> {
    let model =
        FnModel::regression("Guess", |_| Ok(()), move |(), inputs| Ok(Predictions::new(vec![guess; inputs.len()])));
    ModelSelector::new(MeanSquaredError).candidate(model)
}

/// Selects on rows 100 to 119, and seals `test`.
fn trial(guess: f64, test: impl IntoIterator<Item = usize>) -> Trial {
    (guessing(guess).select(&data(100..120)).unwrap(), TestSet::seal(data(test)))
}

/// A model that knows the target of each development row, and predicts `guess` for any other.
fn reciter(guess: f64) -> impl Model<Regression, Fitted: Send + Sync> + Send + Sync {
    let recite = move |&id: &usize| if id < 20 { 100.0 + id as f64 } else { guess };
    FnModel::regression("Reciter", |_| Ok(()), move |(), inputs| Ok(inputs.ids()?.iter().map(recite).collect()))
}

/// As [`trial`], with a winner whose `guess` shows on no development row.
fn reciting(guess: f64, test: impl IntoIterator<Item = usize>) -> Trial {
    let selection = ModelSelector::new(MeanSquaredError).candidate(reciter(guess)).select(&data(100..120));
    (selection.unwrap(), TestSet::seal(data(test)))
}

fn open(ledger: &Ledger, (selection, test): Trial) -> Result<Report<'static, Regression>, LedgerError> {
    match ledger.evaluate(test, &selection) {
        Ok(report) => Ok(report),
        Err(EvaluateError::Refused { cause: Error::Ledger(cause), .. }) => Err(cause),
        Err(other) => panic!("{other}"),
    }
}

/// The rows that each earlier opening shares with a trial that is refused.
#[track_caller]
fn shared(ledger: &Ledger, trial: Trial) -> Vec<usize> {
    match open(ledger, trial) {
        Err(LedgerError::AlreadyOpened { openings, .. }) => {
            openings.iter().map(|opening| opening.shared_rows).collect()
        }
        other => panic!("not refused as opened: {other:?}"),
    }
}
