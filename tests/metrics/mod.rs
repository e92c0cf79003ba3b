//! Metrics, alone on arrays and inside a selector.

mod bad_input;
mod cases;
mod catalogue;
mod folds;
mod names;
mod properties;
mod ranking;
mod scikit_learn;
mod tables;
