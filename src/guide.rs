//! The manual: one short page per topic.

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
