//! Intervals, paired tests, the corrected score, choice rules and the test verdict.

#[path = "../common/mod.rs"]
mod common;
#[path = "../../examples/simulation/studies/mod.rs"]
mod studies;

mod simulation;
