//! The selector, the test set and their printouts.

#[path = "../common/mod.rs"]
mod common;

mod main_path;
