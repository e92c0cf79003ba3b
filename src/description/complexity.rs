use std::borrow::Cow;
use std::cmp::Ordering;

/// How flexible a model is, on each of the scales that limit it. It is empty if that was not stated.
///
/// A depth does not compare with a penalty, nor a penalty with a ratio, so each number is only ever set against one on
/// its own scale. On a scale that is not listed, the model has no limit.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Complexity(pub Vec<(Cow<'static, str>, f64)>);

impl Complexity {
    /// The scale that curves show.
    pub fn main_scale(&self) -> Option<&str> {
        self.0.first().map(|(scale, _)| &**scale)
    }

    pub fn on(&self, scale: &str) -> f64 {
        self.0.iter().find(|(own, _)| own == scale).map_or(f64::INFINITY, |(_, complexity)| complexity + 0.0)
    }

    /// Each scale on which the two differ, and which way.
    fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (&'a str, Ordering)> + Clone {
        let compare = |(scale, _): &'a (Cow<'_, str>, f64)| (&**scale, self.on(scale).total_cmp(&other.on(scale)));
        self.0.iter().chain(&other.0).map(compare).filter(|(_, order)| order.is_ne())
    }

    /// Whether both are stated, and this is lower on some scale and higher on none.
    pub fn is_below(&self, other: &Self) -> bool {
        let mut differences = self.differences(other);
        !other.0.is_empty() && differences.clone().next().is_some() && differences.all(|(_, order)| order.is_lt())
    }

    /// A total order in which whatever [`is_below`](Self::is_below) another comes before it.
    pub fn order(&self, other: &Self) -> Ordering {
        self.differences(other).min().map_or(Ordering::Equal, |(_, order)| order)
    }
}
