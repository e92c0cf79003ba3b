//! The manual: one short page per topic.
