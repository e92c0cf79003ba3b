//! Cutting rows into segments by one column.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::data::{ColumnKind, count_codes};
use crate::numeric::quantiles::quantiles;

/// The commonest levels get a segment each.
const MOST_LEVELS: usize = 100;

/// So does each number, if there are no more than months in a year. Otherwise they are cut at these shares.
const MOST_NUMBERS: usize = 12;
const FIFTHS: [f64; 4] = [0.2, 0.4, 0.6, 0.8];

/// What the rows of a [`Segment`](super::Segment) hold in its column.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum SegmentValues {
    /// This level of a category.
    Level(String),
    /// Any level but the 100 commonest.
    OtherLevels,
    /// Numbers from the least to the greatest of these rows.
    Numbers(RangeInclusive<f64>),
    /// A gap.
    Missing,
}

/// Each segment of `cells` with its rows, in the order of the values. Gaps come last.
pub(super) fn cut(cells: &[f64], kind: &ColumnKind) -> Vec<(SegmentValues, Vec<usize>)> {
    let (gaps, present): (Vec<usize>, Vec<usize>) = (0..cells.len()).partition(|&row| cells[row].is_nan());
    let mut segments = match kind {
        ColumnKind::Categorical(levels) => by_level(cells, &present, levels),
        ColumnKind::Numeric => by_number(cells, &present),
    };
    segments.extend((!gaps.is_empty()).then_some((SegmentValues::Missing, gaps)));
    segments
}

fn gather(rows: &[usize], key: impl Fn(usize) -> usize) -> BTreeMap<usize, Vec<usize>> {
    let mut lists: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    rows.iter().for_each(|&row| lists.entry(key(row)).or_default().push(row));
    lists
}

fn by_level(cells: &[f64], rows: &[usize], levels: &[String]) -> Vec<(SegmentValues, Vec<usize>)> {
    let sizes = count_codes(&Vec::from_iter(rows.iter().map(|&row| cells[row] as u32)), levels.len());
    let (mut commonest, mut keys) = (Vec::from_iter(0..levels.len()), vec![levels.len(); levels.len()]);
    commonest.sort_by_key(|&level| Reverse(sizes[level]));
    commonest.into_iter().take(MOST_LEVELS).for_each(|level| keys[level] = level);
    let values = |key: usize| levels.get(key).cloned().map_or(SegmentValues::OtherLevels, SegmentValues::Level);
    gather(rows, |row| keys[cells[row] as usize]).into_iter().map(|(key, rows)| (values(key), rows)).collect()
}

fn by_number(cells: &[f64], rows: &[usize]) -> Vec<(SegmentValues, Vec<usize>)> {
    let mut edges: Vec<f64> = Vec::new();
    for value in rows.iter().map(|&row| cells[row]) {
        if let (place, false) = (edges.partition_point(|&edge| edge < value), edges.contains(&value)) {
            edges.insert(place, value);
        }
        if edges.len() > MOST_NUMBERS {
            edges = quantiles(rows.len(), |place| cells[rows[place]], None, FIFTHS).into_iter().flatten().collect();
            break;
        }
    }
    // A value that is at several edges, as zero often is, gets a segment to itself.
    let key = |row: usize| {
        let (below, up_to) =
            (edges.partition_point(|&edge| edge < cells[row]), edges.partition_point(|&edge| edge <= cells[row]));
        2 * below + usize::from(up_to > below + 1)
    };
    let segment = |rows: Vec<usize>| {
        let values = rows.iter().map(|&row| cells[row]);
        (SegmentValues::Numbers(values.clone().fold(f64::MAX, f64::min)..=values.fold(f64::MIN, f64::max)), rows)
    };
    gather(rows, key).into_values().map(segment).collect()
}
