//! Least squares, on raw columns or polynomial terms, with or without a penalty.
//!
//! Every model here is a [`Recipe`](recipe::Recipe). Its rows become a table of (1, terms, target). The fast route
//! needs only that table's cross-products, which add up over folds. Where they would lose too many digits, the table
//! is factorised by QR instead.

mod active_set;
mod basis;
mod built_in;
mod centred;
mod cholesky;
mod decompose;
mod dependence;
mod descent;
mod design;
mod directions;
mod explain;
mod fitted;
mod lasso;
mod lasso_wide;
mod least_squares;
mod left_out;
mod leverage;
mod penalised;
mod recipe;
mod refine;
mod series;
mod shared;
mod solution;
mod solve;
#[cfg(feature = "serde")]
mod stored;
mod totals;

pub use descent::GradientDescent;
pub use fitted::FittedLinear;
pub use least_squares::{Linear, Polynomial, PolynomialFamily};
pub use penalised::{ElasticNet, Lasso, PenaltyFamily, Ridge};
#[cfg(feature = "serde")]
pub(crate) use stored::StoredLinear;
