//! A borrowed or boxed metric is a metric, so that one value can serve several calls, or be chosen at run time.

use std::ops::RangeInclusive;

use super::{Bound, Direction, Metric, Needs, Outcomes, Pooling, SamplingForm};
use crate::data::{Structure, Task};
use crate::error::Result;
use crate::split::Folds;

macro_rules! forward {
    ($pointer:ty) => {
        #[deny(clippy::missing_trait_methods, reason = "a default would hide the metric's own answer")]
        impl<T: Task, M: Metric<T> + ?Sized> Metric<T> for $pointer {
            fn name(&self) -> String {
                (**self).name()
            }

            fn identity(&self) -> String {
                (**self).identity()
            }

            fn direction(&self) -> Direction {
                (**self).direction()
            }

            fn score(&self, outcomes: &Outcomes<'_, T>) -> Result<f64> {
                (**self).score(outcomes)
            }

            fn needs(&self) -> Needs {
                (**self).needs()
            }

            fn pooling(&self) -> Pooling<'_, T> {
                (**self).pooling()
            }

            fn check_folds(&self, rows: &Structure, folds: &Folds) -> Result<()> {
                (**self).check_folds(rows, folds)
            }

            fn row_losses(&self, outcomes: &Outcomes<'_, T>) -> Option<Vec<f64>> {
                (**self).row_losses(outcomes)
            }

            fn range(&self) -> RangeInclusive<f64> {
                (**self).range()
            }

            fn sampling_form(&self, outcomes: &Outcomes<'_, T>) -> SamplingForm {
                (**self).sampling_form(outcomes)
            }

            fn pools_scores(&self, rows: &Structure, folds: &Folds) -> bool {
                (**self).pools_scores(rows, folds)
            }

            fn bound(&self) -> Option<Bound<'_, T>> {
                (**self).bound()
            }
        }
    };
}

forward!(&M);
forward!(Box<M>);
