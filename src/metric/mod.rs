//! Scores from truth and predictions.
//!
//! Give a metric to a selector, or score plain arrays through [`Truth`]. The [guide](crate::guide::metrics) has every
//! formula.
//!
//! ```
//! use heldout::metric::{Metric, Precision, Truth};
//!
//! let outcomes = Truth::labels(["spam", "spam", "ham"]).predicted(["spam", "spam", "spam"])?;
//! assert_eq!(Precision::of("spam").score(&outcomes)?, 2.0 / 3.0);
//! # Ok::<(), heldout::Error>(())
//! ```

mod bound;
mod by_name;
mod classes;
mod constrained;
mod contract;
mod cost_matrix;
mod counts;
mod extremes;
mod mean_loss;
mod misclassification;
mod outcomes;
mod pointers;
mod predictions;
mod probability;
mod ranking;
mod regression;
mod row_metric;
mod sampling_form;
mod tally;
mod truth;
mod variance;

#[doc(hidden)]
pub use bound::Bound;
pub use constrained::Constrained;
pub use contract::{Direction, Metric, Needs, Pooling};
pub use cost_matrix::CostMatrix;
pub use counts::{
    BalancedAccuracy, ClassReport, ClassRow, CohensKappa, ConfusionMatrix, FScore, FalseNegativeRate,
    FalsePositiveRate, Jaccard, MatthewsCorrelation, NegativePredictiveValue, Precision, Recall, Share, Specificity,
};
pub use extremes::{MaxAbsoluteError, MedianAbsoluteError};
pub use misclassification::{Accuracy, MisclassificationRate};
pub use outcomes::Outcomes;
pub use predictions::Predictions;
pub use probability::{BrierScore, ClippedLogLoss, LogLoss, TopKAccuracy};
pub use ranking::{AveragePrecision, Bins, CalibrationCurve, PrecisionRecallCurve, RocAuc, RocCurve};
pub use regression::{
    GammaDeviance, HuberLoss, MeanAbsoluteError, MeanAbsolutePercentageError, MeanSquaredError, MeanSquaredLogError,
    PinballLoss, PoissonDeviance, RootMeanSquaredError, SymmetricMeanAbsolutePercentageError,
};
pub use row_metric::{Outcome, RowMetric};
#[doc(hidden)]
pub use sampling_form::SamplingForm;
pub use tally::{Additive, Tally};
pub use truth::Truth;
pub use variance::{ExplainedVariance, RSquared};

pub(crate) use bound::{objective_of, reads_classes};
pub(crate) use by_name::by_name;
pub(crate) use classes::class_code;
pub(crate) use predictions::with_absent_classes;
pub(crate) use tally::{SquaredError, pool};
