use std::fmt::Debug;
use std::sync::Arc;

use super::RowSet;

/// What is predicted: [`Regression`] or [`Classification`].
pub trait Task: sealed::Sealed + Copy + Debug + Send + Sync + 'static {
    /// One row's target as models and metrics see it: an `f64` value, or a `u32` class code.
    type Target: Copy + PartialOrd + Into<f64> + Debug + Send + Sync + 'static;

    /// As files and messages call it.
    #[doc(hidden)]
    const NAME: &'static str;

    /// Tells the tasks apart, in code that serves both.
    fn targets(values: &[Self::Target]) -> Targets<'_>;

    #[doc(hidden)]
    fn typed(column: &TargetColumn) -> &[Self::Target];

    /// The inverse of `Target::into`.
    #[doc(hidden)]
    fn from_f64(value: f64) -> Self::Target;

    /// This task's one of two values.
    #[doc(hidden)]
    fn pick<V: PerTask>(regression: fn() -> V::Of<Regression>, classes: fn() -> V::Of<Classification>) -> V::Of<Self>;
}

/// A type that depends on the task. It cannot be named outside the crate.
pub trait PerTask {
    type Of<T: Task>;
}

/// The task of predicting a number.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Regression;

/// The task of predicting a class. A class's code is its position among the sorted labels.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Classification;

/// The targets of either task.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Targets<'a> {
    /// Numbers, for regression.
    Values(&'a [f64]),
    /// Class codes, for classification.
    Classes(&'a [u32]),
}

/// The targets that a structure knows of.
#[derive(Debug, Clone)]
pub enum TargetColumn {
    Unknown,
    Values(Arc<Vec<f64>>),
    Classes(Arc<Vec<u32>>),
}

impl TargetColumn {
    pub(crate) fn gather(&self, rows: &RowSet) -> Self {
        match self {
            Self::Unknown => Self::Unknown,
            Self::Values(values) => Self::Values(rows.gather_shared(values)),
            Self::Classes(codes) => Self::Classes(rows.gather_shared(codes)),
        }
    }
}

impl Task for Regression {
    type Target = f64;
    const NAME: &'static str = "regression";

    fn targets(values: &[f64]) -> Targets<'_> {
        Targets::Values(values)
    }

    fn typed(column: &TargetColumn) -> &[f64] {
        match column {
            TargetColumn::Values(values) => values,
            _ => unreachable!("regression data is built from values"),
        }
    }

    #[inline]
    fn from_f64(value: f64) -> f64 {
        value
    }

    fn pick<V: PerTask>(own: fn() -> V::Of<Self>, _: fn() -> V::Of<Classification>) -> V::Of<Self> {
        own()
    }
}

impl Task for Classification {
    type Target = u32;
    const NAME: &'static str = "classification";

    fn targets(values: &[u32]) -> Targets<'_> {
        Targets::Classes(values)
    }

    fn typed(column: &TargetColumn) -> &[u32] {
        match column {
            TargetColumn::Classes(codes) => codes,
            _ => unreachable!("classification data is built from class codes"),
        }
    }

    #[inline]
    fn from_f64(value: f64) -> u32 {
        value as u32
    }

    fn pick<V: PerTask>(_: fn() -> V::Of<Regression>, own: fn() -> V::Of<Self>) -> V::Of<Self> {
        own()
    }
}

mod sealed {
    pub trait Sealed {}
    impl Sealed for super::Regression {}
    impl Sealed for super::Classification {}
}
