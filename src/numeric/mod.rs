//! Arithmetic that knows nothing of models or data: vector loops, moments, seeded draws, linear algebra calls.

pub(crate) mod cell;
pub(crate) mod logarithm;
#[cfg(feature = "models")]
pub(crate) mod matrix;
pub(crate) mod moments;
pub(crate) mod monomials;
pub(crate) mod once;
pub(crate) mod order;
pub(crate) mod parallel;
pub(crate) mod quantiles;
pub(crate) mod random;
pub(crate) mod simd;
pub(crate) mod sum;
pub(crate) mod weights;
