//! Spaces of one hyperparameter.

use std::fmt::Debug;
use std::ops::RangeInclusive;

use foldhash::HashSet;

use super::Space;
use super::shape::{FINE_STEPS, Steps};
use crate::data::listed;
use crate::description::Value;

impl<P: Clone + Send + Sync + 'static> Space<P> {
    /// These numbers, flags or texts, up to a million. A repeated one counts once.
    ///
    /// If they are numbers that rise or fall, a Bayesian search takes neighbours to be alike.
    pub fn list(name: &str, values: impl IntoIterator<Item = P>) -> Self
    where
        P: Into<Value>,
    {
        Self::labelled(name, values, |value| value.clone().into())
    }

    /// These values of any type, such as the variants of an enum. They are shown, and told apart, by `Debug`.
    pub fn variants(name: &str, values: impl IntoIterator<Item = P>) -> Self
    where
        P: Debug,
    {
        Self::labelled(name, values, |value| format!("{value:?}").into())
    }

    /// Every whole number in `range`.
    pub fn integers(name: &str, range: RangeInclusive<P>) -> Self
    where
        P: TryFrom<i64> + TryInto<i64>,
    {
        let (low, high) = range.into_inner();
        let ends = low.try_into().ok().zip(high.try_into().ok());
        let kind = match ends {
            Some((low, high)) if low > high => Err("the range is empty"),
            _ => (ends.and_then(|(low, high): (i64, i64)| high.abs_diff(low).checked_add(1)).map(Steps::Ordered))
                .ok_or("the range is too wide; keep within 64 signed bits"),
        };
        Self::axis(name, kind, move |step| {
            let value = ends.map_or(0, |(low, _)| low.wrapping_add_unsigned(step));
            (P::try_from(value).ok().expect("the value lies between two of its type"), Value::Integer(value))
        })
    }

    fn labelled(name: &str, values: impl IntoIterator<Item = P>, label: impl Fn(&P) -> Value) -> Self {
        let mut seen = HashSet::default();
        let values = listed("values", values);
        let fault = values.as_ref().map_or_else(ToString::to_string, |_| "the list is empty".to_owned());
        let values = values.into_iter().flatten().map(|value| (label(&value), value));
        let values: Vec<(Value, P)> = values.filter(|(label, _)| seen.insert(format!("{label:?}"))).collect();
        let numbers = values.iter().map(|(label, _)| label.as_f64()).collect::<Option<Vec<f64>>>();
        let is_ordered = numbers.is_some_and(|numbers| numbers.is_sorted() || numbers.iter().rev().is_sorted());
        let steps = if is_ordered { Steps::Ordered } else { Steps::Unordered };
        let kind = if values.is_empty() { Err(&*fault) } else { Ok(steps(values.len() as u64)) };
        Self::axis(name, kind, move |step| {
            let (label, value) = values[step as usize].clone();
            (value, label)
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Scale {
    Linear,
    Log,
}

impl Space<f64> {
    /// Any number in `range`, drawn evenly. For a grid, use [`linear_steps`](Self::linear_steps).
    pub fn linear(name: &str, range: RangeInclusive<f64>) -> Self {
        Self::reals(name, range, Scale::Linear, None)
    }

    /// Any number in a positive `range`, with its logarithm drawn evenly. For a grid, use [`log_steps`](Self::log_steps).
    pub fn log(name: &str, range: RangeInclusive<f64>) -> Self {
        Self::reals(name, range, Scale::Log, None)
    }

    /// `steps` numbers at equal distances, with both ends of `range` among them.
    pub fn linear_steps(name: &str, range: RangeInclusive<f64>, steps: usize) -> Self {
        Self::reals(name, range, Scale::Linear, Some(steps as u64))
    }

    /// `steps` numbers at equal ratios, with both ends of a positive `range` among them.
    pub fn log_steps(name: &str, range: RangeInclusive<f64>, steps: usize) -> Self {
        Self::reals(name, range, Scale::Log, Some(steps as u64))
    }

    fn reals(name: &str, range: RangeInclusive<f64>, scale: Scale, steps: Option<u64>) -> Self {
        let (low, high) = range.into_inner();
        let kind = match steps {
            _ if !(low.is_finite() && high.is_finite()) => Err("the ends of the range must be finite"),
            _ if low > high => Err("the range is empty"),
            _ if scale == Scale::Log && low <= 0.0 => Err("a log range must be positive"),
            _ if low == high => Ok(Steps::Ordered(1)),
            Some(0 | 1) => Err("it takes at least 2 steps to hold both ends"),
            Some(steps) => Ok(Steps::Ordered(steps)),
            None => Ok(Steps::Continuous),
        };
        let last = steps.unwrap_or(FINE_STEPS).saturating_sub(1);
        Self::axis(name, kind, move |step| {
            let along = step as f64 / last as f64;
            let between = |low: f64, high: f64| low * (1.0 - along) + high * along;
            let value = match scale {
                _ if step == 0 => low,
                _ if step == last => high,
                Scale::Linear => tidy(between(low, high), high / 2.0 - low / 2.0),
                Scale::Log => {
                    let value = 10_f64.powf(between(low.log10(), high.log10()));
                    tidy(value, value * (1.0 - low / high))
                }
            };
            let value = value.clamp(low, high);
            (value, Value::Real(value))
        })
    }
}

/// `value`, rounded to 12 digits of `width`. So a step is 0.3 and not 0.30000000000000004, on every machine.
fn tidy(value: f64, width: f64) -> f64 {
    let decimals = (11.0 - width.log10().floor()).clamp(0.0, 340.0) as usize;
    format!("{value:.decimals$}").parse().map_or(value, |rounded: f64| rounded + 0.0)
}
