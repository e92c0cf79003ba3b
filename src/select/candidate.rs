use std::cmp::Ordering;

use crate::data::Task;
use crate::description::Description;
use crate::error::{Result, SearchError, SelectError, catch_panic};
use crate::model::{AnyFamily, MOST_CANDIDATES};

/// One member of one of a selector's families.
#[derive(Debug, Clone)]
pub(crate) struct Candidate {
    /// Its position among all the candidates, as listed.
    pub position: usize,
    pub family: usize,
    pub member: usize,
    /// Neighbours in the list that have the same model name share this number. Their complexities compare.
    pub kin: usize,
    pub description: Description,
}

impl Candidate {
    /// Of two with equal scores, the simpler of a kind comes first, then the one listed first.
    pub fn break_tie(&self, other: &Self) -> Ordering {
        let complexity = |one: &Self| one.description.complexity.unwrap_or(f64::INFINITY);
        (self.kin.cmp(&other.kin))
            .then(complexity(self).total_cmp(&complexity(other)))
            .then(self.position.cmp(&other.position))
    }
}

/// Every member of every family, in order.
pub(super) fn list_candidates<T: Task>(families: &[AnyFamily<'_, T>]) -> Result<Vec<Candidate>> {
    let count = families.iter().map(|family| family.member_count()).fold(0, usize::saturating_add);
    match count {
        0 => return Err(SelectError::NoCandidates.into()),
        1..=MOST_CANDIDATES => {}
        found => return Err(SearchError::TooManyCandidates { found: found as u128, limit: MOST_CANDIDATES }.into()),
    }
    let mut candidates: Vec<Candidate> = Vec::with_capacity(count);
    for (family, members) in families.iter().enumerate() {
        for member in 0..members.member_count() {
            let description = catch_panic(|| Ok(members.description(member)))?;
            let kin =
                candidates.last().map_or(0, |last| last.kin + usize::from(last.description.model != description.model));
            candidates.push(Candidate { position: candidates.len(), family, member, kin, description });
        }
    }
    Ok(candidates)
}
