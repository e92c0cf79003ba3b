use std::sync::Arc;

use super::checks::{check_leave_one_out, check_splittable, refuse_times};
use super::{CrossValidator, Folds};
use crate::data::{Partition, Structure};
use crate::error::{Result, SplitError};

/// Validates on each row in turn, training on all the others. Data with groups or times is refused.
#[derive(Debug, Clone, Copy)]
#[doc(alias("LOOCV", "loo_cv"))]
pub struct LeaveOneOut;

impl CrossValidator for LeaveOneOut {
    fn folds(&self, rows: &Structure) -> Result<Folds> {
        check_leave_one_out(rows)?;
        Ok(Folds::leave_one_out(rows.len()))
    }
}

/// Validates on each group in turn, in order of first appearance, training on all the others.
#[derive(Debug, Clone, Copy)]
pub struct LeaveOneGroupOut;

impl CrossValidator for LeaveOneGroupOut {
    fn folds(&self, rows: &Structure) -> Result<Folds> {
        refuse_times(rows, "LeaveOneGroupOut", "TimeWindows")?;
        let groups = rows.groups().ok_or(SplitError::Undeclared { user: "`LeaveOneGroupOut`", what: "groups" })?;
        let partition = Partition::by_code(groups);
        check_splittable(partition.parts(), "groups")?;
        Ok(Folds::of_partitions(vec![Arc::new(partition)]).named("leave-one-group-out"))
    }
}
