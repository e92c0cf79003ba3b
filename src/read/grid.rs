//! The feature matrix while it is being read.
//!
//! Fresh memory costs about as much as parsing does, so plain numbers go straight to their place in the matrix.

use ndarray::{Array2, ArrayView1, aview1};
use rayon::prelude::*;

/// One column's numbers, with NaN for gaps.
pub(super) enum Values<'a> {
    /// They are in this slot of the grid.
    Placed {
        slot: usize,
        gaps: usize,
    },
    Listed(Vec<f64>),
    /// Each row has the value of its entry.
    Coded {
        entries: &'a [u32],
        of_entry: Vec<f64>,
    },
}

impl Values<'_> {
    pub fn gaps(&self) -> usize {
        match self {
            Self::Placed { gaps, .. } => *gaps,
            Self::Listed(values) => values.iter().filter(|value| value.is_nan()).count(),
            Self::Coded { of_entry, .. } if !of_entry.iter().any(|value| value.is_nan()) => 0,
            Self::Coded { entries, of_entry } => {
                entries.iter().filter(|&&entry| of_entry[entry as usize].is_nan()).count()
            }
        }
    }

    /// The values, given the `grid` that holds those that are placed.
    pub fn view<'v>(&'v self, grid: &'v Array2<f64>) -> ndarray::CowArray<'v, f64, ndarray::Ix1> {
        match self {
            Self::Placed { slot, .. } => grid.column(*slot).into(),
            Self::Listed(values) => aview1(values).into(),
            Self::Coded { entries, of_entry } => {
                ArrayView1::from(*entries).mapv(|entry| of_entry[entry as usize]).into()
            }
        }
    }
}

/// `grid` with only the slots of `columns`, which are in order, and with their values in them.
pub(super) fn complete(grid: Array2<f64>, columns: &[(usize, Values<'_>)]) -> Array2<f64> {
    /// Columns are written to this many rows at a time, which stay in the cache.
    const BLOCK: usize = 128;
    let ((rows, slots), width) = (grid.dim(), columns.len());
    let kept: Vec<usize> = columns.iter().map(|&(slot, _)| slot).collect();
    let mut cells = grid.into_raw_vec_and_offset().0;
    cells.par_chunks_mut(BLOCK * slots).enumerate().for_each(|(block, cells)| {
        for (slot, values) in columns {
            let places = cells.chunks_exact_mut(slots).map(|row| &mut row[*slot]);
            match values {
                Values::Placed { .. } => {}
                Values::Listed(values) => {
                    places.zip(&values[block * BLOCK..]).for_each(|(place, &value)| *place = value)
                }
                Values::Coded { entries, of_entry } => {
                    places.zip(&entries[block * BLOCK..]).for_each(|(place, &entry)| *place = of_entry[entry as usize]);
                }
            }
        }
        if width < slots {
            for row in 0..cells.len() / slots {
                kept.iter()
                    .enumerate()
                    .for_each(|(place, slot)| cells[row * width + place] = cells[row * slots + slot]);
            }
        }
    });
    if width < slots {
        for first in (0..rows).step_by(BLOCK) {
            cells.copy_within(first * slots..first * slots + BLOCK.min(rows - first) * width, first * width);
        }
    }
    cells.truncate(rows * width);
    cells.shrink_to_fit();
    Array2::from_shape_vec((rows, width), cells).expect("there is a cell for each row and column")
}
