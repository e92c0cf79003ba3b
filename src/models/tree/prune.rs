//! Reading smaller trees off a grown one.

use super::nodes::{Nodes, Summary};
use crate::models::branch::Branch;

/// The price of a leaf in cost-complexity pruning.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Pruning {
    Penalty(f64),
    /// A share of the least penalty that prunes the tree to its root.
    Ratio(f64),
}

/// For each node, the node that answers for it once the tree is cut at `max_depth` and pruned: itself or an ancestor.
pub(super) fn stops(nodes: &Nodes, max_depth: usize, pruning: Pruning) -> Vec<u32> {
    let mut depths = vec![0; nodes.len()];
    for node in 0..nodes.len() {
        nodes.children(node).into_iter().flatten().for_each(|child| depths[child] = depths[node] + 1);
    }
    let within_depth: Vec<bool> = depths.into_iter().map(|depth: usize| depth < max_depth).collect();
    let penalty = match pruning {
        Pruning::Penalty(penalty) => penalty,
        Pruning::Ratio(ratio) => ratio * largest_penalty(nodes, &within_depth),
    };
    let is_split = if penalty > 0.0 {
        best_subtrees(nodes, &within_depth, penalty).iter().map(|subtree| subtree.splits > 0.0).collect()
    } else {
        within_depth
    };
    let mut stops = vec![0; nodes.len()];
    for node in 0..nodes.len() {
        let goes_on = stops[node] as usize == node && is_split[node];
        for child in nodes.children(node).into_iter().flatten() {
            stops[child] = if goes_on { child as u32 } else { stops[node] };
        }
    }
    stops
}

#[derive(Clone, Copy, Default)]
struct Subtree {
    gain: f64,
    splits: f64,
}

/// Under each node, the smallest subtree that minimises impurity + `penalty` × leaves.
fn best_subtrees(nodes: &Nodes, within_depth: &[bool], penalty: f64) -> Vec<Subtree> {
    let mut best = vec![Subtree::default(); nodes.len()];
    for node in (0..nodes.len()).rev().filter(|&node| within_depth[node]) {
        let Some([left, right]) = nodes.children(node) else { continue };
        let gain = nodes.gain(node) + best[left].gain + best[right].gain;
        let splits = 1.0 + best[left].splits + best[right].splits;
        if gain / splits > penalty {
            best[node] = Subtree { gain, splits };
        }
    }
    best
}

/// The highest gain per split of any subtree at the root. Each round's subtree is smaller than the last.
fn largest_penalty(nodes: &Nodes, within_depth: &[bool]) -> f64 {
    let mut penalty = 0.0;
    loop {
        match best_subtrees(nodes, within_depth, penalty)[0] {
            Subtree { splits: 0.0, .. } => return penalty,
            Subtree { gain, splits } => penalty = gain / splits,
        }
    }
}

/// A copy of `nodes` without those that an ancestor answers for.
pub(super) fn trimmed(nodes: &Nodes, stops: &[u32]) -> Nodes {
    let mut kept = Nodes::default();
    let mut pending = vec![(0, kept.add_leaf())];
    while let Some((node, copy)) = pending.pop() {
        let first_share = kept.shares.len();
        kept.shares.extend(nodes.shares_of(node));
        kept.summaries[copy] = Summary { shares: first_share..kept.shares.len(), ..nodes.summaries[node] };
        if let Some(children) = nodes.children(node).filter(|&[left, _]| stops[left] as usize == left) {
            kept.branches[copy] = Branch { left: kept.len() as u32, ..nodes.branches[node] };
            pending.extend(children.map(|child| (child, kept.add_leaf())));
        }
    }
    kept
}
