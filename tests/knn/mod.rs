//! k nearest neighbours.

mod cases;
mod definition;
mod equals_definition;
mod scikit_learn;
