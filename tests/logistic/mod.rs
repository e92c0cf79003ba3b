//! Logistic regression.

mod answers;
mod cases;
mod definition;
mod sharing;
