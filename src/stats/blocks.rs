//! Rows gathered into blocks that can be treated as independent.

use std::ops::Range;

use crate::data::{RowSet, Structure, Targets, number_keys};
use crate::error::{Result, StatsError};
use crate::numeric::random::Random;

/// A series is cut into about √(distinct times) stretches, within these bounds. Longer ones are less correlated.
const STRETCHES: (usize, usize) = (5, 30);

/// Rows in blocks. A block is a stretch of time if times are declared, or else holds whole groups.
pub(crate) struct Blocks {
    /// The rows, one block after another.
    pub order: RowSet,
    /// Where each block starts in `order`, and where the last ends.
    starts: Vec<usize>,
    /// What is independent: "rows", "groups" or "distinct times".
    pub made_of: &'static str,
}

impl Blocks {
    /// Between 2 and `most` blocks. Where there are more rows or groups than that, they are dealt out at random.
    pub fn new(rows: &Structure, most: usize, seed: u64) -> Result<Self> {
        Self::dealt(rows, most, seed, None)
    }

    /// Like [`new`](Self::new), but each class is spread over all the blocks, which may take fewer blocks.
    pub fn stratified(rows: &Structure, most: usize, seed: u64) -> Result<Self> {
        let Some(Targets::Classes(codes)) = rows.targets() else { return Self::new(rows, most, seed) };
        let mut sizes = vec![0; rows.class_names().len()];
        codes.iter().for_each(|&code| sizes[code as usize] += 1);
        let rarest = sizes.into_iter().filter(|&size| size > 0).min().unwrap_or(0);
        Self::dealt(rows, most.min(rarest.max(2)), seed, Some(codes))
    }

    fn dealt(rows: &Structure, most: usize, seed: u64, classes: Option<&[u32]>) -> Result<Self> {
        let (what, (block_of_row, count)) = match (rows.times(), rows.groups()) {
            (Some(times), _) => ("distinct times", stretches(times, most)),
            (None, Some(groups)) => {
                let (group_of_row, distinct) = number_keys(groups.iter());
                ("groups", deal(group_of_row, distinct.len(), most, seed, classes))
            }
            (None, None) => ("rows", deal((0..rows.len() as u32).collect(), rows.len(), most, seed, classes)),
        };
        if count < 2 {
            return Err(StatsError::TooFew { what, found: count, needed: 2 }.into());
        }
        let mut members = vec![Vec::new(); count];
        block_of_row.iter().enumerate().for_each(|(row, &block)| members[block as usize].push(row));
        let mut starts = vec![0];
        members.iter().for_each(|rows| starts.push(starts[starts.len() - 1] + rows.len()));
        Ok(Self { order: members.concat().into(), starts, made_of: what })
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
fn stretches(times: &[i64], most: usize) -> (Vec<u32>, usize) {
    let mut distinct = times.to_vec();
    distinct.sort_unstable();
    distinct.dedup();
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
