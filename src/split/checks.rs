//! Checks of the settings and sizes that several schemes share.

use crate::data::Structure;
use crate::error::SplitError;

/// Folds, groups and their sizes are numbered in 32 bits.
const MOST_ROWS: usize = u32::MAX as usize;

/// No scheme is repeated more often than this.
pub(super) const MOST_REPEATS: usize = 1_000_000;

pub(super) fn check_repeats(repeats: usize, most: usize) -> Result<(), SplitError> {
    if (1..=most).contains(&repeats) { Ok(()) } else { Err(SplitError::InvalidRepeats { repeats, most }) }
}

pub(super) fn check_fraction(fraction: f64) -> Result<(), SplitError> {
    if fraction > 0.0 && fraction < 1.0 { Ok(()) } else { Err(SplitError::InvalidFraction { fraction }) }
}

pub(super) fn check_size(rows: usize) -> Result<(), SplitError> {
    if rows <= MOST_ROWS { Ok(()) } else { Err(SplitError::TooManyRows { rows, limit: MOST_ROWS }) }
}

pub(super) fn check_splittable(available: usize, units: &'static str) -> Result<(), SplitError> {
    check_size(available)?;
    if available >= 2 { Ok(()) } else { Err(SplitError::TooFewToSplit { available, units }) }
}

/// Refuses timed rows, for a `scheme` that mixes past and future.
pub(super) fn refuse_times(rows: &Structure, scheme: &'static str, instead: &'static str) -> Result<(), SplitError> {
    rows.binding_times().map_or(Ok(()), |_| Err(SplitError::WouldIgnore { scheme, what: "times", instead }))
}

pub(super) fn check_leave_one_out(rows: &Structure) -> Result<(), SplitError> {
    refuse_times(rows, "LeaveOneOut", "TimeWindows")?;
    if rows.binding_groups().is_some() {
        let (scheme, instead) = ("LeaveOneOut", "LeaveOneGroupOut");
        return Err(SplitError::WouldIgnore { scheme, what: "groups", instead });
    }
    check_splittable(rows.len(), "rows")
}
