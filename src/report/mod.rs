//! How results are shown.

mod audit;
mod blend;
mod checkup;
mod confusion;
#[cfg(feature = "models")]
mod contributions;
#[cfg(feature = "csv")]
mod csv_summary;
mod curves;
#[cfg(feature = "serde")]
mod export;
mod findings;
mod finishing;
mod folds;
mod importances;
mod ledger;
mod number;
#[cfg(feature = "plot")]
mod page;
#[cfg(feature = "plot")]
pub mod plot;
#[cfg(feature = "indicatif")]
pub(crate) mod progress_bar;
mod segments;
mod selection;
mod table;
mod test_report;
#[cfg(feature = "models")]
mod tree;
