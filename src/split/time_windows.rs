use super::checks::check_splittable;
use super::timeline::{Timeline, Window, positions_during, times_for};
use super::{CrossValidator, Folds};
use crate::data::Structure;
use crate::error::{Flaw, Result, SplitError};
use crate::numeric::random::{DEFAULT_SEED, derive_seed};
use crate::text::counted;

/// Validates on consecutive periods that end at the latest time, training each time on earlier rows only.
///
/// Lengths are in the unit of the data's times. Rows need not be sorted, and rows of one time stay together.
/// Classes are not stratified. If the data has groups too, no group is on both sides of a fold;
/// see [`Unseen`](crate::data::Unseen).
///
/// ```
/// use heldout::prelude::*;
///
/// let days = Structure::rows(10).with_times(1..=10)?;
/// let folds = TimeWindows::sliding(2, 3).horizon(2).gap(1).folds(&days)?;
/// let rows: Vec<_> = folds.iter().map(|fold| (fold.training.to_vec(), fold.validation.to_vec())).collect();
/// assert_eq!(rows, [(vec![2, 3, 4], vec![6, 7]), (vec![4, 5, 6], vec![8, 9])]);
/// # Ok::<(), heldout::Error>(())
/// ```
#[derive(Debug, Clone)]
#[doc(alias("TimeSeriesSplit", "rolling_origin", "sliding_window"))]
pub struct TimeWindows {
    folds: usize,
    width: Option<u64>,
    horizon: Option<u64>,
    gap: u64,
    seed: u64,
}

impl TimeWindows {
    /// `folds` folds, each training on all of the past.
    pub fn expanding(folds: usize) -> Self {
        Self { folds, width: None, horizon: None, gap: 0, seed: DEFAULT_SEED }
    }

    /// `folds` folds, each training on the `width` units of time before the gap.
    pub fn sliding(folds: usize, width: u64) -> Self {
        Self { width: Some(width), ..Self::expanding(folds) }
    }

    /// Makes each validation period `horizon` units long. By default each holds 1 / (folds + 1) of the distinct times.
    pub fn horizon(self, horizon: u64) -> Self {
        Self { horizon: Some(horizon), ..self }
    }

    /// Leaves out of training the rows at most `gap` units before a fold's first validation row.
    ///
    /// Use it when a target is known only `gap` units after its row. A selector's `run` leaves the same gap
    /// before the test set.
    pub fn gap(self, gap: u64) -> Self {
        Self { gap, ..self }
    }

    /// Sets the seed that picks a side for groups that span a cut. Without groups nothing is random.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The windows over the distinct times, `sorted`.
    fn windows(&self, sorted: &[i64]) -> Result<Vec<Window>> {
        let Self { folds, width, gap, .. } = *self;
        let distinct = sorted.len();
        check_splittable(distinct, "distinct times")?;
        if folds >= distinct {
            return Err(SplitError::TooManyWindows { folds, times: distinct }.into());
        }
        let mut end = sorted.len();
        let mut windows = Vec::with_capacity(folds);
        for later in 0..folds {
            let empty = |side| Flaw::Empty { side }.at(Some(folds - 1 - later));
            let start = match self.horizon {
                Some(horizon) => {
                    let before = i128::from(sorted[sorted.len() - 1]) - (later as i128 + 1) * i128::from(horizon);
                    sorted.partition_point(|&time| i128::from(time) <= before)
                }
                None => end - distinct / (folds + 1),
            };
            if start == end {
                return Err(empty("validation"));
            }
            let window = Window { first: sorted[start], last: sorted[end - 1], gap, width };
            if positions_during(sorted, window.training()).is_empty() {
                return Err(empty("training"));
            }
            windows.push(window);
            end = start;
        }
        windows.reverse();
        Ok(windows)
    }
}

impl CrossValidator for TimeWindows {
    fn folds(&self, rows: &Structure) -> Result<Folds> {
        if self.folds == 0 {
            return Err(SplitError::TooFewFolds { folds: 0, least: 1 }.into());
        }
        for (what, span) in [("width", self.width), ("horizon", self.horizon)] {
            if span == Some(0) {
                return Err(SplitError::EmptySpan { what }.into());
            }
        }
        let timeline = Timeline::new(times_for("`TimeWindows`", rows)?, rows);
        let (windows, seed, grouped) = (self.windows(&timeline.distinct())?, self.seed, timeline.groups.is_some());

        let kind = if self.width.is_some() { "sliding time window" } else { "expanding time window" };
        let gap = if self.gap > 0 { format!(", with a gap of {}", self.gap) } else { String::new() };
        let name = counted(self.folds, kind) + if grouped { " on unseen groups" } else { "" } + &gap;
        let folds = Folds::from_fn(self.folds, move |fold| timeline.cut(windows[fold], derive_seed(seed, fold as u64)));
        if grouped {
            // Separating the groups can empty a side.
            folds.verify(rows)?;
        }
        Ok(folds.named(name))
    }

    fn time_gap(&self) -> u64 {
        self.gap
    }
}
