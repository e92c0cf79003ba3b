//! The test rows' groups and times, set against those of the development rows.

use std::sync::Arc;

use foldhash::HashSet;

use crate::data::{Structure, Table, Unseen};
use crate::diagnose::twins_among;
use crate::error::TestSetError;

/// Gives `test` the group numbers and the settings of `development`, if the two declare the same things.
pub(super) fn align_structure(
    test: &mut Structure,
    development: &Structure,
    is_one_source: bool,
) -> Result<(), TestSetError> {
    let declared = |rows: &Structure| [("groups", rows.group_ids.are_declared()), ("times", rows.times.is_some())];
    for ((what, in_test), (_, in_development)) in declared(test).into_iter().zip(declared(development)) {
        if in_test != in_development {
            return Err(TestSetError::DeclaredOnOneSide { what, side: if in_test { "test" } else { "development" } });
        }
    }
    // Both sides have groups or times, but of two declarations, which need not mean the same.
    match (test.declared_after_cut, development.declared_after_cut) {
        (None, Some(what)) | (Some(what), None) if is_one_source => {
            return Err(TestSetError::DeclaredAfterCut { what });
        }
        _ => {}
    }
    if let Some(groups) = test.groups() {
        let others = development.groups().unwrap_or_default();
        let (groups, ids) = test.group_ids.number_beside(groups, &development.group_ids, others);
        (test.groups, test.group_ids) = (Some(Arc::new(groups)), ids);
    }
    // The development rows say what the model is for. A test set that chose otherwise adds to the demands.
    let agrees = test.unseen == Unseen::default() || test.unseen == development.unseen;
    test.unseen = if agrees { development.unseen } else { Unseen::GroupsAndTimes };
    test.quantiles = development.quantiles;
    test.keeps_twins |= development.keeps_twins;
    Ok(())
}

/// Checks that aligned `test` rows are of other groups and later times, where those bind and are not `ignored`.
///
/// The times must also leave the `gap` that the selection's folds did.
pub(super) fn check_unseen(test: &Table, development: &Table, ignored: &[&str], gap: u64) -> Result<(), TestSetError> {
    let (own, other) = (&test.structure, &development.structure);
    if own.unseen != Unseen::Times && !ignored.contains(&"groups") {
        let known: HashSet<&u32> = other.groups().into_iter().flatten().collect();
        let groups: HashSet<&u32> = own.groups().into_iter().flatten().collect();
        let shared = groups.intersection(&known).count();
        if shared > 0 {
            return Err(TestSetError::SharedGroups { shared, groups: groups.len() });
        }
        let twins = if own.keeps_twins { twins_among(development, test) } else { 0 };
        if twins > 0 {
            return Err(TestSetError::SharedTwins { twins, rows: test.len() });
        }
    }
    if let Some(times) = own.binding_times().filter(|_| !ignored.contains(&"times"))
        && let Some(&last) = other.times().into_iter().flatten().max()
    {
        let early = times.iter().filter(|&&time| time <= last).count();
        if early > 0 {
            return Err(TestSetError::NotLater { early, rows: test.len(), last });
        }
        if times.iter().any(|time| time.abs_diff(last) <= gap) {
            return Err(TestSetError::NoGap { gap });
        }
    }
    Ok(())
}
