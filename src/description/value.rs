use std::fmt;

/// The value of a hyperparameter.
#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    /// A whole number.
    Integer(i64),
    /// A real number.
    Real(f64),
    /// On or off.
    Flag(bool),
    /// One of several named choices, or the digits of a whole number that is too large for an `i64`.
    Text(String),
}

impl Value {
    /// The value as a number, if it is one.
    pub fn as_f64(&self) -> Option<f64> {
        match *self {
            Self::Integer(value) => Some(value as f64),
            Self::Real(value) => Some(value),
            Self::Flag(_) | Self::Text(_) => None,
        }
    }
}

macro_rules! value_from {
    ($($source:ty),* => $convert:expr) => {$(
        impl From<$source> for Value {
            fn from(value: $source) -> Self {
                $convert(value)
            }
        }
    )*};
}

value_from!(i32, u8, u16, u32 => |value| Value::Integer(i64::from(value)));
value_from!(i64 => Value::Integer);
value_from!(u64, usize => |value| i64::try_from(value).map_or_else(|_| Value::Text(format!("{value}")), Value::Integer));
value_from!(f32 => |value| Value::Real(f64::from(value)));
value_from!(f64 => Value::Real);
value_from!(bool => Value::Flag);
value_from!(&str => |value| Value::Text(String::from(value)));
value_from!(String => Value::Text);

/// Reals show four significant digits, and text has its control characters spelled out.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(value) => value.fmt(f),
            Self::Real(value) => match format!("{value:.3e}").parse().unwrap_or(*value) {
                rounded if rounded == 0.0 || (1e-4..1e7).contains(&f64::abs(rounded)) => rounded.fmt(f),
                rounded => write!(f, "{rounded:e}"),
            },
            Self::Flag(value) => value.fmt(f),
            Self::Text(value) => crate::text::inert(value).fmt(f),
        }
    }
}
