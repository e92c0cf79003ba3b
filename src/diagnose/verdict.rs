//! A verdict for each row of a ranking.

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
        compiled_here!((|results| results.verdicts()) as fn(&Results<'_, T>) -> Result<Vec<FitVerdict>>)(self.results())
    }

    /// The winner's verdict.
    ///
    /// # Errors
    /// If training scores are off.
    pub fn verdict(&self) -> Result<FitVerdict> {
        compiled_here!((|results| results.verdict()) as fn(&Results<'_, T>) -> Result<FitVerdict>)(self.results())
    }
}

impl<T: Task> Results<'_, T> {
    pub fn verdicts(&self) -> Result<Vec<FitVerdict>> {
        self.read(|reading| (0..self.ranking().len()).map(|place| reading.verdict(place)).collect::<Option<_>>())
            .ok_or(SelectError::NoTrainingScores.into())
    }

    pub fn verdict(&self) -> Result<FitVerdict> {
        self.read(|reading| reading.verdict(self.chosen())).ok_or(SelectError::NoTrainingScores.into())
    }

    /// Sets the ranking beside a constant, and lets `ask` question it.
    pub fn read<R>(&self, ask: impl FnOnce(&Reading<'_, '_, T>) -> R) -> R {
        let constant = self.constant().ok().filter(|constant| constant.validation_score().is_finite());
        ask(&Reading::new(self, constant))
    }
}
