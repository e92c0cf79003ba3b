//! Candidates that follow from a table's shape and the metric.

mod aim;
mod portfolio;
mod shape;

pub(super) use portfolio::portfolio;
pub(super) use shape::folds;

use super::ModelSelector;
use crate::data::Task;

impl<T: Task, K> ModelSelector<'_, T, K> {
    /// Adds candidates that suit the table and the metric, and a [`blend`](Self::blend) of the best.
    ///
    /// They are linear models, k-NN, forests and boosting, and run after any that you add, the cheapest first. Which ones
    /// depends on the table's shape and never on the clock, so the same seed gives the same model.
    /// [`max_time`](Self::max_time) gives the best so far. The [guide](crate::guide::auto) has the list and its accuracy.
    ///
    /// ```
    /// use heldout::prelude::*;
    ///
    /// let (data, _) = Csv::open("examples/data/penguins.csv")?.classification("species")?;
    /// let (selection, test) = ModelSelector::new(LogLoss).auto().run(data)?;
    /// assert!(test.evaluate(&selection)?.score() < 0.1);
    /// # Ok::<(), heldout::Error>(())
    /// ```
    #[doc(alias("AutoML", "TabularPredictor"))]
    pub fn auto(self) -> Self {
        self.auto_with_effort(1.0)
    }

    /// [`auto`](Self::auto) with about `effort` times the work, which must be above 0.
    ///
    /// At 0.1 no boosting is left. On a small table, little is gained above 3.
    pub fn auto_with_effort(mut self, effort: f64) -> Self {
        self.settings.auto_effort = Some(effort);
        self.blend()
    }
}
