use std::borrow::Cow;

use foldhash::HashMap;
use ndarray::{Array2, ArrayView1, ArrayView2, AsArray, Axis, CowArray, Ix2};

use super::Outcomes;
use super::classes::{class_code, unknown_class};
use super::outcomes::ScoreKind;
use super::predictions::{check_scores, likeliest};
use crate::data::{
    Classification, Float, Label, Regression, Task, check_targets, check_weights, encode_labels, first_non_finite,
    label_name, listed, most_rows, read_at_most,
};
use crate::error::{DataError, MetricError, ModelError, Result};
use crate::numeric::sum;

/// The true targets of some rows. Add what was predicted to get the [`Outcomes`] that any metric scores.
///
/// Each side is named where it is given, so the two are hard to swap. Numbers are taken by reference, from an array,
/// a view, a `Vec` or a slice, of `f64` or `f32`. Contiguous `f64` is not copied.
///
/// ```
/// use heldout::metric::{MeanAbsoluteError, Metric, RocAuc, Truth};
///
/// let prices = Truth::values(&[100.0, 200.0]).with_weights(&[3.0, 1.0])?.predicted(&[110.0, 170.0])?;
/// assert_eq!(MeanAbsoluteError.score(&prices)?, 15.0);
///
/// let tumours = Truth::labels([2, 4, 2, 4]).scores_of(4, &[-1.5, 0.2, 0.7, 3.0])?;
/// assert_eq!(RocAuc::of(4).score(&tumours)?, 0.75);
/// # Ok::<(), heldout::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Truth<'a, T: Task, L = f64> {
    targets: Cow<'a, [T::Target]>,
    weights: Option<Cow<'a, [f64]>>,
    classes: Vec<L>,
    /// Whether the user listed the classes, so that a prediction may not add one.
    classes_are_listed: bool,
    /// Why the labels could not be read.
    refusal: Option<DataError>,
}

fn column<F: Float>(values: ArrayView1<'_, F>) -> Cow<'_, [f64]> {
    let borrowed = F::already_wide(values).and_then(|values| values.to_slice());
    borrowed.map_or_else(|| values.iter().map(|&value| value.into()).collect(), Cow::Borrowed)
}

fn matrix<'a, F: Float>(values: impl AsArray<'a, F, Ix2>) -> CowArray<'a, f64, Ix2> {
    let values = values.into();
    let borrowed = F::already_wide(values).filter(|values| values.is_standard_layout());
    borrowed.map_or_else(|| F::widen(values).into(), CowArray::from)
}

impl<'a, T: Task, L> Truth<'a, T, L> {
    /// Gives each row a weight. Only their ratios matter, and a row of weight zero counts for nothing.
    ///
    /// # Errors
    /// Unless there is one finite weight per row, none negative and not all zero.
    pub fn with_weights<F: Float>(self, weights: impl AsArray<'a, F>) -> Result<Self> {
        let weights = column(weights.into());
        self.check_rows("weights", weights.len())?;
        check_weights(&weights, self.targets.len())?;
        Ok(Self { weights: Some(weights), ..self })
    }

    fn check_any_rows(&self) -> Result<(), DataError> {
        if self.targets.is_empty() { Err(self.refusal.clone().unwrap_or(DataError::NoRows)) } else { Ok(()) }
    }

    /// Checks that there are rows, and one of `what` for each.
    fn check_rows(&self, what: &'static str, found: usize) -> Result<(), DataError> {
        self.check_any_rows()?;
        DataError::check_rows(what, found, self.targets.len())
    }

    fn beside(self, predicted: Cow<'a, [T::Target]>, classes: Vec<String>) -> Outcomes<'a, T> {
        let Self { targets: truth, weights, .. } = self;
        Outcomes { truth, predicted, scores: None, weights, classes: classes.into(), origin: (None, 0) }
    }
}

impl<'a> Truth<'a, Regression> {
    /// The true numbers.
    pub fn values<F: Float>(values: impl AsArray<'a, F>) -> Self {
        Self {
            targets: column(values.into()),
            weights: None,
            classes: Vec::new(),
            classes_are_listed: false,
            refusal: None,
        }
    }

    /// Adds the predicted numbers.
    ///
    /// # Errors
    /// If there are no rows, the lengths differ, or a number on either side is NaN or infinite.
    pub fn predicted<F: Float>(self, values: impl AsArray<'a, F>) -> Result<Outcomes<'a, Regression>> {
        let values = column(values.into());
        self.check_rows("predictions", values.len())?;
        check_targets(&self.targets)?;
        if let Some(row) = first_non_finite(&values) {
            return Err(ModelError::InvalidPrediction { row, value: values[row] }.into());
        }
        Ok(self.beside(values, Vec::new()))
    }
}

impl<'a, L: Label> Truth<'a, Classification, L> {
    /// The true labels. The classes are the distinct labels, sorted, unless you [list them](Self::with_classes).
    ///
    /// An iterator that does not know its length may give up to ten million.
    pub fn labels(labels: impl IntoIterator<Item = L>) -> Self {
        let labels = labels.into_iter();
        let read = read_at_most(most_rows(&labels), "labels", labels, |labels| encode_labels(labels));
        let (refusal, (codes, classes)) = (read.as_ref().err().cloned(), read.unwrap_or_default());
        Self { targets: codes.into(), weights: None, classes, classes_are_listed: false, refusal }
    }

    /// Lists the classes, some of which may have no row. Columns of scores, and ordered classes, follow this order.
    ///
    /// # Errors
    /// If a class is listed twice, or a true label is not listed.
    pub fn with_classes(self, classes: impl IntoIterator<Item = L>) -> Result<Self> {
        self.recoded(listed("classes", classes)?)
    }

    fn recoded(mut self, classes: Vec<L>) -> Result<Self> {
        recode(self.targets.to_mut(), &self.classes, &classes)?;
        Ok(Self { classes, classes_are_listed: true, ..self })
    }

    /// Adds the predicted labels. One that is never true becomes a class too, unless the classes were listed.
    ///
    /// # Errors
    /// If there are no rows, the lengths differ, or a label is not among the listed classes.
    pub fn predicted(mut self, labels: impl IntoIterator<Item = L>) -> Result<Outcomes<'a, Classification>> {
        let (mut codes, found) = encode_labels(labels.into_iter().take(DataError::most_read(self.targets.len())));
        self.check_rows("predictions", codes.len())?;
        if !self.classes_are_listed {
            let (_, both) = encode_labels(self.classes.iter().chain(&found).cloned());
            self = self.recoded(both)?;
        }
        recode(&mut codes, &found, &self.classes)?;
        let classes = names(&self.classes);
        Ok(self.beside(codes.into(), classes))
    }

    /// Adds rows × classes of probabilities. Each row's predicted class is its likeliest, the first if tied.
    ///
    /// Columns follow the sorted labels, or [`with_classes`](Self::with_classes). A row's sum may miss 1 by
    /// 8 × classes × `f32::EPSILON`, which allows for `f32` arithmetic.
    ///
    /// # Errors
    /// If the shape does not fit, or a row's probabilities are not from 0 to 1 with a sum of 1.
    pub fn probabilities<F: Float>(self, rows: impl AsArray<'a, F, Ix2>) -> Result<Outcomes<'a, Classification>> {
        self.scored(matrix(rows), ScoreKind::Probabilities)
    }

    /// Adds [`probabilities`](Self::probabilities) from one list, row after row, as a tensor library hands them over.
    ///
    /// ```
    /// use heldout::prelude::*;
    ///
    /// let softmax: Vec<f32> = vec![0.5, 0.25, 0.25, 0.25, 0.25, 0.5];
    /// let outcomes = Truth::labels([0, 2]).with_classes(0..3)?.flat_probabilities(&softmax)?;
    /// assert_eq!(LogLoss.score(&outcomes)?, 2_f64.ln());
    /// # Ok::<(), heldout::Error>(())
    /// ```
    ///
    /// # Errors
    /// Unless there are rows × classes of them, and each row's are from 0 to 1 with a sum of 1.
    pub fn flat_probabilities<F: Float>(self, cells: &'a [F]) -> Result<Outcomes<'a, Classification>> {
        self.check_any_rows()?;
        let (rows, classes, found) = (self.targets.len(), self.classes.len(), cells.len());
        let expected = rows.saturating_mul(classes);
        if found != expected {
            return Err(
                DataError::LengthMismatch { what: "probabilities", found, per: "rows × classes", expected }.into()
            );
        }
        self.probabilities(ArrayView2::from_shape((rows, classes), cells).expect("the length was checked"))
    }

    /// Adds rows × classes of scores that are higher for likelier classes, such as margins.
    ///
    /// They serve every classification metric but log loss, the Brier score and the calibration curve.
    ///
    /// # Errors
    /// If the shape does not fit, or a score is NaN.
    pub fn scores<F: Float>(self, rows: impl AsArray<'a, F, Ix2>) -> Result<Outcomes<'a, Classification>> {
        self.scored(matrix(rows), ScoreKind::Scores)
    }

    /// Adds each row's probability of one of two classes. The other class has the rest.
    ///
    /// # Errors
    /// Unless there are two classes, `class` is one of them, and each row has a probability from 0 to 1.
    pub fn probabilities_of<'p, F: Float>(
        self,
        class: impl Label,
        probabilities: impl AsArray<'p, F>,
    ) -> Result<Outcomes<'a, Classification>> {
        let given = column(probabilities.into());
        self.check_rows("probabilities", given.len())?;
        if self.classes.len() != 2 {
            return Err(MetricError::NotTwoClasses { classes: self.classes.len() }.into());
        }
        let is_first = class_code(&label_name(&class), &names(&self.classes))? == 0;
        self.scored(both_classes(&given, is_first).into(), ScoreKind::Probabilities)
    }

    /// Adds each row's score for one class, on any scale that is higher where the class is likelier.
    ///
    /// This serves ranking metrics and curves. It predicts no class, since it has no threshold.
    ///
    /// # Errors
    /// If there is no such class, the lengths differ, or a score is NaN.
    pub fn scores_of<F: Float>(
        self,
        class: impl Label,
        scores: impl AsArray<'a, F>,
    ) -> Result<Outcomes<'a, Classification>> {
        let scores = matrix(scores.into().insert_axis(Axis(1)));
        self.check_rows("scores", scores.nrows())?;
        let class = class_code(&label_name(&class), &names(&self.classes))?;
        self.scored(scores, ScoreKind::OneClass(class))
    }

    fn scored(self, scores: CowArray<'a, f64, Ix2>, kind: ScoreKind) -> Result<Outcomes<'a, Classification>> {
        self.check_rows("rows of scores", scores.nrows())?;
        let (found, expected, is_whole) = (scores.ncols(), self.classes.len(), !matches!(kind, ScoreKind::OneClass(_)));
        if is_whole && found != expected {
            return Err(DataError::LengthMismatch { what: "columns of scores", found, per: "classes", expected }.into());
        }
        let cells = scores.as_slice().expect("scores are row-major");
        check_scores(cells, found, kind == ScoreKind::Probabilities, &|row| row)?;
        let predicted = if is_whole { likeliest(scores.view()).into() } else { Cow::default() };
        let classes = names(&self.classes);
        Ok(Outcomes { scores: Some((scores, kind)), ..self.beside(predicted, classes) })
    }
}

/// Rows × two classes, from the probabilities of the first or else the second.
fn both_classes(given: &[f64], is_first: bool) -> Array2<f64> {
    Array2::from(sum::values(given.len(), &|rows, pairs: &mut [[f64; 2]]| {
        for (pair, &p) in pairs.iter_mut().zip(&given[rows]) {
            *pair = if is_first { [p, 1.0 - p] } else { [1.0 - p, p] };
        }
    }))
}

fn names(classes: &[impl Label]) -> Vec<String> {
    classes.iter().map(label_name).collect()
}

/// Turns positions in `old` into positions in `new`.
fn recode<L: Label>(codes: &mut [u32], old: &[L], new: &[L]) -> Result<()> {
    if old == new {
        return Ok(());
    }
    let mut positions = HashMap::default();
    for (position, class) in (0..).zip(new) {
        if positions.insert(class, position).is_some() {
            return Err(DataError::DuplicateName { name: label_name(class) }.into());
        }
    }
    let position = |class| positions.get(class).copied().ok_or_else(|| unknown_class(&label_name(class), &names(new)));
    let table = old.iter().map(position).collect::<Result<Vec<u32>, _>>()?;
    look_up(codes, &table);
    Ok(())
}

/// Apart from its generic caller, so that it is optimised even where the user's crate is not.
#[inline(never)]
fn look_up(codes: &mut [u32], table: &[u32]) {
    codes.iter_mut().for_each(|code| *code = table[*code as usize]);
}
