use std::convert::Infallible;
use std::ops::Range;
use std::sync::Arc;

use ndarray::{Array2, ArrayView2};

use super::{Partition, is_endless};
use crate::numeric::parallel;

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
            Members::Outside(partition, part) => partition.part_of_row().len() - partition.size(*part),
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
                positions_where(partition.part_of_row(), |&of_row| of_row as usize != *part)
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
                let rows = partition.part_of_row().iter().enumerate();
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

    /// Those of the rows that are `wanted`.
    pub(crate) fn filter(&self, mut wanted: impl FnMut(usize) -> bool) -> Self {
        let mut rows = self.to_vec();
        rows.retain(|&row| wanted(row));
        rows.into()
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

    /// The row at `position` within this set.
    fn get(&self, position: usize) -> usize {
        match &self.0 {
            Members::All(_) => position,
            Members::Run(rows) => rows.start + position,
            Members::AllBut { left_out, .. } => position + usize::from(position >= *left_out),
            Members::Inside(partition, part) => partition.rows(*part)[position],
            Members::Outside(partition, part) => {
                // The row is later than its position by the number of rows that were skipped before it.
                let skipped = partition.rows(*part);
                let (mut low, mut high) = (0, skipped.len());
                while low < high {
                    let middle = low.midpoint(high);
                    (low, high) = if skipped[middle] - middle <= position { (middle + 1, high) } else { (low, middle) };
                }
                position + low
            }
            Members::Listed(rows) => rows[position],
        }
    }

    /// The rows at `positions` within this set.
    pub(crate) fn pick(&self, positions: &RowSet) -> Self {
        /// Searching for one row costs about as much as listing this many.
        const SEARCH_COST: usize = 32;
        match &self.0 {
            _ if positions.is_all() => self.clone(),
            Members::All(_) => positions.clone(),
            Members::Outside(..) if positions.len() * SEARCH_COST > self.len() => {
                Self::from(self.to_vec()).pick(positions)
            }
            _ => positions.map(|position| self.get(position)).into(),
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
    let counts = parallel::map(values.chunks(CHUNK), count);
    let mut positions = vec![0; counts.iter().sum()];
    let mut rest = &mut positions[..];
    let parts: Vec<&mut [usize]> = counts.iter().filter_map(|&count| rest.split_off_mut(..count)).collect();
    let chunks = values.chunks(CHUNK).zip(parts).enumerate();
    parallel::map(chunks, |(number, (chunk, part))| fill(number * CHUNK, chunk, part));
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
        let rows = rows.into_iter();
        // An endless set runs past the last row, where every check of a split refuses it.
        if is_endless(&rows) { (0..usize::MAX).into() } else { Vec::from_iter(rows).into() }
    }
}
