//! Choose a model, and know honestly how good it is.
//!
//! You give `heldout` data and candidate models. It ranks them by cross-validation, says which ones underfit or overfit,
//! and opens the test set exactly once. If you are new here, start with the [tutorial](guide::tutorial). The [`guide`]
//! goes on by task, and this reference has the exact rules.
//!
//! # Finding your way
//!
//! Most programs need only `use heldout::prelude::*;`, and meet these types in this order:
//!
//! | Type | Is | Leads on through |
//! |---|---|---|
//! | [`Dataset`](data::Dataset) | Your rows, with any weights, groups and times | Being given to a selector |
//! | [`ModelSelector`](select::ModelSelector) | A [metric], some [candidates](model) and a way to [split] the rows | [`run`](select::ModelSelector::run) |
//! | [`Selection`](select::Selection) | The ranking and its winner, which you can [diagnose] as often as you like | Being given to the test set |
//! | [`TestSet`](test_set::TestSet) | The sealed test rows | [`evaluate`](test_set::TestSet::evaluate) |
//! | [`Report`](test_set::Report) | The winner's test scores, with intervals | [`refit_on_all_rows`](test_set::Report::refit_on_all_rows) |
//! | [`FittedModel`](model::FittedModel) | The model to predict with, save and [check] | |
//!
//! # Promises
//!
//! - **The test set opens once.** It cannot be cloned or read, and it refuses a selection that has seen its rows.
//! - **Nothing learns from rows that it is judged on.** Scaling, imputation, encoding and automatic grids are fitted on
//!   each fold's training rows.
//! - **A shortcut equals refitting**, to rounding or solver tolerance.
//! - **No made-up numbers.** An undefined score is an [`Error`] with its reason. A candidate that fails is listed with
//!   its cause, and not ranked.
//! - **Same seed, same answer**, on any number of threads. The default seed is fixed.
//! - **Units do not matter.** Penalised models and k-NN standardise by default, and coefficients are in your units.
//!
//! # Features
//!
//! `csv` and `models` are on by default. Without them you keep splits, metrics, your own models and the test set. No
//! feature changes a result.
//!
//! | Feature | Adds |
//! |---|---|
//! | `csv` | Reading CSV files, and predicting named rows |
//! | `models` | The built-in linear, logistic, k-NN, tree, forest and boosting models |
//! | `arrow` | Rows from Arrow record batches |
//! | `plot` | SVG plots, and a self-contained HTML report |
//! | `serde` | Rows from your own structs, saved models, JSON and CSV results, journals, job arrays, the test-set ledger |
//! | `indicatif` | A progress bar |
//! | `linfa`, `smartcore` | Those libraries' models as candidates |

#![cfg_attr(docsrs, feature(doc_cfg))]
#![cfg_attr(not(feature = "models"), allow(dead_code, unused_imports, reason = "hooks that only built-in models use"))]
#![forbid(unsafe_code)]

pub mod check;
pub mod conformance;
pub mod data;
mod description;
pub mod diagnose;
#[cfg(any(feature = "plot", feature = "serde"))]
mod disk;
pub mod error;
mod evaluate;
pub mod guide;
pub mod metric;
pub mod model;
mod models;
mod numeric;
pub mod prelude;
mod preprocess;
#[cfg(feature = "csv")]
mod read;
mod report;
#[cfg(feature = "serde")]
mod saving;
mod search;
pub mod select;
pub mod split;
pub mod stats;
mod store;
pub mod test_set;
mod text;

#[cfg(feature = "arrow")]
pub use arrow_array;
pub use error::{Error, Result};
pub use ndarray;
#[cfg(feature = "plot")]
pub use report::plot;
#[cfg(feature = "indicatif")]
pub use report::progress_bar::ProgressBar;
