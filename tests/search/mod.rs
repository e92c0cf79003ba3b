//! Search spaces, racing, halving, budgets and observers.

mod bayesian;
mod budgets;
mod halving;
mod observer;
pub mod probe;
mod racing;
mod spaces;
