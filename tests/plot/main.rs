//! SVG plots and the HTML page.

#[path = "../common/mod.rs"]
mod common;
mod drawing;
mod in_a_browser;
mod large;
mod pages;
mod plots;
mod scenes;
