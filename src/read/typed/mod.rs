//! Sources whose values have types, and whose fields may be nested.

#[cfg(feature = "arrow")]
mod arrow;
mod fields;
mod record;
#[cfg(feature = "serde")]
mod records;
#[cfg(feature = "serde")]
mod serializer;

#[cfg(feature = "arrow")]
pub use arrow::Arrow;
pub use record::{FieldValue, Record};
#[cfg(feature = "serde")]
pub use records::Records;
