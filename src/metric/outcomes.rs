use std::ops::Range;

use ndarray::{ArrayView2, Axis};

use super::Predictions;
use crate::data::{Classification, Rows, Task};

/// Truth beside predictions, checked to match row for row. This is what a metric scores.
#[derive(Debug, Clone)]
pub struct Outcomes<'a, T: Task> {
    truth: &'a [T::Target],
    predicted: &'a [T::Target],
    scores: Option<ArrayView2<'a, f64>>,
    are_probabilities: bool,
    weights: Option<&'a [f64]>,
    classes: &'a [String],
    /// The rows that ids are read from, and where these outcomes start among them.
    origin: (&'a Rows<T>, usize),
}

impl<'a, T: Task> Outcomes<'a, T> {
    /// `predictions` must have passed their check against `rows`.
    pub(crate) fn of_rows(rows: &'a Rows<T>, predictions: &'a Predictions<T>) -> Self {
        Self {
            truth: rows.y(),
            predicted: &predictions.values,
            scores: predictions.scores.as_ref().map(|scores| scores.view()),
            are_probabilities: predictions.are_probabilities,
            weights: rows.weights(),
            classes: rows.schema().classes(),
            origin: (rows, 0),
        }
    }

    /// A run of these rows, without copying.
    pub(crate) fn slice(&self, rows: Range<usize>) -> Outcomes<'_, T> {
        Outcomes {
            truth: &self.truth[rows.clone()],
            predicted: &self.predicted[rows.clone()],
            scores: self.scores.as_ref().map(|scores| scores.slice_axis(Axis(0), rows.clone().into())),
            are_probabilities: self.are_probabilities,
            weights: self.weights.map(|weights| &weights[rows.clone()]),
            classes: self.classes,
            origin: (self.origin.0, self.origin.1 + rows.start),
        }
    }

    /// The same rows under other weights, such as bootstrap counts. Some may be zero.
    pub(crate) fn reweighted<'b>(&'b self, weights: &'b [f64]) -> Outcomes<'b, T> {
        Outcomes { weights: Some(weights), ..self.slice(0..self.len()) }
    }

    /// The number of rows.
    #[allow(clippy::len_without_is_empty, reason = "outcomes are never empty")]
    pub fn len(&self) -> usize {
        self.truth.len()
    }

    /// Each row's true value, or class code.
    pub fn truth(&self) -> &[T::Target] {
        self.truth
    }

    /// Each row's predicted value, or class code.
    pub fn predicted(&self) -> &[T::Target] {
        self.predicted
    }

    /// Each row's weight, if the rows have weights.
    pub fn weights(&self) -> Option<&[f64]> {
        self.weights
    }

    /// The position that `row` has in the dataset as it was first built.
    pub fn id(&self, row: usize) -> usize {
        self.origin.0.ids()[self.origin.1 + row]
    }

    /// The name of each class, by code. Empty for regression.
    pub fn classes(&self) -> &[String] {
        self.classes
    }
}

impl Outcomes<'_, Classification> {
    /// Rows × classes of probabilities or other scores, if there are any.
    pub fn scores(&self) -> Option<ArrayView2<'_, f64>> {
        self.scores.as_ref().map(|scores| scores.view())
    }

    /// Rows × classes of probabilities, if there are any.
    pub fn probabilities(&self) -> Option<ArrayView2<'_, f64>> {
        self.scores().filter(|_| self.are_probabilities)
    }
}
