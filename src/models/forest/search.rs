//! The best split of one node among a few features.

use super::node::{Drawn, NodeTargets};
use crate::models::ensemble::{BinRange, Cell, CellRow, ClassTable, Cut, GAP, LANES, Lane, Limits, Rules, SlopeTable};

/// In a node of at most this many rows, bins are replaced by their ranks, so that its histogram is as short as it is.
const MOST_RANKED: usize = 64;

/// The bins of a small node are compared this many at a time.
const VECTOR: usize = 32;

/// The training rows.
pub(super) struct Features {
    /// Row by row, since a small node's rows are far apart.
    pub bins: Vec<u8>,
    /// By feature, how it splits and one past its highest bin.
    pub lanes: Vec<(Lane, usize)>,
}

/// The buffers are reused from node to node.
pub(super) struct Searcher {
    /// By lane, the bins of the node's rows.
    bins: [Vec<u8>; LANES],
    ranks: [[u8; MOST_RANKED]; LANES],
    slopes: Box<[CellRow; 1 << u8::BITS]>,
    classes: Vec<[i32; LANES]>,
}

impl Searcher {
    /// For nodes of up to `rows`.
    pub fn new(rows: usize) -> Self {
        Self {
            bins: std::array::from_fn(|_| vec![GAP; rows.max(MOST_RANKED)]),
            ranks: [[0; MOST_RANKED]; LANES],
            slopes: Box::new([CellRow::default(); 1 << u8::BITS]),
            classes: Vec::new(),
        }
    }

    /// The best split of `rows` on one of the `drawn` features, of which there is at most one to a lane.
    #[inline(always)]
    pub fn best_cut(
        &mut self,
        rows: &[Drawn],
        node: &NodeTargets,
        features: &Features,
        drawn: &[u32],
        rules: Rules,
    ) -> Option<Cut> {
        let (mut lanes, mut end) = ([Lane::Closed; LANES], 0);
        for (&feature, lane) in drawn.iter().zip(&mut lanes) {
            let (own, own_end) = features.lanes[feature as usize];
            (*lane, end) = (own, end.max(own_end));
        }
        let gather =
            [gather::<1>, gather::<2>, gather::<3>, gather::<4>, gather::<5>, gather::<6>, gather::<7>, gather::<8>];
        gather[drawn.len() - 1](rows, features, drawn, &mut self.bins);
        let is_ranked = rows.len() <= MOST_RANKED && rows.len() < end;
        if is_ranked {
            end = rows.len() + 1;
            lanes = lanes.map(|lane| if matches!(lane, Lane::Levels { .. }) { Lane::Levels { end } } else { lane });
            for (ranks, bins) in self.ranks.iter_mut().zip(&self.bins).take(drawn.len()) {
                if rows.len() <= VECTOR {
                    rank::<VECTOR>(bins, rows.len(), ranks)
                } else {
                    rank::<MOST_RANKED>(bins, rows.len(), ranks)
                }
            }
        }
        let keys =
            |lane: usize| if is_ranked { &self.ranks[lane][..rows.len()] } else { &self.bins[lane][..rows.len()] };

        let classes = node.class_totals.len();
        let cut = if classes == 0 {
            let sums = &mut *self.slopes;
            sums[..end].fill(CellRow::default());
            let add = [add::<1>, add::<2>, add::<3>, add::<4>, add::<5>, add::<6>, add::<7>, add::<8>];
            add[drawn.len() - 1](&std::array::from_fn(keys), &node.cells[..rows.len()], sums);
            rules.best_cut(&mut SlopeTable::new(&sums[..end], node.total, Limits::NONE), lanes)?
        } else {
            self.classes.clear();
            self.classes.resize((end + 1) * classes, [0; LANES]);
            let (left, weights) = self.classes.split_at_mut(classes);
            for lane in (0..LANES).take(drawn.len()) {
                for ((&key, &place), cell) in keys(lane).iter().zip(&node.places).zip(&node.cells) {
                    weights[usize::from(key) * classes + place as usize][lane] += cell.weight();
                }
            }
            rules.best_cut(&mut ClassTable { weights, totals: &node.class_totals, left }, lanes)?
        };
        Some(Cut { left: in_bins(cut.left, lanes[cut.lane], keys(cut.lane), &self.bins[cut.lane]), ..cut })
    }
}

/// Copies the bins that `rows` have in `N` features, each to its lane.
fn gather<const N: usize>(rows: &[Drawn], features: &Features, drawn: &[u32], lanes: &mut [Vec<u8>; LANES]) {
    let (all, width) = (&features.bins[..], features.lanes.len());
    let drawn: [usize; N] = std::array::from_fn(|lane| (drawn[lane] as usize).min(width - 1));
    let mut lanes = lanes.iter_mut();
    let lanes: [&mut [u8]; N] = std::array::from_fn(|_| &mut lanes.next().expect("N is at most LANES")[..rows.len()]);
    for (place, row) in rows.iter().enumerate() {
        let bins = &all[row.row as usize * width..][..width];
        for lane in 0..N {
            lanes[lane][place] = bins[drawn[lane]];
        }
    }
}

/// Adds each row's cell at its key in each of `N` lanes.
fn add<const N: usize>(keys: &[&[u8]; LANES], cells: &[Cell], sums: &mut [CellRow; 1 << u8::BITS]) {
    let keys: [&[u8]; N] = std::array::from_fn(|lane| &keys[lane][..cells.len()]);
    for (place, &cell) in cells.iter().enumerate() {
        for lane in 0..N {
            sums[usize::from(keys[lane][place])].0[lane] += cell;
        }
    }
}

/// A gap keeps rank 0. Any other of the first `rows` of `bins` gets 1 + the number that are lower.
#[inline(always)]
fn rank<const N: usize>(bins: &[u8], rows: usize, ranks: &mut [u8; MOST_RANKED]) {
    let all: [u8; N] = *bins.first_chunk().expect("the buffers are long enough to rank");
    let mut counts = all.map(|bin| u8::from(bin != GAP));
    for &other in &bins[..rows] {
        counts = std::array::from_fn(|row| counts[row] + u8::from(other < all[row]));
    }
    ranks[..N].copy_from_slice(&counts);
}

/// The bins that go left, if `left` is a range of the rows' `keys`.
#[inline(always)]
fn in_bins(left: BinRange, lane: Lane, keys: &[u8], bins: &[u8]) -> BinRange {
    let (mut last, mut next, mut lowest, mut beyond) = (GAP, u8::MAX, u8::MAX, 0_u32);
    for (&key, &bin) in keys.iter().zip(bins) {
        let is_beyond = u8::from(key > left.last());
        last = last.max(bin & is_beyond.wrapping_sub(1));
        next = next.min(bin | is_beyond.wrapping_sub(1));
        lowest = lowest.min(bin);
        beyond += u32::from(is_beyond);
    }
    match lane {
        Lane::Ordered => BinRange::new(left.first(), last).centred(
            (beyond > 0).then_some(next),
            lowest == GAP,
            2 * beyond as usize <= keys.len(),
        ),
        _ => BinRange::new(last, last),
    }
}
