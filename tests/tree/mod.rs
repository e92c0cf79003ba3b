//! Decision trees.

mod answers;
mod cases;
mod definition;
mod sharing;
