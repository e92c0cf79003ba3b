//! How results are shown.

mod csv_summary;
mod number;
mod selection;
mod table;
mod test_report;
