use ndarray::{ArcArray2, Array2, ArrayView2, Axis};

use crate::data::{Classification, Label, label_name};
use crate::error::{MetricError, Result};
use crate::metric::{Outcomes, class_code};
use crate::numeric::sum;

/// How often each true class is predicted as each class.
///
/// It displays as a table with true classes down and predicted classes across. Past 30 classes it shows only the
/// largest mistakes.
///
/// ```
/// use heldout::metric::{ConfusionMatrix, Truth};
///
/// let outcomes = Truth::labels(["cat", "cat", "dog"]).predicted(["cat", "dog", "dog"])?;
/// let matrix = ConfusionMatrix::new(&outcomes)?;
/// assert_eq!(matrix.false_negatives("cat")?, 1.0);
/// println!("{matrix}");
/// # Ok::<(), heldout::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct ConfusionMatrix {
    classes: Vec<String>,
    counts: ArcArray2<f64>,
    shares: Option<(Share, Array2<f64>)>,
}

/// What the cells of a normalised [`ConfusionMatrix`] are shares of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Share {
    /// Each row adds up to 1, and the diagonal is each class's recall.
    OfTruth,
    /// Each column adds up to 1, and the diagonal is each class's precision.
    OfPredicted,
    /// The whole matrix adds up to 1.
    OfAll,
}

impl ConfusionMatrix {
    /// The most classes, at which the matrix takes 800 MB.
    pub const MOST_CLASSES: usize = 10_000;

    /// Counts the rows, or adds up their weights.
    ///
    /// # Errors
    /// If the outcomes hold no predicted classes, or there are more than [`MOST_CLASSES`](Self::MOST_CLASSES).
    pub fn new(outcomes: &Outcomes<'_, Classification>) -> Result<Self> {
        let (truth, predicted) = (outcomes.truth(), outcomes.predicted_for(|| "a confusion matrix".to_owned())?);
        let classes = outcomes.classes().len();
        if classes > Self::MOST_CLASSES {
            return Err(MetricError::TooManyClasses { classes, limit: Self::MOST_CLASSES }.into());
        }
        let cells = sum::histogram(outcomes.len(), outcomes.weights(), classes * classes, |cells, row, weight| {
            cells[truth[row] as usize * classes + predicted[row] as usize] += weight;
        });
        let counts = ArcArray2::from_shape_vec((classes, classes), cells).expect("there is a cell for each pair");
        Ok(Self { classes: outcomes.classes().to_vec(), counts, shares: None })
    }

    /// The name of each class, in the order of both axes.
    pub fn classes(&self) -> &[String] {
        &self.classes
    }

    /// A row for each true class, and a column for each predicted class.
    pub fn cells(&self) -> ArrayView2<'_, f64> {
        self.shares.as_ref().map_or(self.counts.view(), |(_, shares)| shares.view())
    }

    /// What the cells are shares of, or `None` if they are counts.
    pub fn share(&self) -> Option<Share> {
        self.shares.as_ref().map(|(share, _)| *share)
    }

    /// The counts divided by their row's, column's or grand total. An empty row or column stays all zero.
    pub fn normalised(&self, share: Share) -> Self {
        let totals = match share {
            Share::OfTruth => self.counts.sum_axis(Axis(1)).insert_axis(Axis(1)),
            Share::OfPredicted => self.counts.sum_axis(Axis(0)).insert_axis(Axis(0)),
            Share::OfAll => Array2::from_elem((1, 1), self.counts.sum()),
        };
        let shares = &self.counts / &totals.mapv(|total| if total > 0.0 { total } else { 1.0 });
        Self { classes: self.classes.clone(), counts: self.counts.clone(), shares: Some((share, shares)) }
    }

    /// The rows of `class` that are predicted as it.
    ///
    /// # Errors
    /// If there is no such class.
    pub fn true_positives(&self, class: impl Label) -> Result<f64> {
        self.quadrant(&label_name(&class), (true, true))
    }

    /// The rows of `class` that are predicted as another: misses, or type II errors.
    ///
    /// # Errors
    /// If there is no such class.
    pub fn false_negatives(&self, class: impl Label) -> Result<f64> {
        self.quadrant(&label_name(&class), (true, false))
    }

    /// The rows of other classes that are predicted as `class`: false alarms, or type I errors.
    ///
    /// # Errors
    /// If there is no such class.
    pub fn false_positives(&self, class: impl Label) -> Result<f64> {
        self.quadrant(&label_name(&class), (false, true))
    }

    /// The rows that neither have `class` nor are predicted as it.
    ///
    /// # Errors
    /// If there is no such class.
    pub fn true_negatives(&self, class: impl Label) -> Result<f64> {
        self.quadrant(&label_name(&class), (false, false))
    }

    /// The sum of the counts whose truth and prediction are, or are not, the class.
    fn quadrant(&self, class: &str, (is_true, is_predicted): (bool, bool)) -> Result<f64> {
        let class = class_code(class, &self.classes)? as usize;
        let side = |is_class: bool| (0..self.classes.len()).filter(move |&other| (other == class) == is_class);
        let cells = side(is_true).flat_map(|row| side(is_predicted).map(move |column| self.counts[[row, column]]));
        Ok(cells.fold(0.0, |sum, cell| sum + cell))
    }
}
