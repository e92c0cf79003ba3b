//! Search spaces, racing, halving, budgets and observers.

#[path = "../common/mod.rs"]
mod common;

mod budgets;
mod halving;
mod observer;
mod probe;
mod racing;
mod spaces;
