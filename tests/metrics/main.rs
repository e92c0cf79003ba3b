//! Metrics, alone on arrays and inside a selector.

#[path = "../common/mod.rs"]
mod common;

mod bad_input;
mod cases;
mod catalogue;
mod folds;
mod properties;
mod ranking;
mod scikit_learn;
mod tables;
