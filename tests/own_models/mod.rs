//! Closure, row-id and local models, and the adapters for other libraries.

#[cfg(any(feature = "linfa", feature = "smartcore"))]
mod by_hand;
mod closures;
#[cfg(feature = "linfa")]
mod linfa_models;
#[cfg(feature = "smartcore")]
mod smartcore_models;
mod threads;
mod winner;
pub mod wrappers;
