//! The manual: one short page per topic.

#[doc = include_str!("../docs/metrics.md")]
pub mod metrics {}
