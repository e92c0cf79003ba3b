//! Reading CSV files: bytes to text, text to cells, cells to typed columns, columns to a dataset.

mod builder;
mod cells;
mod dates;
mod decimal;
mod dialect;
mod feature;
mod grid;
mod held;
mod levels;
mod mark;
mod names;
mod new_rows;
mod numbers;
mod read;
mod records;
mod roles;
mod scan;
mod sheet;
mod summary;
mod text;
mod time;

pub use builder::Csv;
pub use numbers::DecimalMark;
pub use summary::{ColumnSummary, ColumnUse, CsvSummary, LeftOut};
pub use time::TimeUnit;
