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
    /// [`max_time`](Self::max_time) gives the best so far.
    ///
    /// ```
    /// use heldout::prelude::*;
    ///
    /// let (data, _) = Csv::open("examples/data/penguins.csv")?.classification("species")?;
    /// let (selection, test) = ModelSelector::new(LogLoss).auto().run(data)?;
    /// assert!(test.evaluate(&selection)?.score() < 0.1);
    /// # Ok::<(), heldout::Error>(())
    /// ```
    ///
    /// # What runs
    ///
    /// What the metric rewards is found by trying it on made-up predictions, so this works for your own metrics too.
    ///
    /// | Candidates | Detail |
    /// |---|---|
    /// | A constant | Always |
    /// | Ridge and lasso, or logistic | Behind [`Clip::outliers`](crate::model::Clip::outliers), so a wild value in a new row moves a prediction only so far. Some ridges are clipped much further out, for a long tail that carries signal. They are left out where the objective is Poisson, since a line goes below zero |
    /// | Forests and k-NN | k-NN sees categories by [`TargetEncoding`](crate::model::TargetEncoding) |
    /// | Boosting, up to nine settings | Some see [`Pairs`](crate::model::Pairs) of columns. Ratios depend on each column's zero, so °C and °F can give other scores. The objective is a median, a quantile or Poisson where the metric rewards that |
    /// | 29 thresholds, or class weights for over two classes | If the metric reads the predicted classes, and has a bound or mistakes that differ in cost |
    ///
    /// | The table has | Then |
    /// |---|---|
    /// | Many rows, columns or classes | Fewer boosters, with longer steps |
    /// | More numeric columns than rows, and over 300 | Trees and k-NN see the 300 most related to the target |
    /// | More numeric columns than a quarter of the rows | Logistic regression is also tried on the √rows most related |
    /// | Levels that would add over 500 columns | Linear models get `TargetEncoding` |
    ///
    /// # Folds
    ///
    /// A [`cross_validator`](Self::cross_validator) overrides these. *k* is the number of classes if that is over two,
    /// and else 1.
    ///
    /// | Development rows | Folds |
    /// |---|---|
    /// | Up to 12,000, and up to 40,000 / *k* | Ten, since a fit on four fifths of so few rows scores well below the refit. The default if there are times, or ten do not suit the groups or a metric |
    /// | Over 20,000, and over 100,000 / *k* | One validation set of a fifth |
    /// | In between | The default |
    #[doc(alias("AutoML", "TabularPredictor"))]
    pub fn auto(self) -> Self {
        self.auto_with_effort(1.0)
    }

    /// [`auto`](Self::auto) with about `effort` times the work, which must be above 0.
    ///
    /// Work is counted from the table's shape, and never in seconds. At 0.1 no boosting is left, unless the metric
    /// needs thresholds or class weights. On a small table, little is gained above 3.
    pub fn auto_with_effort(mut self, effort: f64) -> Self {
        self.settings.auto_effort = Some(effort);
        self.blend()
    }
}
