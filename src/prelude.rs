//! The names that most programs need: `use heldout::prelude::*;`.

pub use crate::data::{Classification, Csv, Dataset, Inputs, Regression, Rows};

pub use crate::split::{
    CrossValidator, Holdout, KFold, LeaveOneGroupOut, LeaveOneOut, Predefined, Splitter, TimeWindows,
};

pub use crate::metric::{
    Accuracy, LogLoss, MeanAbsoluteError, MeanSquaredError, Metric, Predictions, RSquared, RootMeanSquaredError,
};

pub use crate::model::{Constant, Description, Family, Model, Predictor};

pub use crate::model::{ElasticNet, Lasso, Linear, Polynomial, Ridge};
pub use crate::model::{Logistic, Tree};

pub use crate::model::Knn;
pub use crate::select::{Halving, ModelSelector, Racing, Search, Selection, Space, cross_validate};

pub use crate::test_set::{Report, TestSet};

pub use crate::model::{Impute, OneHot, Pipeline, Scale};
