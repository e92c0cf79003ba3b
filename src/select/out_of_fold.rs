use std::fmt;
use std::sync::Arc;

use ndarray::{ArcArray2, Array1, Array2};

use crate::data::{Labels, RowSet, Rows, Task};
use crate::error::{DataError, Result};
use crate::metric::Predictions;

/// Each validation row's prediction, by the fit that did not see it, in the order of the rows.
///
/// A row appears once for each fold that validated it, and test rows never do. So these do not line up with your own
/// rows: use [`join`](Self::join), or [`x`](Self::x) for their features.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct OutOfFold<L> {
    /// Each row's position in the dataset as it was first built.
    pub ids: Vec<usize>,
    /// Its target.
    pub truth: Array1<L>,
    /// Its prediction.
    pub predicted: Array1<L>,
    /// Rows × classes, if the model gave probabilities and a metric or `keep_predictions` asked for them.
    pub probabilities: Option<Array2<f64>>,
    source: Source,
}

/// Where the rows are to be found.
#[derive(Clone)]
struct Source {
    x: ArcArray2<f64>,
    /// Their positions in `x`.
    positions: RowSet,
    /// The rows of the dataset as it was first built.
    len: usize,
    /// The positions of the user's rows that the reader left out of it, rising.
    unlabelled: Arc<[usize]>,
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source").field("len", &self.len).finish_non_exhaustive()
    }
}

impl<L> OutOfFold<L> {
    pub(super) fn new<T: Task>(rows: &Rows<T>, predictions: Predictions<T>, labels: &Labels<T, L>) -> Self {
        let (x, structure) = (rows.table().x.clone(), &rows.table().structure);
        let (len, unlabelled) = (structure.source_len, structure.unlabelled.clone());
        Self {
            ids: rows.ids().to_vec(),
            truth: labels.decode(rows.y()),
            predicted: labels.decode(predictions.values()),
            probabilities: predictions.scores.filter(|_| predictions.are_probabilities),
            source: Source { x, positions: rows.positions().clone(), len, unlabelled },
        }
    }

    /// The features of each row, in the same order.
    pub fn x(&self) -> Array2<f64> {
        self.source.positions.gather_matrix(self.source.x.view())
    }

    /// Each result as (your own row, truth, prediction), in the same order.
    ///
    /// `rows` has one item for each row that you built the dataset from, in that order and before any split: your
    /// records, a file's rows, or a column of keys. Those that `skip_unlabelled` left out may be among them.
    ///
    /// ```
    /// use heldout::{ndarray::Array2, prelude::*};
    ///
    /// let sales = Vec::from_iter((0..50).map(|shop| (format!("shop {shop}"), f64::from(shop))));
    /// let data = Dataset::regression(Array2::<f64>::zeros((50, 1)), Vec::from_iter(sales.iter().map(|sale| sale.1)))?;
    /// let (selection, _test) = ModelSelector::new(MeanSquaredError).candidate(Constant).run(data)?;
    /// let results = selection.best().out_of_fold()?;
    /// for ((shop, sold), truth, predicted) in results.join(&sales)? {
    ///     assert_eq!(sold, truth);
    ///     println!("{shop} is off by {}", predicted - truth);
    /// }
    /// # Ok::<(), heldout::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is any other number of `rows`, as there is of the development rows.
    pub fn join<'a, R>(&'a self, rows: &'a [R]) -> Result<Vec<(&'a R, &'a L, &'a L)>> {
        let Source { len, unlabelled, .. } = &self.source;
        let skipped: &[usize] = if rows.len() == *len { &[] } else { unlabelled };
        let (found, expected) = (rows.len(), len + skipped.len());
        if found != expected {
            let per = "rows that the dataset was built from, before any split";
            return Err(DataError::LengthMismatch { what: "rows to join", found, per, expected }.into());
        }
        let kept = Vec::from_iter((0..found).filter(|row| skipped.binary_search(row).is_err()));
        let own = |id: usize| kept.get(id).map(|&row| &rows[row]).ok_or(DataError::NoSuchRow { row: id, rows: *len });
        let each = self.ids.iter().zip(&self.truth).zip(&self.predicted);
        each.map(|((&id, truth), predicted)| Ok((own(id)?, truth, predicted))).collect()
    }
}
