//! Other rows made from a fit's own, for users' wrappers. They keep their groups, times, ids, seed and cancellation.

use std::sync::Arc;

use super::{RowSet, Rows, TargetColumn, Targets, Task, check_targets, check_weights};
use crate::error::{DataError, ModelError, Result};

impl<T: Task> Rows<T> {
    /// The rows at `positions` among these, with their groups, times and weights.
    ///
    /// A position may repeat, as in a bootstrap. Inner splits then keep the copies on one side.
    ///
    /// # Errors
    /// If a position is out of range, or no row with any weight is left.
    pub fn take(&self, positions: impl Into<RowSet>) -> Result<Self> {
        let (positions, rows) = (positions.into(), self.len());
        positions.try_for_each(|row| if row < rows { Ok(()) } else { Err(ModelError::NoSuchRow { row, rows }) })?;
        if positions.is_empty() {
            return Err(ModelError::TooFewRows { model: "a model".to_owned(), needed: 1, found: 0 }.into());
        }
        let taken = self.subset(&positions);
        taken.check_total_weight().map(|()| taken)
    }

    /// The same rows with other values or class codes for targets, such as logarithms or residuals.
    ///
    /// # Errors
    /// If there is not one for each row, a value is not finite, or a code is of no class in the [`schema`](Self::schema).
    pub fn with_targets(&self, targets: Vec<T::Target>) -> Result<Self> {
        DataError::check_rows("targets", targets.len(), self.len())?;
        let mut table = self.to_table();
        table.structure.targets = match T::targets(&targets) {
            Targets::Values(values) => {
                check_targets(values).map(|()| TargetColumn::Values(Arc::new(values.to_vec())))?
            }
            Targets::Classes(codes) => {
                let classes = self.schema().classes().len();
                if let Some(row) = codes.iter().position(|&code| code as usize >= classes) {
                    return Err(ModelError::NoSuchClass { row, code: codes[row], classes }.into());
                }
                TargetColumn::Classes(Arc::new(codes.to_vec()))
            }
        };
        Ok(self.with_table(table))
    }

    /// The same rows with each weight multiplied by its factor. Rows that had no weights get the factors.
    ///
    /// Check with [`Description::check_weights`](crate::model::Description::check_weights) that the model obeys them.
    ///
    /// # Errors
    /// If there is not one factor for each row, one is negative or not finite, or no weight is left.
    pub fn reweighted(&self, mut factors: Vec<f64>) -> Result<Self> {
        check_weights(&factors, self.len())?;
        factors.iter_mut().enumerate().for_each(|(row, factor)| *factor *= self.weight(row));
        check_weights(&factors, self.len())?;
        Ok(self.with_weights(Some(factors)))
    }
}
