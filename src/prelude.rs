//! The names that most programs need: `use heldout::prelude::*;`.

pub use crate::data::{Classification, Csv, Dataset, Inputs, Regression, Rows};
pub use crate::metric::{
    Accuracy, LogLoss, MeanAbsoluteError, MeanSquaredError, Metric, Predictions, RSquared, RootMeanSquaredError,
};
pub use crate::model::{Constant, Description, Family, Impute, Model, OneHot, Pipeline, Predictor, Scale};
#[cfg(feature = "models")]
pub use crate::model::{ElasticNet, Knn, Lasso, Linear, Logistic, Polynomial, Ridge, Tree};
pub use crate::select::{Halving, ModelSelector, Racing, Search, Selection, Space, cross_validate};
pub use crate::split::{
    CrossValidator, Holdout, KFold, LeaveOneGroupOut, LeaveOneOut, Predefined, Splitter, TimeWindows,
};
pub use crate::test_set::{Report, TestSet};
