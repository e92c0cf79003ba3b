//! Preprocessing that is fitted on each fold's training rows.

mod census;
mod chain;
mod clip;
mod default_steps;
mod encoder;
mod impute;
mod medians;
mod one_hot;
mod polynomial_terms;
mod scale;
mod stage;
mod step;
#[cfg(feature = "serde")]
mod stored;
#[cfg(feature = "serde")]
mod stored_step;
mod summary;
mod top_features;

pub use clip::{Clip, FittedClip};
pub use impute::{FittedImpute, Impute};
pub use one_hot::{FittedOneHot, OneHot};
pub use polynomial_terms::{FittedPolynomialTerms, PolynomialTerms};
pub use scale::{FittedScale, Scale};
pub use step::{Step, Transform};
#[cfg(feature = "serde")]
pub(crate) use stored::StoredStage;
pub use top_features::{FittedTopFeatures, TopFeatures};

pub(crate) use census::Census;
pub(crate) use chain::Chain;
pub(crate) use default_steps::needs_default_steps;
pub(crate) use encoder::{Encoder, Fill};
pub(crate) use stage::Stage;

/// The most feature values that a built-in step or wrapper makes at once: 8 GB of them.
pub(crate) const MOST_CELLS: usize = 1_000_000_000;
