//! The names that most programs need: `use heldout::prelude::*;`.
//!
//! They are enough to use splits and metrics alone, around a training loop of your own:
//!
//! ```
//! use heldout::prelude::*;
//! # let labels: Vec<u32> = (0..60).map(|row| row % 3).collect();
//! # let speakers: Vec<u32> = (0..60).map(|row| row / 6).collect();
//! # let fit_and_predict = |_: &[usize], rows: &[usize]| Vec::from_iter(rows.iter().map(|&row| labels[row]));
//!
//! let rows = Structure::rows(labels.len()).with_classes(&labels)?.with_groups(&speakers)?;
//! for fold in KFold::new(5).folds(&rows)?.iter() {
//!     let (training, validation) = (fold.training.to_vec(), fold.validation.to_vec());
//!     let truth = Truth::labels(validation.iter().map(|&row| labels[row]));
//!     let accuracy = Accuracy.score(&truth.predicted(fit_and_predict(&training, &validation))?)?;
//! #   assert_eq!((accuracy, training.len(), validation.len()), (1.0, 48, 12));
//! }
//! # Ok::<(), heldout::Error>(())
//! ```

#[cfg(feature = "arrow")]
pub use crate::data::Arrow;
#[cfg(feature = "csv")]
pub use crate::data::Csv;
#[cfg(feature = "serde")]
pub use crate::data::Records;
pub use crate::data::{Classification, Dataset, Inputs, Regression, Rows, Structure};
pub use crate::metric::{
    Accuracy, LogLoss, MeanAbsoluteError, MeanSquaredError, Metric, Predictions, RSquared, RootMeanSquaredError, Truth,
};
#[cfg(feature = "models")]
pub use crate::model::{Boosting, ElasticNet, Forest, Knn, Lasso, Linear, Logistic, Polynomial, Ridge, Tree};
pub use crate::model::{Constant, Description, Family, Impute, Model, OneHot, Pipeline, Predictor, Scale};
pub use crate::select::{Halving, ModelSelector, Racing, Search, Selection, Space, cross_validate};
pub use crate::split::{
    CrossValidator, Holdout, KFold, LeaveOneGroupOut, LeaveOneOut, Predefined, Splitter, TimeWindows,
};
pub use crate::test_set::{Report, TestSet};
