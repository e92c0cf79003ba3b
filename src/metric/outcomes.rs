use std::borrow::Cow;
use std::ops::Range;

use ndarray::{ArrayView1, ArrayView2, Axis, CowArray, Ix2};

use super::Predictions;
use crate::data::{Classification, Rows, Task};
use crate::error::MetricError;
use crate::numeric::weights::has_weight;

/// Truth beside predictions, checked to match row for row. This is what a metric scores.
///
/// [`Truth`](super::Truth) makes one from plain arrays, and a test report gives one.
#[derive(Debug, Clone)]
pub struct Outcomes<'a, T: Task> {
    pub(super) truth: Cow<'a, [T::Target]>,
    pub(super) predicted: Cow<'a, [T::Target]>,
    pub(super) scores: Option<(CowArray<'a, f64, Ix2>, ScoreKind)>,
    pub(super) weights: Option<Cow<'a, [f64]>>,
    pub(super) classes: Cow<'a, [String]>,
    /// The rows that ids are read from, and where these outcomes start among them.
    pub(super) origin: (Option<&'a Rows<T>>, usize),
}

/// What a row-major matrix of scores holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum ScoreKind {
    Probabilities,
    Scores,
    /// A single column: the scores of this class.
    OneClass(u32),
}

impl<'a, T: Task> Outcomes<'a, T> {
    /// `predictions` must have passed their check against `rows`.
    pub(crate) fn of_rows(rows: &'a Rows<T>, predictions: &'a Predictions<T>) -> Self {
        let kind = if predictions.are_probabilities { ScoreKind::Probabilities } else { ScoreKind::Scores };
        Self {
            truth: rows.y().into(),
            predicted: predictions.values().into(),
            scores: predictions.scores.as_ref().map(|scores| (scores.view().into(), kind)),
            weights: rows.weights().map(Cow::from),
            classes: rows.schema().classes().into(),
            origin: (Some(rows), 0),
        }
    }

    /// A run of these rows, without copying.
    pub(crate) fn slice(&self, rows: Range<usize>) -> Outcomes<'_, T> {
        let scores = self.scores.as_ref();
        Outcomes {
            truth: self.truth[rows.clone()].into(),
            predicted: self.predicted.get(rows.clone()).unwrap_or_default().into(),
            scores: scores.map(|(scores, kind)| (scores.slice_axis(Axis(0), rows.clone().into()).into(), *kind)),
            weights: self.weights().map(|weights| weights[rows.clone()].into()),
            classes: self.classes().into(),
            origin: (self.origin.0, self.origin.1 + rows.start),
        }
    }

    /// The number of rows.
    #[allow(clippy::len_without_is_empty, reason = "outcomes are never empty")]
    pub fn len(&self) -> usize {
        self.truth.len()
    }

    /// Each row's true value, or class code.
    pub fn truth(&self) -> &[T::Target] {
        &self.truth
    }

    /// Each row's predicted value, or class code. Empty after [`Truth::scores_of`](super::Truth::scores_of).
    pub fn predicted(&self) -> &[T::Target] {
        &self.predicted
    }

    /// Each row's weight, if the rows have weights.
    pub fn weights(&self) -> Option<&[f64]> {
        self.weights.as_deref()
    }

    /// The position that `row` has in the dataset as it was first built, or in the arrays given to `Truth`.
    pub fn id(&self, row: usize) -> usize {
        let row = self.origin.1 + row;
        self.origin.0.map_or(row, |rows| rows.ids()[row])
    }

    /// The name of each class, by code. Empty for regression.
    pub fn classes(&self) -> &[String] {
        &self.classes
    }

    /// The rows whose weight is not zero.
    pub(crate) fn rows_with_weight(&self) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(|&row| has_weight(self.weights(), row))
    }

    /// The predictions, or the error for a `metric` that cannot do without them.
    pub(super) fn predicted_for(&self, metric: impl FnOnce() -> String) -> Result<&[T::Target], MetricError> {
        if self.predicted.len() == self.len() {
            return Ok(&self.predicted);
        }
        Err(MetricError::MissingPredictions { metric: metric() })
    }
}

impl Outcomes<'_, Classification> {
    /// Rows × classes of probabilities or other scores, if every class has them.
    pub fn scores(&self) -> Option<ArrayView2<'_, f64>> {
        let (scores, kind) = self.scores.as_ref()?;
        (!matches!(kind, ScoreKind::OneClass(_))).then(|| scores.view())
    }

    /// Rows × classes of probabilities, if there are any.
    pub fn probabilities(&self) -> Option<ArrayView2<'_, f64>> {
        let (scores, kind) = self.scores.as_ref()?;
        (*kind == ScoreKind::Probabilities).then(|| scores.view())
    }

    /// Each row's probability or other score for the class with this code, if it has them.
    pub fn class_scores(&self, class: u32) -> Option<ArrayView1<'_, f64>> {
        match self.scores.as_ref()? {
            (scores, ScoreKind::OneClass(scored)) => (*scored == class).then(|| scores.column(0)),
            (scores, _) => ((class as usize) < scores.ncols()).then(|| scores.column(class as usize)),
        }
    }
}
