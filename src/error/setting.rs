use super::Result;

/// A setting of a model, step, metric, search or interval is outside its range.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{name} is {value}; it must be {rule}")]
#[non_exhaustive]
pub struct OutOfRange {
    /// Which setting.
    pub name: &'static str,
    /// What it was set to.
    pub value: f64,
    /// What is allowed.
    pub rule: &'static str,
}

impl OutOfRange {
    /// Checks that a setting obeys its rule.
    pub(crate) fn check(name: &'static str, value: f64, obeys: bool, rule: &'static str) -> Result<()> {
        if obeys { Ok(()) } else { Err(Self { name, value, rule }.into()) }
    }

    pub(crate) fn check_at_least_one(name: &'static str, count: usize) -> Result<()> {
        Self::check(name, count as f64, count > 0, "at least 1")
    }

    pub(crate) fn check_not_negative(name: &'static str, value: f64) -> Result<()> {
        Self::check(name, value, (0.0..f64::INFINITY).contains(&value), "finite and not negative")
    }

    pub(crate) fn check_positive(name: &'static str, value: f64) -> Result<()> {
        Self::check(name, value, value > 0.0 && value.is_finite(), "positive and finite")
    }

    pub(crate) fn check_share(name: &'static str, value: f64) -> Result<()> {
        Self::check(name, value, (0.0..=1.0).contains(&value), "from 0 to 1")
    }
}
