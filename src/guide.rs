//! The manual: one short page per topic.

#[doc = include_str!("../docs/csv.md")]
pub mod csv {}

#[doc = include_str!("../docs/own-models.md")]
pub mod own_models {}

#[cfg(feature = "serde")]
#[doc = include_str!("../docs/ledger.md")]
pub mod ledger {}

#[doc = include_str!("../docs/metrics.md")]
pub mod metrics {}

#[doc = include_str!("../docs/trees.md")]
pub mod trees {}

#[doc = include_str!("../docs/logistic.md")]
pub mod logistic {}

#[doc = include_str!("../docs/preprocessing.md")]
pub mod preprocessing {}

#[doc = include_str!("../docs/uncertainty.md")]
pub mod uncertainty {}

#[doc = include_str!("../docs/diagnosis.md")]
pub mod diagnosis {}

#[doc = include_str!("../docs/groups-and-time.md")]
pub mod groups_and_time {}

#[doc = include_str!("../docs/leaks.md")]
pub mod leaks {}

#[doc = include_str!("../docs/curves.md")]
pub mod curves {}

#[doc = include_str!("../docs/search.md")]
pub mod search {}

#[cfg(feature = "serde")]
#[doc = include_str!("../docs/long-runs.md")]
pub mod long_runs {}

#[cfg(feature = "serde")]
#[doc = include_str!("../docs/saving.md")]
pub mod saving {}

#[cfg(feature = "plot")]
#[doc = include_str!("../docs/reports.md")]
pub mod reports {}
