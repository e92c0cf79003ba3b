use std::sync::Arc;

use super::checks::{check_fraction, check_splittable};
use super::group_holdout::choose_groups;
use super::groups::Groups;
use super::strata::Strata;
use super::timeline::{Timeline, Window, boundary_near, times_for};
use super::{CrossValidator, Folds, Split, Splitter};
use crate::data::Structure;
use crate::error::{Result, SplitError};
use crate::numeric::random::{DEFAULT_SEED, Random};

/// Holds out some of the rows: as a test set, or as the one validation set of a three-way split.
///
/// | The data declares | What is held out |
/// |---|---|
/// | nothing | rows at random |
/// | classes | rows at random, in the classes' proportions, and each class of two or more rows on both sides where there is room |
/// | groups | whole groups at random, close to the number of rows asked for and to the classes' proportions |
/// | times | the latest rows, cut between two distinct times |
/// | groups and times | the latest rows, of groups that are not kept; see [`Unseen`](crate::data::Unseen) |
///
/// Fractions and counts are of rows, also with groups. Whole groups and whole times can only come close to them, and
/// groups are chosen by a greedy search, which may miss the closest choice.
///
/// ```
/// use heldout::prelude::*;
///
/// let days = Structure::rows(10).with_times(1..=10)?;
/// let split = Holdout::fraction(0.2).gap(3).split(&days)?;
/// assert_eq!((split.kept.to_vec(), split.held_out.to_vec()), (vec![0, 1, 2, 3, 4], vec![8, 9]));
/// # Ok::<(), heldout::Error>(())
/// ```
#[derive(Debug, Clone)]
#[doc(alias("train_test_split", "initial_split", "initial_time_split"))]
pub struct Holdout {
    size: Size,
    pub(super) gap: u64,
    pub(super) seed: u64,
}

#[derive(Debug, Clone, Copy)]
enum Size {
    Fraction(f64),
    Rows(usize),
    Since(i64),
}

impl Holdout {
    /// Holds out `fraction` of the rows, rounded to the nearest count that leaves a row on each side.
    pub fn fraction(fraction: f64) -> Self {
        Self::new(Size::Fraction(fraction))
    }

    /// Holds out `count` rows.
    pub fn rows(count: usize) -> Self {
        Self::new(Size::Rows(count))
    }

    /// Holds out the rows at `time` or later. For data that was read from dates, `Dataset::time_of` gives the time of one.
    pub fn since(time: i64) -> Self {
        Self::new(Size::Since(time))
    }

    fn new(size: Size) -> Self {
        Self { size, gap: 0, seed: DEFAULT_SEED }
    }

    /// Drops the rows that are at most `gap` units of time before the first held-out row.
    ///
    /// When you call `hold_out` yourself, give it the [gap of the folds](super::TimeWindows::gap) that will follow.
    /// A test set without it is refused.
    pub fn gap(self, gap: u64) -> Self {
        Self { gap, ..self }
    }

    /// Sets the seed of the draw.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    pub(super) fn needs_times(&self) -> bool {
        self.gap > 0 || matches!(self.size, Size::Since(_))
    }

    fn count(&self, rows: &Structure) -> Result<usize> {
        let len = rows.len();
        check_splittable(len, "rows")?;
        let count = match self.size {
            Size::Fraction(fraction) => {
                check_fraction(fraction)?;
                ((fraction * len as f64).round() as usize).clamp(1, len - 1)
            }
            Size::Rows(count) => count,
            Size::Since(first) => times_for("`Holdout::since`", rows)?.iter().filter(|&&time| time >= first).count(),
        };
        if (1..len).contains(&count) { Ok(count) } else { Err(SplitError::InvalidCount { count, rows: len }.into()) }
    }

    pub(super) fn urn(&self, rows: &Structure) -> Result<Urn> {
        let (count, strata) = (self.count(rows)?, Strata::of(rows));
        let groups =
            rows.binding_groups().and(rows.groups.clone()).map(|of_row| (Groups::of(&of_row, &strata), of_row));
        if let Some((groups, _)) = &groups {
            check_splittable(groups.present.len(), "groups")?;
        }
        Ok(Urn { count, strata, groups })
    }

    fn split_in_time(&self, rows: &Structure) -> Result<Split> {
        let count = self.count(rows)?;
        let timeline = Timeline::new(times_for("a `Holdout` with a gap", rows)?, rows);
        let first = boundary_near(&timeline, count)?;
        let window = Window { first, last: i64::MAX, gap: self.gap, width: None };
        let fold = timeline.cut(window, self.seed);
        let split = Split::new(fold.training, fold.validation);
        split.verify(rows).map(|()| split)
    }
}

impl Splitter for Holdout {
    fn split(&self, rows: &Structure) -> Result<Split> {
        if self.needs_times() || rows.binding_times().is_some() {
            self.split_in_time(rows)
        } else {
            Ok(self.urn(rows)?.draw(self.seed))
        }
    }
}

impl CrossValidator for Holdout {
    fn folds(&self, rows: &Structure) -> Result<Folds> {
        self.split(rows).map(Split::into_folds)
    }

    fn time_gap(&self) -> u64 {
        self.gap
    }
}

/// The rows or groups that a random holdout draws from, counted once for all repeats.
pub(super) struct Urn {
    count: usize,
    pub strata: Strata,
    pub groups: Option<(Groups, Arc<Vec<u32>>)>,
}

impl Urn {
    pub fn draw(&self, seed: u64) -> Split {
        let random = &mut Random::new(seed);
        let held: Vec<bool> = match &self.groups {
            Some((groups, of_row)) => {
                let held = choose_groups(groups, &self.strata, self.count, random);
                of_row.iter().map(|&group| held[group as usize]).collect()
            }
            None => {
                let quotas = self.strata.quotas(self.count, random);
                self.strata.deal(random, |stratum, cards, random| {
                    cards[..quotas[stratum]].fill(true);
                    random.shuffle(cards);
                })
            }
        };
        Split::of_flags(&held)
    }
}
