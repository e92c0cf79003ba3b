use std::borrow::Cow;

use super::fields::{Fields, Typed};
use crate::error::{CsvError, Result};
use crate::read::sheet::Places;
use crate::read::source::Source;

/// One row of (name, value) pairs, such as a form gives. Its text is read as a file's is, so `""` and `"NA"` are gaps.
pub type Record = Source<Typed<OfPairs>>;

#[derive(Clone)]
pub struct OfPairs;

impl Record {
    /// Takes the pairs of an array or a map.
    ///
    /// # Errors
    /// If a name is given twice, or there are too many.
    pub fn new(pairs: impl IntoIterator<Item = (impl AsRef<str>, impl FieldValue)>) -> Result<Self> {
        let mut fields = Fields::new(1)?;
        for (rank, (name, value)) in pairs.into_iter().enumerate() {
            fields.within(name.as_ref(), rank, |fields| value.put(fields))?;
        }
        Ok(fields.into_source(Places::OneRecord))
    }
}

/// A value in a [`Record`]: text, a number, a `bool`, an `Option` of one, or a `serde_json::Value` (feature `serde`).
///
/// A number is never text, so no decimal mark applies to it. For a type of your own, call `to_string`.
pub trait FieldValue {
    #[doc(hidden)]
    fn put(&self, fields: &mut Fields) -> Result<(), CsvError>;
}

macro_rules! field_values {
    ($put:ident: $($type:ty),*) => {$(
        impl FieldValue for $type {
            fn put(&self, fields: &mut Fields) -> Result<(), CsvError> {
                fields.$put(self)
            }
        }
    )*};
}

field_values!(text: str, String, Box<str>, Cow<'_, str>, char, bool);
field_values!(number: f32, f64, i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize);

impl<V: FieldValue + ?Sized> FieldValue for &V {
    fn put(&self, fields: &mut Fields) -> Result<(), CsvError> {
        (**self).put(fields)
    }
}

impl<V: FieldValue> FieldValue for Option<V> {
    fn put(&self, fields: &mut Fields) -> Result<(), CsvError> {
        match self {
            Some(value) => value.put(fields),
            None => fields.null(),
        }
    }
}

#[cfg(feature = "serde")]
impl FieldValue for serde_json::Value {
    fn put(&self, fields: &mut Fields) -> Result<(), CsvError> {
        super::serializer::put(self, fields)
    }
}
