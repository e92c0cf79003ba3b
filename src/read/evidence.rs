//! Choosing among the ways to read a source's cells: its decimal mark, or the order of its dates.

use super::sheet::{Cell, Cells};
use crate::numeric::parallel;

/// A column has ruled out a way once this many of its cells do not fit it.
const WITNESSES: usize = 1000;

/// What cells show about `N` ways to read them.
pub(super) struct Evidence<const N: usize> {
    /// The cells whose reading depends on the way.
    pub cells: usize,
    /// How many of them do not fit each way.
    misfits: [usize; N],
}

impl<const N: usize> Evidence<N> {
    const NONE: Self = Self { cells: 0, misfits: [0; N] };

    /// `fits` says which ways read a cell, if that matters for it.
    pub fn of<'a>(
        columns: impl Iterator<Item = &'a Cells>,
        fits: impl Fn(Cell<'_>) -> Option<[bool; N]> + Sync,
    ) -> Self {
        let of_column = |cells: &Cells| {
            let mut evidence = Self::NONE;
            for fits in cells.iter().filter_map(&fits).filter(|fits| fits.contains(&true)) {
                evidence = evidence.and(Self { cells: 1, misfits: fits.map(|fits| usize::from(!fits)) });
                if evidence.misfits.iter().filter(|&&count| count < WITNESSES).count() <= 1 {
                    break;
                }
            }
            evidence
        };
        parallel::map(columns, of_column).into_iter().fold(Self::NONE, Self::and)
    }

    fn and(self, other: Self) -> Self {
        Self {
            cells: self.cells + other.cells,
            misfits: std::array::from_fn(|way| self.misfits[way] + other.misfits[way]),
        }
    }

    /// The `ways` that fit best, among those that the training data `allowed`.
    ///
    /// If none does, the source is written in another way, or has bad cells. Unless most cells say so, all ways stay in
    /// doubt, so that one bad cell never changes the meaning of the others.
    pub fn narrow<W: Copy + PartialEq>(&self, ways: [W; N], allowed: &[W]) -> Vec<W> {
        let counted = || ways.into_iter().zip(self.misfits);
        let best =
            || counted().filter(|(_, count)| self.misfits.iter().all(|other| count <= other)).map(|(way, _)| way);
        if best().any(|way| allowed.contains(&way)) {
            best().filter(|way| allowed.contains(way)).collect()
        } else if counted().all(|(way, count)| !allowed.contains(&way) || 2 * count > self.cells) {
            best().collect()
        } else {
            ways.into()
        }
    }
}
