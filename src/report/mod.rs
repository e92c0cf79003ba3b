//! How results are shown.

mod number;
mod selection;
mod table;
mod test_report;
