/// A score is undefined, or its input is not valid.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message shows what its fields hold")]
pub enum MetricError {
    /// The metric has no value on these rows.
    #[error("{metric} is undefined: {reason}")]
    Undefined { metric: String, reason: String },
    /// The metric needs more from the model than it gives.
    #[error("{metric} needs {needed}, and the model gives none")]
    MissingScores { metric: String, needed: &'static str },
    /// The metric is averaged over folds, and each fold has one row.
    #[error("{metric} is scored fold by fold, which leave-one-out does not allow; use `KFold`")]
    SingleRowFolds { metric: String },
    /// A fold lacks a class that the metric needs in every fold. Folds are counted from 0.
    #[error("{metric} is scored fold by fold, and fold {fold} validates no row {lacking}; {advice}")]
    FoldLacksClass { metric: String, fold: usize, lacking: String, advice: String },
    /// The metric has no value on one row.
    #[error("{metric} is undefined on row {row}, whose truth is {truth} and prediction {predicted}; {rule}")]
    InvalidRow { metric: String, row: usize, truth: f64, predicted: f64, rule: &'static str },
    /// A label is not among the classes.
    #[error("there is no class {class:?}; the classes are {known}")]
    UnknownClass { class: String, known: String },
    /// The metric needs predicted classes, and the outcomes hold one column of scores.
    #[error("{metric} needs predicted classes, and only the scores of one class were given; use `Truth::predicted`")]
    MissingPredictions { metric: String },
    /// One column of probabilities was given, and there are not exactly two classes.
    #[error(
        "one column of probabilities describes 2 classes, not {classes}; use `Truth::probabilities`, or name both classes with `Truth::with_classes`"
    )]
    NotTwoClasses { classes: usize },
    /// A cost matrix leaves out a class of the data.
    #[error("the cost matrix has no row and column for class {class:?}")]
    MissingCosts { class: String },
    /// There are too many classes for a matrix of classes × classes.
    #[error("cannot make a confusion matrix of {classes} classes; the limit is {limit}, and `ClassReport` has none")]
    TooManyClasses { classes: usize, limit: usize },
}

impl MetricError {
    pub(crate) fn undefined(metric: impl Into<String>, reason: impl Into<String>) -> Self {
        Self::Undefined { metric: metric.into(), reason: reason.into() }
    }

    pub(crate) fn no_weight(metric: impl Into<String>) -> Self {
        Self::undefined(metric, "every weight is zero")
    }
}
