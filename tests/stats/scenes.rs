//! Small selections and reports whose every prediction is given.

use heldout::data::Task;
use heldout::ndarray::Array2;
use heldout::prelude::*;
use heldout::split::{Fold, Folds};

use crate::common::column;
pub use crate::stats::studies::draws::Draws;
pub use crate::stats::studies::scripted::{Column, columns, estimates, guesses};

/// A target of zero, and one column for each list of squared errors.
pub fn with_losses(losses: &[&[f64]]) -> Dataset<Regression> {
    let x = Array2::from_shape_fn((losses[0].len(), losses.len()), |(row, column)| losses[column][row].sqrt());
    Dataset::regression(x, vec![0.0; losses[0].len()]).unwrap()
}

/// So many folds of consecutive rows.
pub struct InOrder(pub usize);

impl CrossValidator for InOrder {
    fn folds(&self, rows: &heldout::data::Structure) -> heldout::Result<Folds> {
        let (len, parts) = (rows.len(), self.0);
        Ok(Folds::from_fn(parts, move |fold| {
            let (validation, training): (Vec<usize>, Vec<usize>) = (0..len).partition(|row| row * parts / len == fold);
            Fold { training: training.into(), validation: validation.into() }
        }))
    }
}

pub fn report_on<T: Task, L>(
    selector: ModelSelector<'static, T>,
    development: Dataset<T, L>,
    test: Dataset<T, L>,
) -> Report<'static, T, L> {
    let own_groups = -(development.len() as i64)..0;
    let development = match test.structure().groups() {
        Some(_) => development.with_groups(own_groups).unwrap(),
        None => development,
    };
    TestSet::seal(test).evaluate(&selector.select(&development).unwrap()).unwrap()
}

/// `wrong` mistakes in `rows` rows of two classes.
pub fn with_mistakes(wrong: usize, rows: usize) -> Dataset<Classification, bool> {
    let guesses: Vec<f64> = (0..rows).map(|row| f64::from((row % 2 == 0) != (row < wrong))).collect();
    Dataset::classification(column(&guesses), (0..rows).map(|row| row % 2 == 0)).unwrap()
}

/// The first column as a classifier, validated with 10% mistakes on 500 rows.
pub fn classifier_on(test: Dataset<Classification, bool>) -> Report<'static, Classification, bool> {
    report_on(ModelSelector::new(Accuracy).candidate(Column(0)), with_mistakes(50, 500), test)
}

/// The first column as an estimate, validated with an MSE near 1 on 500 rows.
pub fn estimate_on(test: Dataset<Regression>) -> Report<'static, Regression> {
    let development = estimates(&mut Draws::new("development", 0), 500, &[1.0]).unwrap();
    report_on(ModelSelector::new(MeanSquaredError).candidate(Column(0)), development, test)
}

/// Estimates that miss a target of zero by `errors`.
pub fn with_errors(errors: &[f64]) -> Dataset<Regression> {
    Dataset::regression(column(errors), vec![0.0; errors.len()]).unwrap()
}
