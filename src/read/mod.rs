//! Reading rows from files, records and Arrow, all through one column reader.
//!
//! Each source only splits its rows into a `sheet` of named cells. `learn` looks at the training sheet, and writes
//! down what it finds in the schema. From then on every row passes through `features` and `table`, which follow the
//! schema and guess nothing. What one cell means is decided in `speller` alone.

mod amount;
mod calendar;
mod checked_rows;
mod dates;
mod evidence;
mod features;
mod file;
mod judge;
mod learn;
mod levels;
mod names;
mod new_rows;
mod origin;
mod roles;
mod settings;
mod sheet;
mod source;
mod speller;
mod summary;
mod survey;
mod table;
mod time;
mod time_of;
mod typed;

pub use file::Csv;
pub use source::{Format, Source};
pub use summary::{ColumnSummary, ColumnUse, CsvSummary, LeftOut, Merged};
#[cfg(feature = "arrow")]
pub use typed::Arrow;
#[cfg(feature = "serde")]
pub use typed::Records;
pub use typed::{FieldValue, Record};
