//! Rows gathered into blocks that can be treated as independent.

use std::ops::Range;

use crate::data::{RowSet, Rows, Targets, Task, Units, count_codes, number_keys};
use crate::error::{Result, StatsError};
use crate::numeric::order::distinct_times;
use crate::numeric::random::Random;

/// A series is cut into about √(distinct times) stretches, within these bounds. Longer ones are less correlated.
const STRETCHES: (usize, usize) = (5, 30);

/// Rows in blocks. The rows of a block rise.
pub(crate) struct Blocks {
    /// The rows, one block after another.
    pub order: RowSet,
    /// Where each block starts in `order`, and where the last ends.
    starts: Vec<usize>,
    /// What is independent: "rows", "groups" or "distinct times".
    pub made_of: &'static str,
}

impl Blocks {
    /// Between 2 and `most` blocks of whole `units`. More rows or groups than that are dealt out at random.
    ///
    /// If it `spreads_classes`, each class is in every block, which may take fewer blocks.
    pub fn new<T: Task>(
        rows: &Rows<T>,
        units: Units<'_>,
        most: usize,
        seed: u64,
        spreads_classes: bool,
    ) -> Result<Self> {
        let classes = match T::targets(rows.y()) {
            Targets::Classes(codes) if spreads_classes => Some(codes),
            _ => None,
        };
        let sizes = classes.map(|codes| count_codes(codes, rows.schema().classes().len()));
        let rarest = sizes.and_then(|sizes| sizes.into_iter().filter(|&size| size > 0).min());
        let (most, what) = (rarest.map_or(most, |rarest| most.min(rarest.max(2))), units.name());
        let (block_of_row, count) = match units {
            Units::Times(times) => stretches(times, most),
            Units::Groups(groups) => {
                let (group_of_row, distinct) = number_keys(groups.iter());
                deal(group_of_row, distinct.len(), most, seed, classes)
            }
            Units::Rows => deal((0..rows.len() as u32).collect(), rows.len(), most, seed, classes),
        };
        if count < 2 {
            return Err(StatsError::TooFew { what, found: count, needed: 2 }.into());
        }
        let mut members = vec![Vec::new(); count];
        block_of_row.iter().enumerate().for_each(|(row, &block)| members[block as usize].push(row));
        Ok(Self::of(&members, what))
    }

    fn of(members: &[Vec<usize>], made_of: &'static str) -> Self {
        let mut starts = vec![0];
        members.iter().for_each(|rows| starts.push(starts[starts.len() - 1] + rows.len()));
        Self { order: members.concat().into(), starts, made_of }
    }

    /// At most `most` blocks of neighbouring units, from the rows that count.
    pub fn of_neighbours(units: Units<'_>, mut counted: Vec<usize>, most: usize) -> Self {
        counted.sort_by_key(|&row| units.key(row));
        let each: Vec<&[usize]> = counted.chunk_by(|&a, &b| units.key(a) == units.key(b)).collect();
        let mut members = Vec::from_iter(each.chunks(each.len().div_ceil(most).max(1)).map(<[_]>::concat));
        members.iter_mut().for_each(|rows| rows.sort_unstable());
        Self::of(&members, units.name())
    }

    /// `rows` rows as they stand, in at most `most` runs. These are independent only if the rows are.
    pub fn of_runs(rows: usize, most: usize) -> Self {
        let starts = (0..rows).step_by(rows.div_ceil(most)).chain([rows]).collect();
        Self { order: RowSet::all(rows), starts, made_of: Units::Rows.name() }
    }

    /// The same blocks, with only the rows in `run`, numbered from its start. Some may be empty.
    pub fn within(&self, run: &Range<usize>) -> Self {
        if self.order.is_all() {
            let starts = self.starts.iter().map(|&start| start.clamp(run.start, run.end) - run.start).collect();
            return Self { order: RowSet::all(run.len()), starts, made_of: self.made_of };
        }
        let order = self.order.to_vec();
        let inside = |block: Range<usize>| {
            let rows = &order[block];
            let [start, end] = [run.start, run.end].map(|edge| rows.partition_point(|&row| row < edge));
            rows[start..end].iter().map(|row| row - run.start).collect()
        };
        Self::of(&Vec::from_iter(self.ranges().map(inside)), self.made_of)
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// Where each block lies in `order`.
    pub fn ranges(&self) -> impl Iterator<Item = Range<usize>> + '_ {
        self.starts.windows(2).map(|ends| ends[0]..ends[1])
    }
}

/// Each row's stretch of time, and the number of stretches. Rows of one time stay together.
pub(crate) fn stretches(times: &[i64], most: usize) -> (Vec<u32>, usize) {
    let distinct = distinct_times(times);
    let count = distinct.len().isqrt().clamp(STRETCHES.0, STRETCHES.1).min(most).min(distinct.len());
    let starts: Vec<i64> = (1..count).map(|stretch| distinct[stretch * distinct.len() / count]).collect();
    (times.iter().map(|time| starts.partition_point(|start| start <= time) as u32).collect(), count)
}

/// Deals shuffled units to the blocks in turn, class by class. Returns each row's block, and the number of blocks.
fn deal(mut unit_of_row: Vec<u32>, units: usize, most: usize, seed: u64, classes: Option<&[u32]>) -> (Vec<u32>, usize) {
    if units <= most {
        return (unit_of_row, units);
    }
    let mut deck: Vec<u32> = (0..units as u32).collect();
    Random::new(seed).shuffle(&mut deck);
    if let Some(classes) = classes {
        let mut class_of_unit = vec![0; units];
        unit_of_row.iter().zip(classes).for_each(|(&unit, &class)| class_of_unit[unit as usize] = class);
        deck.sort_by_key(|&unit| class_of_unit[unit as usize]);
    }
    let mut block_of_unit = vec![0; units];
    deck.iter().zip((0..most as u32).cycle()).for_each(|(&unit, block)| block_of_unit[unit as usize] = block);
    unit_of_row.iter_mut().for_each(|unit| *unit = block_of_unit[*unit as usize]);
    (unit_of_row, most)
}
