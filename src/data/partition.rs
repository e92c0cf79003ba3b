use std::ops::Range;

use crate::numeric::once::Once;
use crate::numeric::order::{accumulate, code_bound};

/// Rows divided among parts, each row in exactly one.
#[derive(Debug)]
pub(crate) struct Partition {
    part_of_row: Vec<u32>,
    /// Where each part starts in `by_part`, and where the last ends.
    starts: Vec<usize>,
    by_part: Once<Vec<usize>>,
}

impl Partition {
    /// Every value in `part_of_row` must be below `parts`.
    pub fn new(part_of_row: Vec<u32>, parts: usize) -> Self {
        let starts = starts_of(&part_of_row, parts);
        Self { part_of_row, starts, by_part: Once::default() }
    }

    /// A part for each code that occurs, in increasing order.
    pub fn by_code(codes: &[u32]) -> Self {
        Self::new(codes.to_vec(), code_bound(codes)).without_empty_parts()
    }

    /// Renumbers the parts that have rows, keeping their order.
    pub fn without_empty_parts(self) -> Self {
        let Self { mut part_of_row, mut starts, by_part } = self;
        let used: Vec<usize> = (0..starts.len() - 1).filter(|&part| starts[part] < starts[part + 1]).collect();
        if used.last().is_some_and(|&last| last >= used.len()) {
            let mut ranks = vec![0; starts.len()];
            used.iter().zip(0..).for_each(|(&part, rank)| ranks[part] = rank);
            part_of_row.iter_mut().for_each(|part| *part = ranks[*part as usize]);
        }
        starts.dedup();
        Self { part_of_row, starts, by_part }
    }

    pub fn parts(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn part_of_row(&self) -> &[u32] {
        &self.part_of_row
    }

    pub fn size(&self, part: usize) -> usize {
        self.starts[part + 1] - self.starts[part]
    }

    /// Where each part starts and the last ends, and the rows of `stretch` sorted by part.
    pub fn sort_stretch(&self, stretch: Range<usize>) -> (Vec<usize>, Vec<usize>) {
        let parts = &self.part_of_row[stretch.clone()];
        let starts = starts_of(parts, self.parts());
        let (mut next, mut sorted) = (starts.clone(), vec![0; parts.len()]);
        for (row, &part) in stretch.zip(parts) {
            sorted[next[part as usize]] = row;
            next[part as usize] += 1;
        }
        (starts, sorted)
    }

    /// The rows of one part, in order.
    pub fn rows(&self, part: usize) -> &[usize] {
        let by_part = self.by_part.get_or_make(|| self.sort_stretch(0..self.part_of_row.len()).1);
        &by_part[self.starts[part]..self.starts[part + 1]]
    }
}

/// Where each part would start, and the last end, if the rows were sorted by part.
fn starts_of(part_of_row: &[u32], parts: usize) -> Vec<usize> {
    let mut starts = count_codes(part_of_row, parts);
    starts.push(0);
    accumulate(&mut starts);
    starts
}

/// How often each of `0..bound` occurs in `codes`.
pub(crate) fn count_codes(codes: &[u32], bound: usize) -> Vec<usize> {
    // With one counter per code, each step through a run of equal codes would wait for the step before.
    const LANES: usize = 4;
    let mut counts = vec![[0; LANES]; bound];
    let (chunks, rest) = codes.as_chunks::<LANES>();
    for chunk in chunks {
        (0..LANES).for_each(|lane| counts[chunk[lane] as usize][lane] += 1);
    }
    rest.iter().for_each(|&code| counts[code as usize][0] += 1);
    counts.iter().map(|lanes| lanes.iter().sum()).collect()
}
