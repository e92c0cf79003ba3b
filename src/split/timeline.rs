//! Cuts by time, for holdouts and windows alike.

use std::ops::Range;
use std::sync::Arc;

use super::Fold;
use super::checks::check_splittable;
use crate::data::{RowSet, Structure, positions_where};
use crate::error::{Result, SplitError};
use crate::numeric::order::{code_bound, distinct_times};
use crate::numeric::random::Random;

/// The times that `user` cuts by.
pub(super) fn times_for(user: &'static str, rows: &Structure) -> Result<Arc<Vec<i64>>, SplitError> {
    let times = rows.times.clone().ok_or(SplitError::Undeclared { user, what: "times" })?;
    rows.binding_times().map(|_| times).ok_or(SplitError::TimesDoNotBind { user })
}

/// Validation from time `first` to `last`, and training on up to `width` units that end `gap` units earlier.
#[derive(Debug, Clone, Copy)]
pub(super) struct Window {
    pub first: i64,
    pub last: i64,
    pub gap: u64,
    pub width: Option<u64>,
}

impl Window {
    pub fn training(&self) -> Range<i128> {
        let end = i128::from(self.first) - i128::from(self.gap);
        self.width.map_or(i128::MIN, |width| end - i128::from(width))..end
    }

    pub fn validation(&self) -> Range<i128> {
        self.first.into()..i128::from(self.last) + 1
    }
}

pub(super) struct Timeline {
    times: Arc<Vec<i64>>,
    in_order: bool,
    /// The groups, if they must stay on one side too.
    pub groups: Option<Arc<Vec<u32>>>,
}

impl Timeline {
    pub fn new(times: Arc<Vec<i64>>, rows: &Structure) -> Self {
        Self { in_order: times.is_sorted(), times, groups: rows.binding_groups().and(rows.groups.clone()) }
    }

    /// The distinct times, in order.
    pub fn distinct(&self) -> Vec<i64> {
        distinct_times(&self.times)
    }

    /// The rows of a window. `seed` decides the side of each group that has rows in both periods.
    pub fn cut(&self, window: Window, seed: u64) -> Fold {
        let fold = Fold { training: self.during(window.training()), validation: self.during(window.validation()) };
        match &self.groups {
            Some(groups) => separate_groups(&fold, groups, seed),
            None => fold,
        }
    }

    fn during(&self, period: Range<i128>) -> RowSet {
        if self.in_order {
            return positions_during(&self.times, period).into();
        }
        match (i64::try_from(period.start.max(i64::MIN.into())), i64::try_from(period.end - 1)) {
            (Ok(first), Ok(last)) => positions_where(&self.times, |&time| (first <= time) & (time <= last)).into(),
            _ => Vec::new().into(),
        }
    }
}

/// Where `period` lies among `sorted` times.
pub(super) fn positions_during(sorted: &[i64], period: Range<i128>) -> Range<usize> {
    let before = |edge: i128| sorted.partition_point(|&time| i128::from(time) < edge);
    before(period.start)..before(period.end)
}

/// The time from which on there are closest to `count` rows, with some rows before it. `count` is below their number.
pub(super) fn boundary_near(timeline: &Timeline, count: usize) -> Result<i64> {
    let times = &timeline.times;
    let position = times.len() - count;
    let pivot = if timeline.in_order { times[position] } else { *times.to_vec().select_nth_unstable(position).1 };
    let earlier = times.iter().filter(|&&time| time < pivot).count();
    let later = times.iter().copied().filter(|&time| time > pivot);
    let (later_rows, next) = later.fold((0, i64::MAX), |(rows, next), time| (rows + 1, next.min(time)));
    check_splittable(1 + usize::from(earlier + later_rows > 0), "distinct times")?;
    // Rows of the pivot's time stay together. They go to the side that misses `count` by less, or would be empty.
    let holds_pivot = later_rows == 0 || earlier > 0 && position - earlier <= count - later_rows;
    Ok(if holds_pivot { pivot } else { next })
}

/// Gives half of the groups that are on both sides to each, and drops their rows from the other.
///
/// Halves shrink both sides alike, so the held-out share of the remaining rows stays near what was asked for.
fn separate_groups(fold: &Fold, groups: &[u32], seed: u64) -> Fold {
    let groups_of = |side: &RowSet| {
        let mut present = vec![false; code_bound(groups)];
        side.for_each(|row| present[groups[row] as usize] = true);
        present
    };
    let (early, mut held) = (groups_of(&fold.training), groups_of(&fold.validation));
    let mut torn: Vec<usize> = (0..held.len()).filter(|&group| early[group] && held[group]).collect();
    Random::new(seed).shuffle(&mut torn);
    // Of an odd number, validation gets the extra group only if it has no group to itself.
    let none_is_only_late = held.iter().filter(|&&late| late).count() == torn.len();
    torn[(torn.len() + usize::from(none_is_only_late)) / 2..].iter().for_each(|&group| held[group] = false);
    let narrowed = |side: &RowSet, wanted: bool| side.filter(|row| held[groups[row] as usize] == wanted);
    Fold { training: narrowed(&fold.training, false), validation: narrowed(&fold.validation, true) }
}
