//! The names that most programs need: `use heldout::prelude::*;`.

#[cfg(feature = "arrow")]
pub use crate::data::Arrow;
#[cfg(feature = "csv")]
pub use crate::data::Csv;
#[cfg(feature = "serde")]
pub use crate::data::Records;
pub use crate::data::{Classification, Dataset, Inputs, Regression, Rows};
pub use crate::metric::{
    Accuracy, LogLoss, MeanAbsoluteError, MeanSquaredError, Metric, Predictions, RSquared, RootMeanSquaredError,
};
#[cfg(feature = "models")]
pub use crate::model::{Boosting, ElasticNet, Forest, Knn, Lasso, Linear, Logistic, Polynomial, Ridge, Tree};
pub use crate::model::{Constant, Description, Family, Impute, Model, OneHot, Pipeline, Predictor, Scale};
pub use crate::select::{Halving, ModelSelector, Racing, Search, Selection, Space, cross_validate};
pub use crate::split::{
    CrossValidator, Holdout, KFold, LeaveOneGroupOut, LeaveOneOut, Predefined, Splitter, TimeWindows,
};
pub use crate::test_set::{Report, TestSet};
