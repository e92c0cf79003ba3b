//! Datasets, what is declared about their rows and columns, and the views that models see.

mod cancel;
mod csv;
mod dataset;
mod input;
mod inputs;
mod labels;
mod row_set;
mod rows;
mod schema;
mod structure;
mod table;
mod task;

pub use cancel::CancelToken;
pub use csv::{ColumnSummary, ColumnUse, Csv, CsvSummary, DecimalMark, LeftOut, TimeUnit};
pub use dataset::Dataset;
pub use input::{AllowMissing, Float, IntoFeatures, IntoValues};
pub use inputs::Inputs;
pub use labels::Label;
pub use row_set::RowSet;
pub use rows::Rows;
pub use schema::{Column, ColumnKind, Schema};
pub use structure::{Structure, Unseen};
pub use task::{Classification, Regression, Targets, Task};

pub(crate) use input::{check_targets, check_weights, first_non_finite};
pub(crate) use labels::{Labels, encode_labels, label_name, number_keys};
pub(crate) use row_set::{Partition, count_codes, positions_where};
pub(crate) use schema::distinct_names;
pub(crate) use structure::TargetColumn;
pub(crate) use table::Table;
