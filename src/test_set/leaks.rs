//! The checks for leaks that need the test rows, and so wait until they are opened.

use super::{Opened, Report};
use crate::data::{Task, compiled_here};
use crate::diagnose::{Drift, TestTwins, drift, test_twins};

impl<T: Task, L, K> Report<'_, T, L, K> {
    /// The test rows that repeat a development row's features, and the score without them.
    pub fn twins(&self) -> TestTwins {
        compiled_here!((|opened| opened.twins()) as fn(&Opened<'_, T>) -> TestTwins)(self.opened())
    }

    /// The features that are clearly distributed differently in the test rows, the most different first.
    pub fn drift(&self) -> Vec<Drift> {
        compiled_here!((|opened| opened.drift()) as fn(&Opened<'_, T>) -> Vec<Drift>)(self.opened())
    }
}

impl<T: Task> Opened<'_, T> {
    pub fn twins(&self) -> TestTwins {
        let (development, metric) = (self.results().table(), self.results().metric());
        test_twins(development, self.rows(), self.predictions(), metric, self.score())
    }

    pub fn drift(&self) -> Vec<Drift> {
        drift(self.results().rows(), self.rows())
    }
}
