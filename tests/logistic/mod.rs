//! Logistic regression.

mod answers;
mod cases;
mod definition;
mod one_hot;
mod sharing;
