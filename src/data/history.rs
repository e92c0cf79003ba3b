//! Looking up earlier targets, for training rows and for rows to forecast alike.

use std::ops::Range;

use ndarray::{Array2, ArrayView2, Axis};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::{Regression, Schema, Structure, Task};
use crate::error::DataError;
use crate::numeric::order::code_bound;

/// What a schema's last columns hold. This is also its stored form.
#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
pub(crate) struct Lagged {
    pub(super) horizon: u64,
    /// One for each column.
    pub(super) spans: Vec<Span>,
    pub(super) is_per_group: bool,
}

/// The mean target of the rows that are between these numbers of units earlier, both included.
#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
pub(super) struct Span {
    pub nearest: u64,
    pub farthest: u64,
}

impl Schema {
    /// The columns as the user gives them.
    pub(crate) fn without_lags(&self) -> Self {
        let given = self.columns.len().saturating_sub(self.lags.as_ref().map_or(0, |lags| lags.spans.len()));
        Self { columns: self.columns[..given].to_vec(), lags: None, ..self.clone() }
    }
}

impl Lagged {
    /// `x`, whose `rows` have these groups and times, with the lags that the targets of `history` give them.
    pub fn appended_to(
        &self,
        x: ArrayView2<'_, f64>,
        rows: &Structure,
        history: &Structure,
    ) -> Result<Array2<f64>, DataError> {
        let refusal = |reason| DataError::CannotLag { reason };
        let (Some(times), Some(known_times)) = (rows.times(), history.times()) else {
            return Err(refusal("the rows need times; declare them first"));
        };
        DataError::check_rows("times", times.len(), x.nrows())?;
        if history.keeps_twins {
            return Err(refusal("`keeping_twins_together` has changed the groups; use the data as it was before"));
        }
        let (groups, known_groups) = match (self.is_per_group, rows.groups(), history.groups()) {
            (true, Some(own), Some(known)) => (rows.group_ids.number_beside(own, &history.group_ids, known).0, known),
            (false, None, None) => (vec![0; rows.len()], &vec![0; history.len()][..]),
            (true, ..) => return Err(refusal("they are per group, so the history and the new rows need groups")),
            (false, ..) => {
                return Err(refusal("they are of one series, so neither the history nor the new rows may have groups"));
            }
        };
        let last = known_times.iter().copied().fold(i64::MIN, i64::max);
        if let Some(row) = times.iter().position(|&time| time > last && time.abs_diff(last) > self.horizon) {
            return Err(DataError::BeyondHorizon { row, ahead: times[row].abs_diff(last), horizon: self.horizon });
        }

        let series = Series::by_group(known_groups, known_times, Regression::typed(&history.targets));
        let mut all = Array2::from_elem((x.nrows(), x.ncols() + self.spans.len()), f64::NAN);
        all.slice_axis_mut(Axis(1), (..x.ncols()).into()).assign(&x);
        for (row, (&group, &time)) in groups.iter().zip(times).enumerate() {
            let Some(series) = series.get(group as usize) else { continue };
            (x.ncols()..).zip(&self.spans).for_each(|(column, span)| all[[row, column]] = series.mean(time, span));
        }
        Ok(all)
    }
}

/// One group's targets in order of time.
struct Series {
    times: Vec<i64>,
    /// The targets, the sums of their pairs, those of pairs of pairs, and so on.
    ///
    /// A difference of running totals would carry the rounding of every earlier target, however large.
    sums: Vec<Vec<f64>>,
}

impl Series {
    fn by_group(groups: &[u32], times: &[i64], targets: &[f64]) -> Vec<Self> {
        let mut members = vec![Vec::new(); code_bound(groups)];
        groups.iter().enumerate().for_each(|(row, &group)| members[group as usize].push((times[row], targets[row])));
        let series = |mut rows: Vec<(i64, f64)>| {
            rows.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
            let (times, targets) = rows.into_iter().unzip();
            let paired =
                |sums: &Vec<f64>| (sums.len() > 1).then(|| sums.chunks_exact(2).map(|two| two[0] + two[1]).collect());
            Self { times, sums: std::iter::successors(Some(targets), paired).collect() }
        };
        members.into_iter().map(series).collect()
    }

    /// NaN if the span before `time` has no row.
    fn mean(&self, time: i64, span: &Span) -> f64 {
        let older_than = |age: i128| self.times.partition_point(|&other| i128::from(time) - i128::from(other) > age);
        let rows = older_than(span.farthest.into())..older_than(i128::from(span.nearest) - 1);
        if rows.is_empty() { f64::NAN } else { self.sum(rows.clone()) / rows.len() as f64 }
    }

    fn sum(&self, Range { mut start, mut end }: Range<usize>) -> f64 {
        let mut total = 0.0;
        for sums in &self.sums {
            if start < end && start % 2 == 1 {
                total += sums[start];
            }
            if start < end && end % 2 == 1 {
                total += sums[end - 1];
            }
            (start, end) = (start.div_ceil(2), end / 2);
        }
        total
    }
}
