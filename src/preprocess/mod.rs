//! Preprocessing that is fitted on each fold's training rows.

mod census;
mod chain;
mod clip;
mod default_steps;
mod encoder;
mod impute;
mod level_means;
mod level_values;
mod medians;
mod one_hot;
mod ordinal;
mod pairs;
mod polynomial_terms;
mod scale;
mod stage;
mod step;
#[cfg(feature = "serde")]
mod stored;
#[cfg(feature = "serde")]
mod stored_step;
mod summary;
mod target_encoding;
mod top_features;

pub use clip::{Clip, FittedClip};
pub use impute::{FittedImpute, Impute};
pub use level_values::LevelValues;
pub use one_hot::{FittedOneHot, OneHot};
pub use ordinal::Ordinal;
pub use pairs::{FittedPairs, Pairs};
pub use polynomial_terms::{FittedPolynomialTerms, PolynomialTerms};
pub use scale::{FittedScale, Scale};
pub use step::{Step, Transform};
#[cfg(feature = "serde")]
pub(crate) use stored::StoredStage;
pub use target_encoding::TargetEncoding;
pub use top_features::{FittedTopFeatures, TopFeatures};

pub(crate) use census::Census;
pub(crate) use chain::Chain;
pub(crate) use default_steps::needs_default_steps;
pub(crate) use encoder::{Encoder, Fill};
#[cfg(feature = "models")]
pub(crate) use level_means::{classes_to_encode, prior_weight};
#[cfg(feature = "models")]
pub(crate) use one_hot::LEVELS_KEPT;
pub(crate) use stage::Stage;

/// The most feature values that a built-in step or wrapper makes at once: 8 GB of them.
pub(crate) const MOST_CELLS: usize = 1_000_000_000;
