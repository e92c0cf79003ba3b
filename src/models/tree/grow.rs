//! Growing a tree from sorted columns.
//!
//! A node owns its rows' samples and orders, side by side in memory and numbered from 0. A split deals
//! them into spare buffers, which its children own. So small nodes stay in cache, and threads share nothing.

use std::sync::Arc;

use ndarray::ArrayView2;

use super::nodes::Nodes;
use super::order::{Orders, SERIAL_ENTRIES, orders_per_job, partition, row_of};
use super::scan::{Buffers, Cut, Scanner};
use super::targets::{Impurity, NodeTargets, Sample};
use crate::data::Cancel;
use crate::error::{ModelError, Result};
use crate::models::branch::{Branch, threshold_between};
use crate::numeric::parallel;

/// Everything that decides how a tree grows, apart from its rows.
pub(super) struct Grower<'a> {
    pub x: ArrayView2<'a, f64>,
    pub impurity: Impurity,
    pub weighted: bool,
    pub max_depth: usize,
    pub min_leaf_size: usize,
    pub scanner: Scanner,
    pub cancel: Cancel<'a>,
}

/// A buffer in use, and a spare one of the same length.
struct Paired<'a, V> {
    used: &'a mut [V],
    spare: &'a mut [V],
}

impl<'a, V> Paired<'a, V> {
    /// The two sides, once `left` and then `right` items have been dealt into the spare buffer.
    fn into_sides(self, left: usize, right: usize) -> [Self; 2] {
        let (used, spare) = (self.spare.split_at_mut(left), self.used.split_at_mut(left));
        [Self { used: used.0, spare: spare.0 }, Self { used: &mut used.1[..right], spare: &mut spare.1[..right] }]
    }
}

/// A node that is yet to be summarised and split.
struct Bud<'a> {
    node: usize,
    depth: usize,
    samples: Paired<'a, Sample>,
    /// One order for each of `columns`.
    orders: Paired<'a, u32>,
    /// The columns that might still be cut.
    columns: Arc<[u32]>,
}

impl Bud<'_> {
    fn is_large(&self) -> bool {
        self.orders.used.len() > SERIAL_ENTRIES
    }
}

#[derive(Default)]
struct Workspace {
    targets: NodeTargets,
    buffers: Buffers,
    /// The best cut of each of the node's columns.
    cuts: Vec<Option<Cut>>,
    moves: Vec<u32>,
}

impl Grower<'_> {
    /// `orders` numbers the rows as `samples` lists them.
    pub fn grow(&self, mut samples: Vec<Sample>, mut orders: Orders) -> Result<Nodes> {
        let (mut spare_samples, mut spare_orders) = (samples.clone(), vec![0; orders.entries.len()]);
        let mut nodes = Nodes::default();
        let mut buds = vec![Bud {
            node: nodes.add_leaf(),
            depth: 0,
            samples: Paired { used: &mut samples, spare: &mut spare_samples },
            orders: Paired { used: &mut orders.entries, spare: &mut spare_orders },
            columns: (0..self.x.ncols() as u32).collect(),
        }];
        // Large nodes are split a level at a time. The small ones wait, to be shared among the threads at once.
        let mut small = Vec::new();
        while !(buds.is_empty() && small.is_empty()) {
            small.extend(buds.extract_if(.., |bud| !bud.is_large()));
            let round = std::mem::take(if buds.is_empty() { &mut small } else { &mut buds });
            let pieces = parallel::map(round, |bud| (bud.node, self.piece(bud)));
            self.cancel.check()?;
            for (leaf, (piece, unfinished)) in pieces {
                let offset = nodes.graft(leaf, piece);
                buds.extend(unfinished.into_iter().map(|bud| Bud { node: bud.node + offset, ..bud }));
            }
            if !nodes.summaries[0].impurity.is_finite() {
                return Err(ModelError::Overflow.into());
            }
        }
        Ok(nodes)
    }

    /// The whole subtree of a small node, or one split of a large one and the buds that it leaves.
    fn piece<'a>(&self, root: Bud<'a>) -> (Nodes, Vec<Bud<'a>>) {
        let (mut piece, mut workspace, is_large) = (Nodes::default(), Workspace::default(), root.is_large());
        let mut buds = vec![Bud { node: piece.add_leaf(), ..root }];
        while let Some(bud) = buds.pop().filter(|_| !self.cancel.is_raised()) {
            buds.extend(self.split(bud, &mut piece, &mut workspace).into_iter().flatten());
            if is_large {
                break;
            }
        }
        (piece, buds)
    }

    fn may_split(&self, samples: &[Sample], depth: usize) -> bool {
        depth < self.max_depth
            && samples.len() / 2 >= self.min_leaf_size
            && samples.iter().any(|sample| sample.target != samples[0].target)
    }

    fn split<'a>(&self, mut bud: Bud<'a>, piece: &mut Nodes, workspace: &mut Workspace) -> Option<[Bud<'a>; 2]> {
        let (samples, rows) = (&*bud.samples.used, bud.samples.used.len());
        piece.summaries[bud.node] = workspace.targets.summarise(samples, self.impurity, &mut piece.shares);
        if !self.may_split(samples, bud.depth) {
            return None;
        }
        workspace.targets.prepare(samples, &piece.summaries[bud.node], self.impurity, self.weighted);
        let (position, Cut { left_rows, .. }) = self.best_cut(&bud, workspace)?;

        let (column, order) = (bud.columns[position], &bud.orders.used[position * rows..][..rows]);
        let value = |place: usize| self.x[[samples[row_of(order[place])].row, column as usize]];
        let threshold = threshold_between(value(left_rows - 1), value(left_rows));
        let children = [piece.add_leaf(), piece.add_leaf()];
        piece.branches[bud.node] = Branch { test: threshold, column, left: children[0] as u32 };

        deal_samples(&mut bud.samples, &order[left_rows..], &mut workspace.moves);
        let (depth, right_rows) = (bud.depth + 1, rows - left_rows);
        let [left_samples, right_samples] = bud.samples.into_sides(left_rows, right_rows);
        let goes_on = self.may_split(left_samples.used, depth) || self.may_split(right_samples.used, depth);
        // A column with no cut here has none further down.
        let live = (0..bud.columns.len()).filter(|&position| goes_on && workspace.cuts[position].is_some());
        let columns = match live.clone().count() {
            count if count == bud.columns.len() => bud.columns,
            _ => live.clone().map(|position| bud.columns[position]).collect(),
        };
        deal_orders(&mut bud.orders, live, [left_rows, right_rows], columns.len(), &workspace.moves, self.cancel);
        let [left_orders, right_orders] = bud.orders.into_sides(left_rows * columns.len(), right_rows * columns.len());
        Some([
            Bud { node: children[0], depth, samples: left_samples, orders: left_orders, columns: columns.clone() },
            Bud { node: children[1], depth, samples: right_samples, orders: right_orders, columns },
        ])
    }

    /// The best cut, and its column's position among the node's. A tie goes to the first column.
    fn best_cut(&self, bud: &Bud<'_>, workspace: &mut Workspace) -> Option<(usize, Cut)> {
        let (Workspace { targets, buffers, cuts, .. }, rows) = (workspace, bud.samples.used.len());
        let scan = |buffers: &mut Buffers, order: &[u32]| self.scanner.best_cut(order, targets, buffers);
        cuts.clear();
        if bud.is_large() {
            let orders = bud.orders.used.chunks(rows);
            *cuts = parallel::map_in_batches(orders, orders_per_job(rows), |order| {
                self.cancel.check().ok()?;
                scan(&mut Buffers::default(), order)
            });
        } else {
            cuts.extend(bud.orders.used.chunks(rows).map(|order| scan(buffers, order)));
        }
        let found = cuts.iter().enumerate().filter_map(|(position, cut)| Some((position, (*cut)?)));
        found.reduce(|best, next| if next.1.score > best.1.score { next } else { best })
    }
}

/// Deals the samples, those of the entries in `right` last, and records the `moves` that [`partition`] follows.
fn deal_samples(samples: &mut Paired<'_, Sample>, right: &[u32], moves: &mut Vec<u32>) {
    moves.clear();
    moves.resize(samples.used.len(), 0);
    right.iter().for_each(|&entry| moves[row_of(entry)] = 1);
    let (left_rows, mut on_right) = (moves.len() - right.len(), 0);
    for (row, (moved, sample)) in moves.iter_mut().zip(&*samples.used).enumerate() {
        let goes_right = *moved as usize;
        let new_row = std::hint::select_unpredictable(goes_right == 1, on_right, row - on_right);
        samples.spare[goes_right * left_rows + new_row] = *sample;
        *moved |= (new_row as u32) << 1;
        on_right += goes_right;
    }
}

/// Deals the `count` orders at the positions in `live`: all their left parts, and then all their right parts.
fn deal_orders(
    orders: &mut Paired<'_, u32>,
    live: impl Iterator<Item = usize>,
    [left_rows, right_rows]: [usize; 2],
    count: usize,
    moves: &[u32],
    cancel: Cancel<'_>,
) {
    let (used, rows) = (&*orders.used, moves.len());
    let (left, right) = orders.spare.split_at_mut(left_rows * count);
    let jobs = live.zip(left.chunks_mut(left_rows).zip(right.chunks_mut(right_rows)));
    let deal = |(position, (left, right))| partition(&used[position * rows..][..rows], moves, left, right);
    if count * rows > SERIAL_ENTRIES {
        parallel::map_in_batches(jobs, orders_per_job(rows), |job| cancel.check().map(|()| deal(job)));
    } else {
        jobs.for_each(deal);
    }
}
