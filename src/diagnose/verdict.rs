//! What a candidate's scores say about its fit.

use super::reading::Reading;
use crate::data::Task;
use crate::error::{Result, SelectError};
use crate::select::{Scored, Selection};

/// How a candidate fits, judged beside the other candidates and a constant.
///
/// The [guide](crate::guide::diagnosis) states each rule, and when it does not hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum FitVerdict {
    /// It beats a constant, and no candidate is clearly better.
    FitsWell,
    /// It is clearly behind the top candidate, mostly because it fits even its training rows worse.
    Underfits,
    /// It loses much of its training score on new rows, and nothing shows that to be a price worth paying.
    Overfits,
    /// No candidate clearly beats a constant, and this one does not look as if it would with more rows.
    NoBetterThanConstant,
    /// There are very few validation rows, or a difference that would matter is within the noise.
    TooLittleData,
}

impl FitVerdict {
    /// What to try next, as a sentence.
    pub fn advice(self) -> &'static str {
        match self {
            Self::FitsWell => "Keep it; further gains are likelier from new features or another kind of model.",
            Self::Underfits => "Give it more capacity or less regularisation; more rows will not help.",
            Self::Overfits => "Give it more regularisation, less capacity or more rows.",
            Self::NoBetterThanConstant => "Look for features that carry signal, or try another kind of model.",
            Self::TooLittleData => "Get more rows before trusting this ranking.",
        }
    }
}

impl<T: Task, L> Scored<'_, T, L> {
    /// How much worse the validation score is than the training score, whichever way the metric runs.
    ///
    /// `None` if there is no training score, or both are infinite.
    pub fn generalisation_gap(&self) -> Option<f64> {
        let direction = self.study.ranking_metric().direction();
        let gap = direction.as_loss(self.validation_score()) - direction.as_loss(self.training_score()?);
        (!gap.is_nan()).then_some(gap)
    }
}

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
        self.read(|reading| (0..self.ranking().len()).map(|place| reading.verdict(place)).collect::<Option<_>>())
            .ok_or(SelectError::NoTrainingScores.into())
    }

    /// The winner's verdict.
    ///
    /// # Errors
    /// If training scores are off.
    pub fn verdict(&self) -> Result<FitVerdict> {
        self.read(|reading| reading.verdict(self.chosen)).ok_or(SelectError::NoTrainingScores.into())
    }

    /// Sets the ranking beside a constant, and lets `ask` question it.
    pub(crate) fn read<R>(&self, ask: impl FnOnce(&Reading<'_, '_, T, L>) -> R) -> R {
        let constant = self.constant().ok().filter(|constant| constant.validation_score().is_finite());
        ask(&Reading::new(self.ranking(), constant.as_ref()))
    }
}
