//! The [`Model`] and [`Family`] traits, and the built-in models and steps.

// This module defines the contract alone. The rest is re-exported, so that users find all models in one place.

mod any_fitted;
pub(crate) mod built_in;
mod contract;
mod erased;
mod family;
mod fits;
mod fitted_model;
mod fold;
mod forecast;
#[cfg(feature = "csv")]
mod named_rows;
mod predictor;
mod proposer;
mod reference;
mod shortcut;

pub use any_fitted::AnyFitted;
pub use contract::{Family, Model};
pub use fitted_model::{FittedModel, Local, Shared};
#[cfg(feature = "csv")]
pub use named_rows::RowPrediction;
pub use predictor::Predictor;

pub use crate::description::{Description, Value};
pub use crate::models::*;
pub use crate::preprocess::*;
#[cfg(feature = "serde")]
pub use crate::saving::{Loader, PredictedBy};
#[cfg(feature = "serde")]
pub use crate::store::State;

pub(crate) use built_in::{BuiltIn, Poolable};
pub(crate) use erased::{AnyFamily, Erased};
pub(crate) use family::{MOST_CANDIDATES, Single, fit_guarded, fit_one, one_each, predict_guarded, read_raw};
pub(crate) use fits::{Fits, Side, fits_of, for_usable};
pub(crate) use fold::FoldContext;
pub(crate) use predictor::{AnyPredictor, Part, predict_checked};
pub(crate) use proposer::Proposer;
pub(crate) use reference::{Bins, ColumnReference, ExpectedScore, LazyReference, Reference};
pub(crate) use shortcut::{LeftOut, Setup, Shortcut, Wants};
