//! How results are shown.

mod confusion;
mod csv_summary;
mod dropped;
mod ledger;
mod number;
#[cfg(feature = "indicatif")]
pub(crate) mod progress_bar;
mod selection;
mod table;
mod test_report;
mod tree;
