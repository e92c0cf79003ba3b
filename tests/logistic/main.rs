//! Logistic regression.

#[path = "../common/mod.rs"]
mod common;
#[path = "../common/refits.rs"]
mod refits;

mod answers;
mod cases;
mod definition;
mod sharing;
