//! The rules that every scheme must keep, built in or not.

use crate::data::{Partition, RowSet, Structure};
use crate::error::{DataError, Flaw, Result};
use crate::numeric::order::code_bound;

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Neither,
    Learnt,
    Judged,
}

pub(super) fn check_fold(training: &RowSet, validation: &RowSet, rows: &Structure) -> Result<(), Flaw> {
    let mut sides = vec![Side::Neither; rows.len()];
    mark(&mut sides, training, Side::Learnt, "training", true)?;
    mark(&mut sides, validation, Side::Judged, "validation", false)?;
    check_groups(training, validation, rows)?;
    check_times(training, validation, rows).map(drop)
}

pub(super) fn check_split(kept: &RowSet, held_out: &RowSet, rows: &Structure) -> Result<(), Flaw> {
    let mut sides = vec![Side::Neither; rows.len()];
    mark(&mut sides, kept, Side::Learnt, "development", false)?;
    mark(&mut sides, held_out, Side::Judged, "held-out", false)?;
    check_groups(kept, held_out, rows)?;
    let gap = check_times(kept, held_out, rows)?;
    if kept.len() + held_out.len() == rows.len() || gap.is_some() && rows.binding_groups().is_some() {
        return Ok(());
    }
    let in_gap =
        |row: usize| gap.zip(rows.times()).is_some_and(|((from, to), times)| from < times[row] && times[row] < to);
    (0..rows.len())
        .find(|&row| sides[row] == Side::Neither && !in_gap(row))
        .map_or(Ok(()), |row| Err(Flaw::Dropped { row }))
}

/// Checks the folds that validate on each part, numbered from `first_fold`.
pub(super) fn check_partition(partition: &Partition, first_fold: usize, rows: &Structure) -> Result<()> {
    let parts = partition.part_of_row();
    DataError::check_rows("fold numbers", parts.len(), rows.len())?;
    let flawed = |flaw: Flaw, part: usize| Err(flaw.at(Some(first_fold + part)));
    for part in 0..partition.parts() {
        match partition.size(part) {
            0 => return flawed(Flaw::Empty { side: "validation" }, part),
            size if size == rows.len() => return flawed(Flaw::Empty { side: "training" }, part),
            _ => {}
        }
    }
    if let Some(groups) = rows.binding_groups() {
        let mut part_of_group = vec![None; code_bound(groups)];
        let straddles = |&row: &usize| *part_of_group[groups[row] as usize].get_or_insert(parts[row]) != parts[row];
        if let Some(row) = (0..rows.len()).find(straddles) {
            return flawed(Flaw::GroupStraddles { row }, parts[row] as usize);
        }
    }
    // The fold that validates the earliest row trains on rows that are no earlier.
    if let Some(times) = rows.binding_times()
        && let Some(earliest) = (0..rows.len()).min_by_key(|&row| times[row])
        && let Some(other) = parts.iter().position(|&part| part != parts[earliest])
    {
        return flawed(Flaw::NotEarlier { learnt: times[other], judged: times[earliest] }, parts[earliest] as usize);
    }
    Ok(())
}

fn mark(sides: &mut [Side], set: &RowSet, side: Side, name: &'static str, may_repeat: bool) -> Result<(), Flaw> {
    if set.is_empty() {
        return Err(Flaw::Empty { side: name });
    }
    let rows = sides.len();
    set.try_for_each(|row| match sides.get(row) {
        None => Err(Flaw::OutOfRange { row, rows }),
        Some(Side::Neither) => {
            sides[row] = side;
            Ok(())
        }
        Some(&earlier) if earlier != side => Err(Flaw::Overlap { row }),
        Some(_) if may_repeat => Ok(()),
        Some(_) => Err(Flaw::Repeated { row }),
    })
}

fn check_groups(learnt: &RowSet, judged: &RowSet, rows: &Structure) -> Result<(), Flaw> {
    let Some(groups) = rows.binding_groups() else { return Ok(()) };
    let mut known = vec![false; code_bound(groups)];
    learnt.for_each(|row| known[groups[row] as usize] = true);
    judged.try_for_each(|row| if known[groups[row] as usize] { Err(Flaw::GroupStraddles { row }) } else { Ok(()) })
}

/// The last time learnt from and the first judged on, if times bind.
fn check_times(learnt: &RowSet, judged: &RowSet, rows: &Structure) -> Result<Option<(i64, i64)>, Flaw> {
    let Some(times) = rows.binding_times() else { return Ok(None) };
    let (mut last, mut first) = (i64::MIN, i64::MAX);
    learnt.for_each(|row| last = last.max(times[row]));
    judged.for_each(|row| first = first.min(times[row]));
    if last < first { Ok(Some((last, first))) } else { Err(Flaw::NotEarlier { learnt: last, judged: first }) }
}
