//! The values that rankings and reports share.

use foldhash::HashSet;
use serde::{Serialize, Serializer};

use crate::data::Task;
use crate::description::{Description, Value};
use crate::error::Result;
use crate::metric::{Direction, Metric};
use crate::store::Number;

/// The version of every export. It changes when a field is removed or changes its meaning, and not when one is added.
pub(super) const VERSION: u64 = 1;

/// A value, or the reason why there is none.
#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Known<V> {
    Defined(V),
    Undefined { undefined: String },
}

pub(super) type Score = Known<Number>;

impl<V> Known<V> {
    pub fn new<R>(result: Result<R>, convert: impl FnOnce(R) -> V) -> Self {
        result.map(convert).map_or_else(|cause| Self::Undefined { undefined: cause.to_string() }, Self::Defined)
    }
}

impl From<Result<f64>> for Score {
    fn from(score: Result<f64>) -> Self {
        Self::new(score, Number)
    }
}

/// A hyperparameter's value, or a cell.
#[derive(Clone, Serialize)]
#[serde(untagged)]
pub(super) enum Scalar {
    Integer(i64),
    Real(Number),
    Flag(bool),
    Text(String),
}

impl<V: Into<Value>> From<V> for Scalar {
    fn from(value: V) -> Self {
        match value.into() {
            Value::Integer(value) => Self::Integer(value),
            Value::Real(value) => Self::Real(Number(value)),
            Value::Flag(value) => Self::Flag(value),
            Value::Text(value) => Self::Text(value),
        }
    }
}

/// An object that keeps its order.
pub(super) struct Named<V>(pub Vec<(String, V)>);

/// A name that repeats gets a number: `k`, `k_2`.
impl<V> FromIterator<(String, V)> for Named<V> {
    fn from_iter<I: IntoIterator<Item = (String, V)>>(entries: I) -> Self {
        let mut seen = HashSet::default();
        let rename = |(name, value): (String, V)| {
            let mut names = [name.clone()].into_iter().chain((2_usize..).map(|copy| format!("{name}_{copy}")));
            (names.find(|name| seen.insert(name.clone())).expect("the names do not run out"), value)
        };
        Self(entries.into_iter().map(rename).collect())
    }
}

impl<V: Serialize> Serialize for Named<V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

#[derive(Serialize)]
pub(super) struct Candidate {
    pub name: String,
    pub model: String,
    pub hyperparameters: Named<Scalar>,
    pub complexity: Option<Number>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    members: Vec<Member>,
}

/// One of a blend's candidates.
#[derive(Serialize)]
struct Member {
    weight: Number,
    #[serde(flatten)]
    candidate: Candidate,
}

impl Candidate {
    pub fn of(description: &Description) -> Self {
        let hyperparameters = description.hyperparameters();
        let member = |(weight, member)| Member { weight: Number(weight), candidate: Self::of(member) };
        Self {
            name: description.name_as_given(),
            model: description.model().to_owned(),
            hyperparameters: hyperparameters.map(|(name, value)| (name.to_owned(), value.clone().into())).collect(),
            complexity: description.complexity().map(Number),
            members: description.members().map(member).collect(),
        }
    }
}

/// Which way `metric` runs.
pub(super) fn better<T: Task>(metric: &dyn Metric<T>) -> &'static str {
    match metric.direction() {
        Direction::Minimise => "lower",
        Direction::Maximise => "higher",
    }
}

#[derive(Serialize)]
pub(super) struct Interval {
    pub low: Number,
    pub high: Number,
}

impl Interval {
    pub fn of(ends: std::ops::RangeInclusive<f64>) -> Self {
        Self { low: Number(*ends.start()), high: Number(*ends.end()) }
    }
}
