//! A verdict for each row of a ranking.

use std::ops::Range;

use super::FitVerdict;
use super::reading::Reading;
use crate::data::{Task, compiled_here};
use crate::error::{Result, SelectError};
use crate::select::{Results, Selection};

impl<T: Task, L, K> Selection<'_, T, L, K> {
    /// A verdict for each row of the [`ranking`](Self::ranking), in its order. No candidate is refitted.
    ///
    /// ```
    /// use heldout::diagnose::FitVerdict;
    /// use heldout::{ndarray::Array2, prelude::*};
    ///
    /// let x = Array2::from_shape_fn((60, 1), |(row, _)| row as f64 / 10.0);
    /// let y: Vec<f64> = x.iter().map(|x| x * x + (x * 99.0).sin()).collect();
    /// let selector = ModelSelector::new(MeanSquaredError).candidates(Polynomial::degrees(1..=2));
    /// let selection = selector.select(&Dataset::regression(x, y)?)?;
    /// assert_eq!(selection.verdicts()?, [FitVerdict::FitsWell, FitVerdict::Underfits]);
    /// # Ok::<(), heldout::Error>(())
    /// ```
    ///
    /// # Errors
    /// If training scores are off.
    pub fn verdicts(&self) -> Result<Vec<FitVerdict>> {
        self.verdicts_at(0..self.ranking().len())
    }

    /// The winner's verdict.
    ///
    /// # Errors
    /// If training scores are off.
    pub fn verdict(&self) -> Result<FitVerdict> {
        let chosen = self.results().chosen();
        Ok(self.verdicts_at(chosen..chosen + 1)?[0])
    }

    fn verdicts_at(&self, places: Range<usize>) -> Result<Vec<FitVerdict>> {
        compiled_here!(verdicts as fn(&Results<'_, T>, Range<usize>) -> Result<Vec<FitVerdict>>)(self.results(), places)
    }
}

/// Of the rows at `places`.
fn verdicts<T: Task>(results: &Results<'_, T>, places: Range<usize>) -> Result<Vec<FitVerdict>> {
    let reading = Reading::of(results);
    places.map(|place| Ok(reading.verdict(place).ok_or(SelectError::NoTrainingScores)?)).collect()
}
