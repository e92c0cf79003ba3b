//! The checks for leaks that need the test rows, and so wait until they are opened.

use super::{Opened, Report};
use crate::data::{Task, compiled_here};
use crate::diagnose::{Drift, TestTwins, drift, test_twins};

impl<T: Task, L, K> Report<'_, T, L, K> {
    /// The test rows that repeat a development row's features, and the score without them.
    ///
    /// Near-copies are missed. A printed report shows twins if they hide 5% of the error and more than chance explains,
    /// or if 90% of the test rows are copies, provided that a tenth of the development rows are distinct. It looks for
    /// twins and drift in up to 5 million development cells.
    pub fn twins(&self) -> TestTwins {
        compiled_here!((|opened| opened.twins()) as fn(&Opened<'_, T>) -> TestTwins)(self.opened())
    }

    /// The features that are clearly distributed differently in the test rows, the most different first.
    ///
    /// Each is tested alone: by Kolmogorov-Smirnov for numbers, and chi-squared for categories. It is listed at a
    /// distance of 0.05 or more with p below 0.01, adjusted for the number of features. A group counts as one
    /// observation, and unequal groups as fewer. Rows in time count for as many independent ones as the column's
    /// development rows show.
    ///
    /// Later rows often differ, so with times a printed report shows drift only if the test is clearly worse than
    /// validation.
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
