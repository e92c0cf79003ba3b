use super::number::counted;
use crate::select::Dropped;
use crate::text::inert;

/// The most dropped candidates that `{}` names.
const SHOWN: usize = 3;

/// A line for each of the dropped candidates that came nearest, or for all of them, and a count of the rest.
pub(super) fn dropped_lines(dropped: &[Dropped], all: bool) -> Vec<String> {
    let (shown, hidden) = dropped.split_at(if all { dropped.len() } else { dropped.len().min(SHOWN) });
    let line = |one: &Dropped| inert(&format!("dropped: {}: {}", one.name(), one.reason()));
    let rest = (!hidden.is_empty()).then(|| format!("and {}", counted(hidden.len(), "more dropped candidate")));
    shown.iter().map(line).chain(rest).collect()
}
