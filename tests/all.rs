//! Every integration test, one module per area. One binary compiles the generic code once.

mod auto;
mod cancellation;
mod checking;
mod common;
mod conformance;
mod contributions;
mod csv;
mod curves;
mod engine;
mod ensembles;
mod finishing;
mod forecasting;
mod importance;
#[cfg(feature = "serde")]
mod journal;
mod knn;
mod leaks;
#[cfg(feature = "serde")]
mod ledger;
mod linear;
mod log_target;
mod logistic;
mod manual;
mod metrics;
mod own_models;
#[cfg(feature = "plot")]
mod plot;
mod preprocess;
#[cfg(feature = "serde")]
mod saving;
mod search;
mod segments;
mod select;
mod split;
mod stats;
mod tree;
mod verdicts;
