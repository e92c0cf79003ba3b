//! The candidates of one run, and which of them one fit serves.

use std::sync::{Arc, Mutex};

use foldhash::HashMap;

use super::feed::Feed;
use super::{Candidate, Origin};
use crate::data::Task;
use crate::error::{Result, SearchError, SelectError};
use crate::model::{AnyFamily, MOST_CANDIDATES, Poolable};
use crate::numeric::once::Once;
use crate::numeric::parallel::lock;

/// A team finishes as one, so a pool takes no more than this of a long list or search that a budget may have to cut.
const MOST_POOLED: usize = 1024;

/// The candidates that are fitted together, as one job for each fold. It is known by the place of the first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Team {
    /// Built-in models, from whichever families.
    Pool(usize),
    /// The members of a family that shares work, or one member of any other.
    From(usize),
}

pub(super) struct Seat<'m, T: Task> {
    pub candidate: Arc<Candidate<'m, T>>,
    pub team: Team,
    /// Its number in its pool, or else in its own family.
    pub member: usize,
    /// The models of the pool that it is the first of.
    pool: Option<Poolable<T>>,
}

pub(crate) struct Lineup<'m, T: Task> {
    /// By place. A seat is empty until a feed proposes its candidate.
    seats: Vec<Once<Seat<'m, T>>>,
    feeds: Mutex<Vec<Feed<'m, T>>>,
    /// Whether each candidate is fitted by itself.
    is_apart: bool,
}

impl<'m, T: Task> Lineup<'m, T> {
    /// Every member of every family, in order. Of a family that proposes its members, only the first batch is seated.
    pub fn of_families(families: &[AnyFamily<'m, T>], is_apart: bool) -> Result<Self> {
        let count = families.iter().map(|family| family.size()).fold(0, usize::saturating_add);
        match count {
            0 => return Err(SelectError::NoCandidates.into()),
            1..=MOST_CANDIDATES => {}
            found => return Err(SearchError::TooManyCandidates { found: found as u128, limit: MOST_CANDIDATES }.into()),
        }
        let (mut candidates, mut feeds) = (Vec::<Arc<Candidate<'m, T>>>::with_capacity(count), Vec::new());
        let mut start = 0;
        for family in families {
            if let Some(proposer) = family.proposer().filter(|_| family.size() > 0) {
                let kin = candidates.last().map_or(0, |last| last.kin + 1);
                let mut feed = Feed { family: family.clone(), proposer, kin, taken: start..start };
                candidates.extend(feed.next_batch(|_| unreachable!("it has proposed none")));
                feeds.push(feed);
            } else {
                for member in 0..family.size() {
                    let (description, position) = (family.describe(member)?, start + member);
                    let kin = candidates
                        .last()
                        .map_or(0, |last| last.kin + usize::from(last.description.model != description.model));
                    candidates.push(Arc::new(Candidate {
                        position,
                        family: family.clone(),
                        member,
                        kin,
                        description,
                        origin: Origin::Listed,
                    }));
                }
            }
            start += family.size();
        }
        let lineup = Self { seats: (0..count).map(|_| Once::default()).collect(), feeds: feeds.into(), is_apart };
        lineup.seat_together(candidates.into_iter().map(|candidate| (candidate.position, candidate)));
        Ok(lineup)
    }

    pub fn only(candidate: Arc<Candidate<'m, T>>) -> Self {
        let lineup = Self { seats: vec![Once::default()], feeds: Mutex::default(), is_apart: false };
        lineup.seat_together([(0, candidate)]);
        lineup
    }

    /// Seats the next batch of every feed, given the loss of the candidate at each place. Returns their places.
    pub(super) fn extend(&self, loss_at: impl Fn(usize) -> f64) -> Vec<usize> {
        let batch = Vec::from_iter(lock(&self.feeds).iter_mut().flat_map(|feed| feed.next_batch(&loss_at)));
        let places = Vec::from_iter(batch.iter().map(|candidate| candidate.position));
        self.seat_together(places.iter().copied().zip(batch));
        places
    }

    /// Seats candidates at their places, in teams among themselves. The members of a family must be neighbours.
    fn seat_together(&self, candidates: impl IntoIterator<Item = (usize, Arc<Candidate<'m, T>>)>) {
        let (mut seats, mut first_of_key) = (Vec::<(usize, Seat<'m, T>)>::new(), HashMap::<u128, usize>::default());
        for (place, candidate) in candidates {
            let Candidate { family, member, .. } = &*candidate;
            let shares_work = !self.is_apart && family.shares_work();
            let (team, member, pool) = match family.poolable(*member).filter(|_| !self.is_apart) {
                None => {
                    let before = seats.last().filter(|(_, seat)| Arc::ptr_eq(&seat.candidate.family, family));
                    (before.filter(|_| shares_work).map_or(Team::From(place), |(_, seat)| seat.team), *member, None)
                }
                Some(model) => match first_of_key.get(&model.key).map(|&first| &mut seats[first].1) {
                    Some(Seat { team, pool: Some(Poolable { pool, .. }), .. })
                        if shares_work || pool.len() < MOST_POOLED =>
                    {
                        pool.absorb(model.pool);
                        (*team, pool.len() - 1, None)
                    }
                    _ => {
                        first_of_key.insert(model.key, seats.len());
                        (Team::Pool(place), 0, Some(model))
                    }
                },
            };
            seats.push((place, Seat { candidate, team, member, pool }));
        }
        seats.into_iter().for_each(|(place, seat)| _ = self.seats[place].get_or_make(|| seat));
    }

    /// The number of places, whether or not they are taken.
    pub fn len(&self) -> usize {
        self.seats.len()
    }

    /// Whether a family proposes its members.
    pub fn has_feeds(&self) -> bool {
        !lock(&self.feeds).is_empty()
    }

    /// The candidates that are yet to be proposed.
    pub fn waiting(&self) -> usize {
        lock(&self.feeds).iter().map(Feed::waiting).sum()
    }

    pub(super) fn seat(&self, place: usize) -> &Seat<'m, T> {
        self.seats[place].get().expect("the place is taken")
    }

    pub(super) fn pool(&self, first: usize) -> &Poolable<T> {
        self.seat(first).pool.as_ref().expect("the first of a pool holds it")
    }

    /// The places that are taken.
    pub(super) fn places(&self) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(|&place| self.seats[place].get().is_some())
    }

    /// The candidates so far.
    pub fn candidates(&self) -> impl Iterator<Item = &Arc<Candidate<'m, T>>> {
        self.places().map(|place| &self.seat(place).candidate)
    }

    pub fn is_all_built_in(&self) -> bool {
        self.places().all(|place| matches!(self.seat(place).team, Team::Pool(_)))
    }
}
