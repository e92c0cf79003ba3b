//! Checks on what a file holds.

use crate::data::Schema;
use crate::error::LoadProblem;

pub(crate) type Loaded<T> = Result<T, LoadProblem>;

pub(crate) fn invalid(cause: impl ToString) -> LoadProblem {
    LoadProblem::Invalid(cause.to_string())
}

pub(crate) fn require(holds: bool, rule: &str) -> Loaded<()> {
    if holds { Ok(()) } else { Err(invalid(rule)) }
}

pub(crate) fn check_count(what: &str, found: usize, expected: usize) -> Loaded<()> {
    if found == expected { Ok(()) } else { Err(invalid(format!("it has {found} {what}, and needs {expected}"))) }
}

/// Checks that `position` points at one of `count` things.
pub(crate) fn check_position(what: &str, position: usize, count: usize) -> Loaded<()> {
    if position < count { Ok(()) } else { Err(invalid(format!("{what} is {position}, and must be below {count}"))) }
}

/// Checks that `value` is a class code, if the schema has classes.
pub(crate) fn check_target(value: f64, schema: &Schema) -> Loaded<()> {
    let classes = schema.classes().len();
    let is_code = value.fract() == 0.0 && (0.0..classes as f64).contains(&value);
    if classes == 0 || is_code { Ok(()) } else { Err(invalid(format!("{value:?} is no code of {classes} classes"))) }
}
