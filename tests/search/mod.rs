//! Search spaces, racing, halving, budgets and observers.

mod budgets;
mod halving;
mod observer;
pub mod probe;
mod racing;
mod spaces;
