use super::Outcomes;
use crate::data::Classification;

/// What kind of statistic a score is. Row weights are not applied: read them from the outcomes.
#[derive(Debug, Clone)]
pub enum SamplingForm {
    /// The weighted share of `Some(true)` among the rows that are `Some`. A row that is `None` does not count.
    ///
    /// "True" means counted in the numerator: for an error rate, a wrong row.
    Proportion(Vec<Option<bool>>),
    /// 2J / (1 + J), where the Jaccard index J is this proportion.
    F1(Vec<Option<bool>>),
    /// The area under the ROC curve of one class against the rest, from [`Outcomes::class_scores`].
    RocAuc {
        /// The class's code.
        class: u32,
    },
    /// Some other statistic that is a mean over the rows of one class.
    OverClass {
        /// The class's code.
        class: u32,
    },
    /// This monotone function of the weighted mean of [`Metric::row_losses`](super::Metric::row_losses).
    ///
    /// It falls if the metric is maximised. Where losses are never negative, it may be NaN below 0.
    MeanLoss(fn(f64) -> f64),
    /// Anything else.
    Other,
}

/// `trial` of each row's true and predicted class.
pub(super) fn trials(
    outcomes: &Outcomes<'_, Classification>,
    trial: impl Fn(u32, u32) -> Option<bool>,
) -> Vec<Option<bool>> {
    outcomes.truth().iter().zip(outcomes.predicted()).map(|(&truth, &predicted)| trial(truth, predicted)).collect()
}
