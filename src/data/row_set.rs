use std::convert::Infallible;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use ndarray::{Array2, ArrayView2};
use rayon::prelude::*;

/// Rows divided among parts, each row in exactly one.
#[derive(Debug)]
pub(crate) struct Partition {
    part_of_row: Vec<u32>,
    /// Where each part starts in `by_part`, and where the last ends.
    starts: Vec<usize>,
    by_part: OnceLock<Vec<usize>>,
}

impl Partition {
    /// Every value in `part_of_row` must be below `parts`.
    pub fn new(part_of_row: Vec<u32>, parts: usize) -> Self {
        let starts = starts_of(&part_of_row, parts);
        Self { part_of_row, starts, by_part: OnceLock::new() }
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
        let by_part = self.by_part.get_or_init(|| self.sort_stretch(0..self.part_of_row.len()).1);
        &by_part[self.starts[part]..self.starts[part + 1]]
    }
}

/// Where each part would start, and the last end, if the rows were sorted by part.
fn starts_of(part_of_row: &[u32], parts: usize) -> Vec<usize> {
    let mut starts = count_codes(part_of_row, parts);
    starts.insert(0, 0);
    (0..parts).for_each(|part| starts[part + 1] += starts[part]);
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

/// Row positions, such as one side of a fold. Cheap to clone, and listed only when asked.
///
/// Collect one from positions, or convert a `Vec<usize>` or a range.
#[derive(Debug, Clone)]
pub struct RowSet(Members);

#[derive(Debug, Clone)]
enum Members {
    All(usize),
    Run(Range<usize>),
    AllBut { rows: usize, left_out: usize },
    Inside(Arc<Partition>, usize),
    Outside(Arc<Partition>, usize),
    Listed(Arc<Vec<usize>>),
}

impl RowSet {
    pub(crate) fn all(rows: usize) -> Self {
        Self(Members::All(rows))
    }

    pub(crate) fn all_but(rows: usize, left_out: usize) -> Self {
        Self(Members::AllBut { rows, left_out })
    }

    pub(crate) fn inside(partition: &Arc<Partition>, part: usize) -> Self {
        Self(Members::Inside(partition.clone(), part))
    }

    pub(crate) fn outside(partition: &Arc<Partition>, part: usize) -> Self {
        Self(Members::Outside(partition.clone(), part))
    }

    pub(crate) fn is_all(&self) -> bool {
        matches!(self.0, Members::All(_))
    }

    /// The number of rows, counting each copy of a repeated one.
    pub fn len(&self) -> usize {
        match &self.0 {
            Members::All(rows) => *rows,
            Members::Run(rows) => rows.len(),
            Members::AllBut { rows, .. } => rows - 1,
            Members::Inside(partition, part) => partition.size(*part),
            Members::Outside(partition, part) => partition.part_of_row.len() - partition.size(*part),
            Members::Listed(rows) => rows.len(),
        }
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The positions.
    pub fn to_vec(&self) -> Vec<usize> {
        match &self.0 {
            Members::Run(rows) => rows.clone().collect(),
            Members::Outside(partition, part) => {
                positions_where(&partition.part_of_row, |&of_row| of_row as usize != *part)
            }
            _ => self.map(|row| row),
        }
    }

    /// The positions, without a copy where this set alone holds a list of them.
    pub fn into_vec(self) -> Vec<usize> {
        match self.0 {
            Members::Listed(rows) => Arc::unwrap_or_clone(rows),
            _ => self.to_vec(),
        }
    }

    pub(crate) fn for_each(&self, mut visit: impl FnMut(usize)) {
        let Ok(()) = self.try_for_each(|row| {
            visit(row);
            Ok::<(), Infallible>(())
        });
    }

    pub(crate) fn try_for_each<E>(&self, mut visit: impl FnMut(usize) -> Result<(), E>) -> Result<(), E> {
        match &self.0 {
            Members::All(rows) => (0..*rows).try_for_each(visit),
            Members::Run(rows) => rows.clone().try_for_each(visit),
            Members::AllBut { rows, left_out } => (0..*left_out).chain(left_out + 1..*rows).try_for_each(visit),
            Members::Inside(partition, part) => partition.rows(*part).iter().copied().try_for_each(visit),
            Members::Outside(partition, part) => {
                let rows = partition.part_of_row.iter().enumerate();
                rows.filter(|(_, of_row)| **of_row as usize != *part).try_for_each(|(row, _)| visit(row))
            }
            Members::Listed(rows) => rows.iter().copied().try_for_each(visit),
        }
    }

    pub(crate) fn map<V>(&self, mut value: impl FnMut(usize) -> V) -> Vec<V> {
        let mut values = Vec::with_capacity(self.len());
        self.for_each(|row| values.push(value(row)));
        values
    }

    pub(crate) fn gather_shared<V: Copy>(&self, column: &Arc<Vec<V>>) -> Arc<Vec<V>> {
        if self.is_all() { column.clone() } else { Arc::new(self.map(|row| column[row])) }
    }

    /// These rows of row-major `x`.
    pub(crate) fn gather_matrix(&self, x: ArrayView2<'_, f64>) -> Array2<f64> {
        let (cells, width) = (x.to_slice().expect("features are row-major"), x.ncols());
        let mut gathered = Vec::with_capacity(self.len() * width);
        match width {
            1 => self.for_each(|row| gathered.push(cells[row])),
            _ => self.for_each(|row| gathered.extend_from_slice(&cells[row * width..][..width])),
        }
        Array2::from_shape_vec((self.len(), width), gathered).expect("one row of cells per row")
    }

    /// The rows at `positions` within this set.
    pub(crate) fn pick(&self, positions: &RowSet) -> Self {
        match &self.0 {
            _ if positions.is_all() => self.clone(),
            Members::All(_) => positions.clone(),
            _ => {
                let rows = self.to_vec();
                positions.map(|position| rows[position]).into()
            }
        }
    }
}

/// The positions of the values that are `wanted`, in order.
pub(crate) fn positions_where<V: Sync>(values: &[V], wanted: impl Fn(&V) -> bool + Sync) -> Vec<usize> {
    const CHUNK: usize = 1 << 16;
    let count = |chunk: &[V]| chunk.iter().filter(|value| wanted(value)).count();
    // Every position is written, and kept only if wanted, which leaves no branch to mispredict.
    let fill = |first: usize, chunk: &[V], positions: &mut [usize]| {
        let mut next = 0;
        for (position, value) in (first..).zip(chunk) {
            let Some(slot) = positions.get_mut(next) else { break };
            *slot = position;
            next += usize::from(wanted(value));
        }
    };
    if values.len() <= CHUNK {
        let mut positions = vec![0; count(values)];
        fill(0, values, &mut positions);
        return positions;
    }
    let counts: Vec<usize> = values.par_chunks(CHUNK).map(count).collect();
    let mut positions = vec![0; counts.iter().sum()];
    let mut rest = &mut positions[..];
    let parts: Vec<&mut [usize]> = counts.iter().filter_map(|&count| rest.split_off_mut(..count)).collect();
    let chunks = values.par_chunks(CHUNK).zip(parts).enumerate();
    chunks.for_each(|(number, (chunk, part))| fill(number * CHUNK, chunk, part));
    positions
}

impl From<Range<usize>> for RowSet {
    fn from(rows: Range<usize>) -> Self {
        Self(Members::Run(rows))
    }
}

impl From<Vec<usize>> for RowSet {
    fn from(rows: Vec<usize>) -> Self {
        Self(Members::Listed(Arc::new(rows)))
    }
}

impl FromIterator<usize> for RowSet {
    fn from_iter<I: IntoIterator<Item = usize>>(rows: I) -> Self {
        Vec::from_iter(rows).into()
    }
}
