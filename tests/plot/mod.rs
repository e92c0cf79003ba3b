//! SVG plots and the HTML page.

mod drawing;
#[cfg(unix)]
mod files;
mod in_a_browser;
mod large;
mod pages;
mod plots;
mod scenes;
mod summary;
