//! The built-in models, the wrappers, and the routes for other people's models. They are public under `model`.

#[cfg(feature = "models")]
pub(crate) mod boosting;
#[cfg(feature = "models")]
mod branch;
#[cfg(all(test, feature = "models"))]
mod cancellation;
pub(crate) mod constant;
#[cfg(feature = "models")]
mod contributions;
mod derive;
#[cfg(feature = "models")]
mod ensemble;
pub(crate) mod finish;
#[cfg(feature = "models")]
pub(crate) mod forest;
#[cfg(feature = "models")]
pub(crate) mod knn;
#[cfg(feature = "models")]
pub(crate) mod linear;
#[cfg(feature = "models")]
pub(crate) mod logistic;
mod own;
#[cfg(feature = "models")]
pub(crate) mod tree;
pub(crate) mod wrappers;

#[cfg(feature = "models")]
pub use boosting::{Boosting, BoostingFamily, FittedBoosting, Objective};
pub use constant::{Constant, FittedConstant};
#[cfg(feature = "models")]
pub use contributions::{ContributionScale, Contributions};
#[cfg(feature = "models")]
pub use forest::{FittedForest, Forest, ForestFamily};
#[cfg(feature = "models")]
pub use knn::{FittedKnn, Knn, KnnFamily};
#[cfg(feature = "models")]
pub use linear::{
    ElasticNet, FittedLinear, GradientDescent, Lasso, Linear, PenaltyFamily, Polynomial, PolynomialFamily, Ridge,
};
#[cfg(feature = "models")]
pub use logistic::{FittedLogistic, Logistic, LogisticFamily};
#[cfg(any(feature = "linfa", feature = "smartcore"))]
pub use own::{Adapter, FittedAdapter};
pub use own::{Exposed, FittedFnModel, FittedIdModel, FnModel, IdModel};
#[cfg(feature = "models")]
pub use tree::{FittedTree, Tree, TreeFamily, TreeNode, TreeSplit};
pub use wrappers::{
    ClassWeighted, FittedLogTarget, FittedPipeline, FittedThreshold, LogTarget, Pipeline, Resampled, Threshold,
    Thresholds, Unweighted,
};

pub(crate) use own::ThreadBound;
#[cfg(feature = "serde")]
pub(crate) use own::restored_closure;

/// Whether the model is this crate's `Boosting` or `Forest`, or has one among its parts. Both fit their training rows closely at any
/// setting, and give every class some probability.
pub(crate) fn is_ensemble(description: &crate::description::Description) -> bool {
    description.with_all_parts().iter().any(|part| part.is_built_in() && matches!(part.model(), "Boosting" | "Forest"))
}
