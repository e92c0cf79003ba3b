//! Walking any `Serialize` value into [`Fields`].

use std::fmt::Display;

use serde::ser::{self, Serialize};
use serde_json::Value;

use super::fields::Fields;
use crate::error::CsvError;
use crate::read::sheet::check_shape;

/// Puts `value` in the current field.
pub(super) fn put<V: Serialize + ?Sized>(value: &V, fields: &mut Fields) -> Result<(), CsvError> {
    value.serialize(&mut *fields).map_err(|failure| match failure {
        Failure::Ours(error) => error,
        Failure::Theirs(reason) => fields.unreadable(reason),
    })
}

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Ours(#[from] CsvError),
    #[error("{0}")]
    Theirs(String),
}

impl ser::Error for Failure {
    fn custom<M: Display>(message: M) -> Self {
        Self::Theirs(message.to_string())
    }
}

type Done = Result<(), Failure>;

/// The fields of a struct, map, list or variant.
pub struct Nest<'a> {
    fields: &'a mut Fields,
    count: usize,
    /// Whether its fields sort by name. A `HashMap` has another order in every run.
    is_sorted: bool,
    is_variant: bool,
    key: String,
}

impl<'a> Nest<'a> {
    fn of(fields: &'a mut Fields) -> Self {
        Self { fields, count: 0, is_sorted: false, is_variant: false, key: String::new() }
    }

    /// The variant's name is a category, and what it holds is nested under that name.
    fn of_variant(fields: &'a mut Fields, index: u32, variant: &str) -> Result<Self, Failure> {
        fields.text(variant)?;
        fields.enter(variant, index as usize)?;
        Ok(Self { is_variant: true, ..Self::of(fields) })
    }

    fn field<V: Serialize + ?Sized>(&mut self, name: impl Display, value: &V) -> Done {
        self.count += 1;
        check_shape(0, self.count)?;
        self.fields.within(name, if self.is_sorted { 0 } else { self.count }, |fields| value.serialize(fields))
    }

    fn finish(self) -> Done {
        if self.is_variant {
            self.fields.leave();
        }
        Ok(())
    }
}

macro_rules! leaves {
    ($put:ident: $($method:ident($type:ty)),*) => {$(
        fn $method(self, value: $type) -> Done {
            Ok(self.$put(value)?)
        }
    )*};
}

impl<'a> ser::Serializer for &'a mut Fields {
    type Ok = ();
    type Error = Failure;
    type SerializeSeq = Nest<'a>;
    type SerializeTuple = Nest<'a>;
    type SerializeTupleStruct = Nest<'a>;
    type SerializeTupleVariant = Nest<'a>;
    type SerializeMap = Nest<'a>;
    type SerializeStruct = Nest<'a>;
    type SerializeStructVariant = Nest<'a>;

    leaves!(number: serialize_i8(i8), serialize_i16(i16), serialize_i32(i32), serialize_i64(i64), serialize_i128(i128));
    leaves!(number: serialize_u8(u8), serialize_u16(u16), serialize_u32(u32), serialize_u64(u64), serialize_u128(u128));
    leaves!(number: serialize_f32(f32), serialize_f64(f64));
    leaves!(text: serialize_bool(bool), serialize_char(char), serialize_str(&str));
    leaves!(bytes: serialize_bytes(&[u8]));

    fn serialize_none(self) -> Done {
        Ok(self.null()?)
    }

    fn serialize_some<V: Serialize + ?Sized>(self, value: &V) -> Done {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Done {
        self.serialize_none()
    }

    fn serialize_unit_struct(self, _: &'static str) -> Done {
        self.serialize_none()
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Done {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<V: Serialize + ?Sized>(self, _: &'static str, value: &V) -> Done {
        value.serialize(self)
    }

    fn serialize_newtype_variant<V: Serialize + ?Sized>(
        self,
        _: &'static str,
        index: u32,
        variant: &'static str,
        value: &V,
    ) -> Done {
        self.text(variant)?;
        self.within(variant, index as usize, |fields| value.serialize(fields))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Nest<'a>, Failure> {
        self.mark_open();
        Ok(Nest::of(self))
    }

    fn serialize_tuple(self, _: usize) -> Result<Nest<'a>, Failure> {
        Ok(Nest::of(self))
    }

    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Nest<'a>, Failure> {
        Ok(Nest::of(self))
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        index: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Nest<'a>, Failure> {
        Nest::of_variant(self, index, variant)
    }

    /// A struct with flattened fields comes as a map of unknown length.
    fn serialize_map(self, length: Option<usize>) -> Result<Nest<'a>, Failure> {
        self.mark_open();
        Ok(Nest { is_sorted: length.is_some(), ..Nest::of(self) })
    }

    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Nest<'a>, Failure> {
        Ok(Nest::of(self))
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        index: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Nest<'a>, Failure> {
        Nest::of_variant(self, index, variant)
    }
}

macro_rules! nests {
    (numbered: $($nest:ident::$method:ident),*) => {$(
        nests!(@ $nest, fn $method<V: Serialize + ?Sized>(&mut self, value: &V) -> Done {
            self.field(self.count, value)
        });
    )*};
    (named: $($nest:ident),*) => {$(
        nests!(@ $nest, fn serialize_field<V: Serialize + ?Sized>(&mut self, name: &'static str, value: &V) -> Done {
            self.field(name, value)
        }
        fn skip_field(&mut self, name: &'static str) -> Done {
            self.field(name, &())
        });
    )*};
    (@ $nest:ident, $($methods:tt)*) => {
        impl ser::$nest for Nest<'_> {
            type Ok = ();
            type Error = Failure;

            $($methods)*

            fn end(self) -> Done {
                self.finish()
            }
        }
    };
}

nests!(numbered: SerializeSeq::serialize_element, SerializeTuple::serialize_element);
nests!(numbered: SerializeTupleStruct::serialize_field, SerializeTupleVariant::serialize_field);
nests!(named: SerializeStruct, SerializeStructVariant);

impl ser::SerializeMap for Nest<'_> {
    type Ok = ();
    type Error = Failure;

    fn serialize_key<K: Serialize + ?Sized>(&mut self, key: &K) -> Done {
        self.key = match serde_json::to_value(key).map_err(<Failure as ser::Error>::custom)? {
            Value::String(name) => name,
            other => other.to_string(),
        };
        Ok(())
    }

    fn serialize_value<V: Serialize + ?Sized>(&mut self, value: &V) -> Done {
        let name = std::mem::take(&mut self.key);
        self.field(name, value)
    }

    fn end(self) -> Done {
        self.finish()
    }
}
