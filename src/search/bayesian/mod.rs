//! A search that learns from its results.
//!
//! The [`Sampler`] chooses points, [`Proposals`] numbers them as members of a family, and [`InBatches`] has the
//! scheduler score them batch by batch.

mod point;
mod proposals;
mod sampler;
mod strategy;
mod surrogate;

pub(super) use proposals::{MOST_TRIALS, Proposals};
pub(crate) use strategy::InBatches;

use sampler::Sampler;
