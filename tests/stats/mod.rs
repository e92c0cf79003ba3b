//! Intervals, paired tests, the corrected score, choice rules and the test verdict.

#[path = "../../examples/simulation/studies/mod.rs"]
mod studies;

mod comparison;
mod corrected_score;
mod doubts;
mod intervals;
mod printout;
mod rules;
mod scenes;
mod simulation;
mod verdict;
