//! Blends, and the automatic portfolio.

mod blend;
mod metrics;
mod portfolio;
