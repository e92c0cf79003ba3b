//! k nearest neighbours.

#[path = "../common/mod.rs"]
mod common;

mod cases;
mod definition;
mod equals_definition;
mod scikit_learn;
