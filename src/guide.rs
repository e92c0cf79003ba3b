//! The manual: one short page per topic.

#[doc = include_str!("../docs/auto.md")]
pub mod auto {}

#[doc = include_str!("../docs/from-scikit-learn.md")]
pub mod from_scikit_learn {}

#[cfg(all(feature = "csv", any(not(doctest), all(feature = "arrow", feature = "serde"))))]
#[doc = include_str!("../docs/csv.md")]
pub mod csv {}

#[doc = include_str!("../docs/groups-and-time.md")]
pub mod groups_and_time {}

#[doc = include_str!("../docs/metrics.md")]
pub mod metrics {}

#[doc = include_str!("../docs/linear.md")]
pub mod linear {}

#[doc = include_str!("../docs/logistic.md")]
pub mod logistic {}

#[doc = include_str!("../docs/trees.md")]
pub mod trees {}

#[doc = include_str!("../docs/ensembles.md")]
pub mod ensembles {}

#[doc = include_str!("../docs/preprocessing.md")]
pub mod preprocessing {}

#[doc = include_str!("../docs/own-models.md")]
pub mod own_models {}

#[doc = include_str!("../docs/search.md")]
pub mod search {}

#[cfg(feature = "serde")]
#[doc = include_str!("../docs/long-runs.md")]
pub mod long_runs {}

#[doc = include_str!("../docs/diagnosis.md")]
pub mod diagnosis {}

#[doc = include_str!("../docs/curves.md")]
pub mod curves {}

#[doc = include_str!("../docs/after-the-choice.md")]
pub mod after_the_choice {}

#[doc = include_str!("../docs/uncertainty.md")]
pub mod uncertainty {}

#[doc = include_str!("../docs/leaks.md")]
pub mod leaks {}

#[cfg(feature = "serde")]
#[doc = include_str!("../docs/ledger.md")]
pub mod ledger {}

#[cfg(feature = "plot")]
#[doc = include_str!("../docs/reports.md")]
pub mod reports {}

#[cfg(feature = "serde")]
#[doc = include_str!("../docs/saving.md")]
pub mod saving {}

#[doc = include_str!("../docs/performance.md")]
pub mod performance {}

#[doc = include_str!("../docs/comparison.md")]
pub mod comparison {}

#[doc = include_str!("../docs/architecture.md")]
pub mod architecture {}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
mod readme {}
