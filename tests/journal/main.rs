//! Resuming from a journal, and sharing one among processes.

#![cfg(feature = "serde")]

#[path = "../common/mod.rs"]
mod common;
#[path = "../search/probe.rs"]
mod probe;

mod array;
#[cfg(unix)]
mod crashes;
mod format;
mod resume;
