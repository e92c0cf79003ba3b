//! The candidates of one run, and which of them one fit serves.

use std::sync::Arc;

use foldhash::HashMap;

use super::Candidate;
use crate::data::Task;
use crate::error::{Result, SearchError, SelectError};
use crate::model::{AnyFamily, MOST_CANDIDATES, Poolable};

/// A team finishes as one, so a pool takes no more than this of a long list or search that a budget may have to cut.
const MOST_POOLED: usize = 1024;

/// The candidates that are fitted together, as one job for each fold.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Team {
    /// Built-in models, from whichever families, by the number of their pool.
    Pool(usize),
    /// The members of a family that shares work, or one member of any other, by the position of the first.
    From(usize),
}

/// A candidate's team, and its number in that pool or in its own family.
#[derive(Debug, Clone, Copy)]
pub(super) struct Seat {
    pub team: Team,
    pub member: usize,
}

pub(crate) struct Lineup<'m, T: Task> {
    pub candidates: Vec<Arc<Candidate<'m, T>>>,
    /// One for each candidate.
    pub(super) seats: Vec<Seat>,
    pub(super) pools: Vec<Poolable<T>>,
}

impl<'m, T: Task> Lineup<'m, T> {
    /// Every member of every family, in order.
    pub fn of_families(families: &[AnyFamily<'m, T>]) -> Result<Self> {
        let count = families.iter().map(|family| family.size()).fold(0, usize::saturating_add);
        match count {
            0 => return Err(SelectError::NoCandidates.into()),
            1..=MOST_CANDIDATES => {}
            found => return Err(SearchError::TooManyCandidates { found: found as u128, limit: MOST_CANDIDATES }.into()),
        }
        let mut candidates: Vec<Arc<Candidate<'m, T>>> = Vec::with_capacity(count);
        for family in families {
            for member in 0..family.size() {
                let (description, position) = (family.describe(member)?, candidates.len());
                let kin = candidates
                    .last()
                    .map_or(0, |last| last.kin + usize::from(last.description.model != description.model));
                candidates.push(Arc::new(Candidate { position, family: family.clone(), member, kin, description }));
            }
        }
        Self::of(candidates)
    }

    /// The members of a family must be neighbours.
    pub fn of(candidates: Vec<Arc<Candidate<'m, T>>>) -> Result<Self> {
        let (mut seats, mut pools, mut pool_of_key) = (Vec::new(), Vec::<Poolable<T>>::new(), HashMap::default());
        for (place, candidate) in candidates.iter().enumerate() {
            let Candidate { family, member, .. } = &**candidate;
            let Some(model) = family.poolable(*member)? else {
                let first = if family.shares_work() { place.saturating_sub(*member) } else { place };
                seats.push(Seat { team: Team::From(first), member: *member });
                continue;
            };
            let has_room = |&pool: &usize| family.shares_work() || pools[pool].pool.len() < MOST_POOLED;
            let pool = pool_of_key.get(&model.key).copied().filter(has_room).unwrap_or(pools.len());
            pool_of_key.insert(model.key, pool);
            match pools.get_mut(pool) {
                Some(known) => known.pool.absorb(model.pool),
                None => pools.push(model),
            }
            seats.push(Seat { team: Team::Pool(pool), member: pools[pool].pool.len() - 1 });
        }
        Ok(Self { candidates, seats, pools })
    }

    /// The same candidates, each to be fitted by itself.
    pub fn apart(self) -> Self {
        let seat = |(place, one): (usize, &Arc<Candidate<'m, T>>)| Seat { team: Team::From(place), member: one.member };
        Self { seats: self.candidates.iter().enumerate().map(seat).collect(), pools: Vec::new(), ..self }
    }

    pub fn is_all_built_in(&self) -> bool {
        self.seats.iter().all(|seat| matches!(seat.team, Team::Pool(_)))
    }
}
