//! Any `f64` in JSON, whose own numbers are all finite.

use std::fmt;

use serde::de::{Error, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The shortest number that reads back exactly, or else the text `Infinity`, `-Infinity` or `NaN`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Number(pub f64);

impl Number {
    /// The spelling of a value that is not finite. Rust, Python, R and JavaScript all read it.
    pub fn word(self) -> Option<&'static str> {
        match self.0 {
            f64::INFINITY => Some("Infinity"),
            f64::NEG_INFINITY => Some("-Infinity"),
            value => value.is_nan().then_some("NaN"),
        }
    }
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.word() {
            Some(word) => serializer.serialize_str(word),
            None => serializer.serialize_f64(self.0),
        }
    }
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NumberVisitor).map(Self)
    }
}

struct NumberVisitor;

impl Visitor<'_> for NumberVisitor {
    type Value = f64;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number")
    }

    fn visit_f64<E>(self, value: f64) -> Result<f64, E> {
        Ok(value)
    }

    fn visit_i64<E>(self, value: i64) -> Result<f64, E> {
        Ok(value as f64)
    }

    fn visit_u64<E>(self, value: u64) -> Result<f64, E> {
        Ok(value as f64)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<f64, E> {
        let value = text.parse().ok().filter(|&value| Number(value).word() == Some(text));
        value.ok_or_else(|| E::invalid_value(Unexpected::Str(text), &self))
    }
}

/// A list in which each is written as a [`Number`].
pub(crate) struct Numbers(pub Vec<f64>);

impl From<&[f64]> for Numbers {
    fn from(values: &[f64]) -> Self {
        Self(values.to_vec())
    }
}

impl Serialize for Numbers {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().copied().map(Number))
    }
}

impl<'de> Deserialize<'de> for Numbers {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(Vec::<Number>::deserialize(deserializer)?.into_iter().map(|number| number.0).collect()))
    }
}
