use std::ops::Range;

use ndarray::{Array2, ArrayView2, Axis};

use crate::data::{Classification, Float, RowSet, Targets, Task, first_non_finite, is_endless, most_rows};
use crate::error::ModelError;
use crate::numeric::order::{first_largest, midranks};
use crate::numeric::{parallel, sum};
use crate::split::Fold;

/// What a fitted model says about some rows.
///
/// Collect values or class codes into one, or build it from class probabilities or scores.
#[derive(Debug, Clone, PartialEq)]
pub struct Predictions<T: Task> {
    pub(crate) values: Vec<T::Target>,
    /// Rows × classes, row-major.
    pub(crate) scores: Option<Array2<f64>>,
    pub(crate) are_probabilities: bool,
}

impl Predictions<Classification> {
    /// From rows × classes of probabilities. Each row's class is its likeliest, the first if tied.
    pub fn from_probabilities(probabilities: Array2<f64>) -> Self {
        Self { are_probabilities: true, ..Self::from_scores(probabilities) }
    }

    /// From rows × classes of scores that are higher for likelier classes, such as margins.
    pub fn from_scores(scores: Array2<f64>) -> Self {
        let scores = f64::widen(scores);
        let values = likeliest(scores.view());
        Self { values, scores: Some(scores), are_probabilities: false }
    }

    /// Keeps the scores, and replaces the predicted classes.
    pub fn with_classes(self, classes: Vec<u32>) -> Self {
        Self { values: classes, ..self }
    }

    /// Rows × classes of probabilities or other scores, if the model gave them.
    pub fn scores(&self) -> Option<ArrayView2<'_, f64>> {
        self.scores.as_ref().map(|scores| scores.view())
    }

    /// Rows × classes of probabilities, if the model gave them.
    pub fn probabilities(&self) -> Option<ArrayView2<'_, f64>> {
        self.scores().filter(|_| self.are_probabilities)
    }
}

impl<T: Task> Predictions<T> {
    /// From each row's value, or class code.
    pub fn new(values: Vec<T::Target>) -> Self {
        Self { values, scores: None, are_probabilities: false }
    }

    /// Each row's value, or class code.
    pub fn values(&self) -> &[T::Target] {
        &self.values
    }

    /// From one value for each row if there are no `classes`, and otherwise from rows × classes of probabilities.
    pub(crate) fn of_numbers(numbers: Vec<f64>, classes: usize, wants_scores: bool) -> Self {
        if classes == 0 {
            return Self::new(numbers.into_iter().map(T::from_f64).collect());
        }
        let likeliest = |row: &[f64]| T::from_f64(first_largest(row.iter().copied()) as f64);
        let values: Vec<_> = numbers.chunks_exact(classes).map(likeliest).collect();
        let scores = Array2::from_shape_vec((values.len(), classes), numbers).ok().filter(|_| wants_scores);
        Self { values, are_probabilities: scores.is_some(), scores }
    }

    /// The predictions at `positions`.
    pub(crate) fn pick(&self, positions: &RowSet) -> Self {
        let scores = self.scores.as_ref().map(|scores| positions.gather_matrix(scores.view()));
        Self { values: positions.map(|row| self.values[row]), scores, ..*self }
    }

    /// With scores on the scale of any other fit's: probabilities as they are, and else ranks among these rows.
    pub(crate) fn comparable(mut self) -> Self {
        let rows = self.values.len() as f64;
        for mut class in self.scores.iter_mut().filter(|_| !self.are_probabilities).flat_map(|all| all.columns_mut()) {
            let ranks = midranks(&class.to_vec());
            class.iter_mut().zip(ranks).for_each(|(score, rank)| *score = (rank + 0.5) / rows);
        }
        self
    }

    /// One after the other. Scores are kept if every part has them.
    pub(crate) fn concatenate<'a>(parts: impl Iterator<Item = &'a Self> + Clone) -> Self {
        let scores: Option<Vec<_>> =
            parts.clone().map(|part| part.scores.as_ref().map(|scores| scores.view())).collect();
        Self {
            values: parts.clone().flat_map(|part| &part.values).copied().collect(),
            scores: scores.and_then(|scores| ndarray::concatenate(Axis(0), &scores).ok()).map(f64::widen),
            are_probabilities: parts.into_iter().all(|part| part.are_probabilities),
        }
    }

    /// In the order of the rows, from the predictions for each of `folds`, which validate every row once.
    pub(crate) fn of_folds(folds: &[Fold], each: &[Self]) -> Self {
        let rows = Vec::from_iter(folds.iter().flat_map(|fold| fold.validation.to_vec()));
        let mut places = vec![0; rows.len()];
        rows.into_iter().enumerate().for_each(|(place, row)| places[row] = place);
        Self::concatenate(each.iter()).pick(&places.into())
    }

    /// Checks that there is one valid prediction for each of `rows` rows. `id` numbers a row for the error.
    pub(crate) fn check(&self, rows: usize, classes: usize, id: &dyn Fn(usize) -> usize) -> Result<(), ModelError> {
        ModelError::check_count("predictions", self.values.len(), rows)?;
        if let Some(scores) = &self.scores {
            ModelError::check_count("rows of scores", scores.nrows(), rows)?;
            ModelError::check_count("scores per row", scores.ncols(), classes)?;
            check_scores(scores.as_slice().expect("scores are row-major"), classes, self.are_probabilities, id)?;
        }
        let invalid = match T::targets(&self.values) {
            Targets::Values(values) => first_non_finite(values),
            Targets::Classes(codes) => codes.iter().position(|&code| code as usize >= classes),
        };
        invalid
            .map_or(Ok(()), |row| Err(ModelError::InvalidPrediction { row: id(row), value: self.values[row].into() }))
    }
}

/// Rows × all classes, from `own` probabilities of the rising codes in `present`. The other classes get 0.
///
/// The rows to predict may come from a dataset of fewer `classes` than the model knows.
pub(crate) fn with_absent_classes(own: Array2<f64>, present: &[u32], classes: usize) -> Array2<f64> {
    let classes = present.last().map_or(classes, |&last| classes.max(last as usize + 1));
    if present.len() == classes {
        return own;
    }
    let mut all = Array2::zeros((own.nrows(), classes));
    present.iter().zip(own.columns()).for_each(|(&code, own)| all.column_mut(code as usize).assign(&own));
    all
}

/// Each row's class with the highest score, the first if tied. `scores` is row-major.
pub(super) fn likeliest(scores: ArrayView2<'_, f64>) -> Vec<u32> {
    let (cells, classes) = (scores.to_slice().expect("scores are row-major"), scores.ncols());
    sum::values(scores.nrows(), &|rows, codes: &mut [u32]| {
        for (code, row) in codes.iter_mut().zip(rows) {
            *code = first_largest(cells[row * classes..][..classes].iter().copied()) as u32;
        }
    })
}

/// Checks that no score is NaN, and that probabilities are distributions. `cells` is rows × classes, row-major.
pub(super) fn check_scores(
    cells: &[f64],
    classes: usize,
    are_probabilities: bool,
    id: &dyn Fn(usize) -> usize,
) -> Result<(), ModelError> {
    if let Some(cell) = first_non_finite(cells).and_then(|_| cells.iter().position(|score| score.is_nan())) {
        return Err(ModelError::InvalidPrediction { row: id(cell / classes), value: f64::NAN });
    }
    let row = |row: usize| &cells[row * classes..][..classes];
    let first_invalid = |mut rows: Range<usize>| rows.find(|&at| !is_distribution(row(at)));
    if are_probabilities
        && let Some(at) = parallel::reduce(0..cells.len() / classes.max(1), sum::CHUNK, &first_invalid, &Option::or)
    {
        return Err(ModelError::InvalidProbabilities { row: id(at), values: row(at).to_vec() });
    }
    Ok(())
}

/// Whether these are probabilities that add up to 1, as nearly as `f32` arithmetic would leave them.
fn is_distribution(probabilities: &[f64]) -> bool {
    let slack = 8.0 * f64::from(f32::EPSILON) * probabilities.len() as f64;
    probabilities.iter().all(|p| (0.0..=1.0).contains(p)) && (probabilities.iter().sum::<f64>() - 1.0).abs() <= slack
}

impl<T: Task> FromIterator<T::Target> for Predictions<T> {
    fn from_iter<I: IntoIterator<Item = T::Target>>(values: I) -> Self {
        let values = values.into_iter();
        // Cut short, endless predictions are still refused for their number.
        let most = if is_endless(&values) { most_rows(&values) + 1 } else { usize::MAX };
        Self::new(values.take(most).collect())
    }
}
