use std::sync::Arc;

use super::checks::refuse_times;
use super::{CrossValidator, Folds};
use crate::data::{Partition, Structure, encode_labels};
use crate::error::{DataError, Result, SplitError};

/// Folds that you assign: each distinct number is one validation set, in increasing order.
///
/// Give one number per row of the dataset as it was first built, and each row keeps its fold after a test set is held
/// out. Or give one per row being split. Folds that divide a group are refused, and so is timed data.
///
/// ```
/// use heldout::prelude::*;
///
/// let folds = Predefined::new(vec![2024, 2019, 2024, 2019]).folds(&Structure::rows(4))?;
/// let validated: Vec<_> = folds.iter().map(|fold| fold.validation.to_vec()).collect();
/// assert_eq!(validated, [[1, 3], [0, 2]]);
/// # Ok::<(), heldout::Error>(())
/// ```
#[derive(Debug, Clone)]
#[doc(alias("PredefinedSplit", "manual_rset"))]
pub struct Predefined(Arc<Partition>);

impl Predefined {
    /// The folds in which row `i` is validated with all rows of the number `fold_of_each_row[i]`.
    pub fn new(fold_of_each_row: Vec<usize>) -> Self {
        // Small numbers index a table, which is faster than hashing them. Their bitwise OR is at least the largest, and
        // unlike a maximum it is vectorised on every processor.
        let mut bits = 0;
        let narrow = |&fold: &usize| {
            bits |= fold;
            fold as u32
        };
        let narrowed: Vec<u32> = fold_of_each_row.iter().map(narrow).collect();
        Self(Arc::new(if bits < narrowed.len() {
            Partition::new(narrowed, bits + 1).without_empty_parts()
        } else {
            let (ranks, numbers) = encode_labels(fold_of_each_row);
            Partition::new(ranks, numbers.len())
        }))
    }
}

impl CrossValidator for Predefined {
    fn folds(&self, rows: &Structure) -> Result<Folds> {
        refuse_times(rows, "Predefined", "TimeWindows")?;
        let partition = match values_by_id("fold numbers", self.0.part_of_row(), rows)? {
            Some(own) => Arc::new(Partition::new(own, self.0.parts()).without_empty_parts()),
            None => self.0.clone(),
        };
        let count = partition.parts();
        if count < 2 {
            return Err(SplitError::TooFewFolds { folds: count, least: 2 }.into());
        }
        let folds = Folds::of_partitions(vec![partition]).named(format!("{count} predefined folds"));
        folds.verify(rows).map(|()| folds)
    }
}

/// The entries for `rows`, if `values` has one per row of the data they were cut from. `None` if it is already theirs.
pub(super) fn values_by_id<V: Copy>(what: &'static str, values: &[V], rows: &Structure) -> Result<Option<Vec<V>>> {
    match &rows.ids {
        Some(ids) if values.len() == rows.source_len => Ok(Some(ids.iter().map(|&id| values[id]).collect())),
        _ => Ok(DataError::check_rows(what, values.len(), rows.len()).map(|()| None)?),
    }
}
