//! The checks for leaks that need the test rows, and so wait until they are opened.

use super::Report;
use crate::data::Task;
use crate::diagnose::{Drift, TestTwins, drift, test_twins};

impl<T: Task, L, K> Report<'_, T, L, K> {
    /// The test rows that repeat a development row, and the score without them.
    pub fn twins(&self) -> TestTwins {
        let (development, metric) = (&self.selection.development.table, self.selection.study().ranking_metric());
        test_twins(development, &self.rows, &self.predictions, metric, self.score())
    }

    /// The features that are clearly distributed differently in the test rows, the most different first.
    pub fn drift(&self) -> Vec<Drift> {
        drift(&self.selection.development.table, &self.test.table)
    }
}
