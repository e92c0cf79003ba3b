//! Finding the leaves of many rows in one tree.

use std::ops::Range;

use super::binned::PADDING;
use super::{BinRange, Binned};
use crate::models::branch::{Branch, GROUP, descend};
use crate::numeric::simd::vectorised;

/// A sweep numbers nodes with a byte.
pub const MOST_SWEPT_NODES: usize = 1 << u8::BITS;

/// A sweep takes this many rows at a time, as several vectors.
const SWEPT: usize = PADDING;
const VECTOR: usize = 32;

/// Shows `visit` the place of each of `rows` among them, and its leaf.
#[inline(always)]
pub(in crate::models) fn locate(
    branches: &[Branch<BinRange>],
    binned: &Binned,
    rows: Range<usize>,
    mut visit: impl FnMut(usize, usize),
) {
    if branches.len() <= MOST_SWEPT_NODES {
        return sweep(
            branches,
            binned,
            rows,
            #[inline(always)]
            move |first, leaves| {
                for (place, &leaf) in leaves.iter().enumerate() {
                    visit(first + place, leaf.into());
                }
            },
        );
    }
    for first in rows.clone().step_by(GROUP) {
        let mut leaves = [0; GROUP];
        descend(
            &mut leaves,
            |_, node| branches[node],
            |walk, feature| binned.get((first + walk).min(rows.end - 1), feature),
        );
        (first..rows.end).zip(leaves).for_each(|(row, leaf)| visit(row - rows.start, leaf as usize));
    }
}

/// A branch, with each of its numbers repeated across a vector.
struct Swept<'a> {
    node: [u8; VECTOR],
    left: [u8; VECTOR],
    /// A row goes right if its bin + `shift` exceeds `last` as a signed byte. Most processors compare only those.
    shift: [u8; VECTOR],
    last: [i8; VECTOR],
    bins: &'a [[u8; SWEPT]],
}

/// Shows `visit` the leaves of `rows`, a run at a time, with the place among them at which the run starts.
///
/// Every test is put to every row, a vector of rows at a time. In a tree of at most [`MOST_SWEPT_NODES`], that is several
/// times faster than walking each row down.
#[inline(always)]
pub(super) fn sweep(
    branches: &[Branch<BinRange>],
    binned: &Binned,
    rows: Range<usize>,
    mut visit: impl FnMut(usize, &[u8]),
) {
    vectorised(
        #[inline(always)]
        move || {
            let mut splits = Vec::with_capacity(branches.len() / 2);
            for (node, branch @ &Branch { test, column, left }) in branches.iter().enumerate() {
                if branch.children(node).is_some() {
                    splits.push(Swept {
                        node: [node as u8; VECTOR],
                        left: [left as u8; VECTOR],
                        shift: [0x80_u8.wrapping_sub(test.first()); VECTOR],
                        last: [((test.last() - test.first()) ^ 0x80) as i8; VECTOR],
                        bins: binned.padded_from(rows.start, column as usize).as_chunks().0,
                    });
                }
            }
            for run in 0..rows.len().div_ceil(SWEPT) {
                let mut nodes = [[0; VECTOR]; SWEPT / VECTOR];
                for Swept { node, left, shift, last, bins } in &splits {
                    for (nodes, bins) in nodes.iter_mut().zip(bins[run].as_chunks::<VECTOR>().0) {
                        for row in 0..VECTOR {
                            let child = left[row] + u8::from(bins[row].wrapping_add(shift[row]) as i8 > last[row]);
                            nodes[row] = if nodes[row] == node[row] { child } else { nodes[row] };
                        }
                    }
                }
                visit(run * SWEPT, &nodes.as_flattened()[..SWEPT.min(rows.len() - run * SWEPT)]);
            }
        },
    );
}
