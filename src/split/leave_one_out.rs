use super::{CrossValidator, Folds};
use crate::data::Structure;
use crate::error::Result;

/// Validates on each row in turn, training on all the others.
#[derive(Debug, Clone, Copy)]
pub struct LeaveOneOut;

impl CrossValidator for LeaveOneOut {
    fn folds(&self, rows: &Structure) -> Result<Folds> {
        Ok(Folds::leave_one_out(rows.len()))
    }
}
