//! Metrics of how often each class is true, predicted, or both.

mod agreement;
mod class_counts;
mod class_report;
mod confusion;
mod rate;
mod rates;

pub use agreement::{BalancedAccuracy, CohensKappa, MatthewsCorrelation};
pub use class_report::{ClassReport, ClassRow};
pub use confusion::{ConfusionMatrix, Share};
pub use rates::{
    FScore, FalseNegativeRate, FalsePositiveRate, Jaccard, NegativePredictiveValue, Precision, Recall, Specificity,
};
