//! Scores from truth and predictions.
//!
//! Give a metric to a selector, or score plain arrays through [`Truth`].
//!
//! ```
//! use heldout::metric::{Metric, Precision, Truth};
//!
//! let outcomes = Truth::labels(["spam", "spam", "ham"]).predicted(["spam", "spam", "spam"])?;
//! assert_eq!(Precision::of("spam").score(&outcomes)?, 2.0 / 3.0);
//! # Ok::<(), heldout::Error>(())
//! ```
//!
//! These hold for every metric:
//!
//! - It says which [`Direction`] is better, and is never negated.
//! - It takes row weights. Only their ratios matter, and a row of weight zero counts for nothing.
//! - A score that is undefined is an error with the reason, never a zero or NaN.
//! - The validation rows of all folds are scored together, except by [`RocAuc`] and [`AveragePrecision`].
//! - Time is linear in the rows and classes, and at worst n log n for ranking metrics and the median. Large inputs are
//!   scored in parallel, with the same bits on any number of threads.
//!
//! Rates take one class as positive, named by your own label, and all the others as negative. A selector refuses an
//! unknown label before any fit.
//!
//! | | Predicted positive | Predicted negative |
//! |---|---|---|
//! | **Truly positive** | TP | FN: a miss |
//! | **Truly negative** | FP: a false alarm | TN |
//!
//! # Where they differ from scikit-learn's
//!
//! | Case | scikit-learn | Here |
//! |---|---|---|
//! | A rate with a zero denominator | 0, with a warning | An error, unless you call `if_undefined` |
//! | Matthews correlation with a constant side; kappa or ROC AUC of one class; average precision with no positive; R² or explained variance of a constant truth; MAPE with a zero truth | 0, 1, NaN or a huge number | An error |
//! | Probabilities that do not add up to 1 | A warning | An error |
//! | One-against-rest ROC AUC | Needs probabilities, and a true row for every column | Takes any scores, and skips a class with no true row |
//! | A class whose rows all have weight zero | Counts in a macro average | Is left out |
//! | Maximum error and the calibration curve | Take no weights | Take weights |
//! | ROC curve | Drops some collinear points | Keeps every threshold |
//! | Precision-recall curve | Thresholds rise, and it ends at precision 1, recall 0 | Thresholds fall, and no point is added |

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
