//! Datasets, what is declared about their rows and columns, and the views that models see.

mod arrays;
mod cancel;
mod checks;
mod dataset;
mod derived_rows;
mod group_ids;
mod history;
mod inputs;
mod labels;
mod lags;
mod level_columns;
mod listed;
mod origin;
mod partition;
mod per_task;
mod reading;
mod row_set;
mod rows;
mod same_value;
mod schema;
mod sources;
mod structure;
mod table;
mod task;
mod units;

#[cfg(feature = "arrow")]
pub use crate::read::Arrow;
#[cfg(feature = "serde")]
pub use crate::read::Records;
#[cfg(feature = "csv")]
pub use crate::read::{ColumnSummary, ColumnUse, Csv, CsvSummary, FieldValue, Format, LeftOut, Merged, Record, Source};
pub use arrays::{AllowMissing, Float, IntoFeatures, IntoValues};
pub use cancel::CancelToken;
pub use dataset::Dataset;
pub use inputs::Inputs;
pub use labels::Label;
pub use lags::Lags;
pub use reading::{DecimalMark, TimeUnit};
pub use row_set::RowSet;
pub use rows::Rows;
pub use schema::{Column, ColumnKind, Schema};
pub use structure::{Structure, Unseen};
pub use task::{Classification, Regression, Targets, Task};

#[cfg(feature = "models")]
pub(crate) use cancel::Cancel;
#[cfg(all(test, feature = "models"))]
pub(crate) use cancel::countdown;
pub(crate) use checks::{check_targets, check_weights, first_non_finite};
pub(crate) use history::Lagged;
#[cfg(feature = "serde")]
pub(crate) use labels::labels_of;
pub(crate) use labels::{Labels, encode_labels, label_name, number_keys};
pub(crate) use level_columns::LevelColumn;
pub(crate) use listed::{is_endless, listed, most_rows, read_at_most};
pub(crate) use origin::Origin;
pub(crate) use partition::{Partition, count_codes};
pub(crate) use per_task::compiled_here;
pub(crate) use reading::Reading;
#[cfg(feature = "csv")]
pub(crate) use reading::{CalendarPart, DateOrder, Feature, GroupColumn, Quantity, Spelling, TimeColumn};
pub(crate) use row_set::positions_where;
#[cfg(feature = "csv")]
pub(crate) use same_value::narrow;
pub(crate) use same_value::{codes_by_key, value_key};
pub(crate) use schema::distinct_names;
pub(crate) use table::Table;
pub(crate) use task::{PerTask, TargetColumn};
pub(crate) use units::Units;
