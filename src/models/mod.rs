//! The built-in models, the wrappers, and the routes for other people's models. They are public under `model`.

mod constant;
pub(crate) mod knn;
pub(crate) mod linear;
pub(crate) mod logistic;
mod own;
pub(crate) mod tree;
pub(crate) mod wrappers;

pub use constant::{Constant, FittedConstant};
pub use knn::{FittedKnn, Knn, KnnFamily};
pub use linear::{
    ElasticNet, FittedLinear, GradientDescent, Lasso, Linear, PenaltyFamily, Polynomial, PolynomialFamily, Ridge,
};
pub use logistic::{FittedLogistic, Logistic, LogisticFamily};
#[cfg(any(feature = "linfa", feature = "smartcore"))]
pub use own::{Adapter, FittedAdapter};
pub use own::{FittedFnModel, FittedIdModel, FnModel, IdModel};
pub use tree::{FittedTree, Tree, TreeFamily, TreeNode, TreeSplit};
pub use wrappers::{
    ClassWeighted, FittedPipeline, FittedThreshold, Pipeline, Resampled, Threshold, Thresholds, Unweighted,
};

pub(crate) use own::ThreadBound;
