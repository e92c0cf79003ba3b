//! Candidates whose true error is known, because their predictions are written into the data.

use heldout::Result;
use heldout::ndarray::Array2;
use heldout::prelude::*;

use super::draws::Draws;

/// Learns nothing, and predicts one column: a value, or the probability of the second class.
#[derive(Clone, Copy)]
pub struct Column(pub usize);

pub fn columns(count: usize) -> Vec<Column> {
    (0..count).map(Column).collect()
}

impl<T: heldout::data::Task> Model<T> for Column
where
    Self: Predictor<T>,
{
    type Fitted = Self;

    fn describe(&self) -> Description {
        Description::new("Column").with("number", self.0).uses_weights()
    }

    fn fit(&self, _: &Rows<T>) -> Result<Self> {
        Ok(*self)
    }
}

impl Predictor<Regression> for Column {
    fn predict(&self, inputs: &Inputs) -> Result<Predictions<Regression>> {
        Ok(inputs.x()?.column(self.0).iter().copied().collect())
    }
}

impl Predictor<Classification> for Column {
    fn predict(&self, inputs: &Inputs) -> Result<Predictions<Classification>> {
        let x = inputs.x()?;
        let probability = |(row, class)| if class == 1 { x[[row, self.0]] } else { 1.0 - x[[row, self.0]] };
        Ok(Predictions::from_probabilities(Array2::from_shape_fn((x.nrows(), 2), probability)))
    }
}

/// Two equal classes, and for each error rate a column that errs that often, independently of the others.
pub fn guesses(draws: &mut Draws, rows: usize, error_rates: &[f64]) -> Result<Dataset<Classification, bool>> {
    let labels: Vec<bool> = (0..rows).map(|row| row % 2 == 0).collect();
    let guess = |(row, column): (usize, usize)| f64::from(labels[row] != draws.chance(error_rates[column]));
    Dataset::classification(Array2::from_shape_fn((rows, error_rates.len()), guess), labels)
}

/// A Gaussian target, and for each MSE a column that misses it by independent Gaussian errors.
pub fn estimates(draws: &mut Draws, rows: usize, mses: &[f64]) -> Result<Dataset<Regression>> {
    let y: Vec<f64> = (0..rows).map(|_| 2.0 * draws.normal()).collect();
    let estimate = |(row, column): (usize, usize)| y[row] + mses[column].sqrt() * draws.normal();
    Dataset::regression(Array2::from_shape_fn((rows, mses.len()), estimate), y)
}
