//! Growing one tree of a forest, depth first.

use std::ops::Range;

use super::bag::Bags;
use super::fitted::lists_classes;
use super::node::{Drawn, NodeTargets};
use super::search::{Features, Searcher};
use crate::error::ModelError;
use crate::models::branch::{Branch, Test};
use crate::models::ensemble::{BinRange, BinTree, ClassShares, Cut, LANES, Leaves, Rules, Sample, partition};
use crate::numeric::random::Random;
use crate::numeric::simd::vectorised;

/// What all trees of a forest are grown from.
pub(super) struct Grower<'a> {
    pub sample: &'a Sample<'a>,
    /// In the units of the leaves.
    pub targets: Vec<f64>,
    pub features: Features,
    pub bags: Bags,
    /// The number of features that a split chooses among.
    pub tried: usize,
    pub max_depth: usize,
    pub min_leaf_size: usize,
    pub is_extremely_randomised: bool,
}

/// What one tree needs to find its splits.
struct Workspace {
    random: Random,
    /// In the order of the last draw.
    features: Vec<u32>,
    targets: NodeTargets,
    searcher: Searcher,
}

impl Grower<'_> {
    pub fn grow(&self, number: usize) -> Result<BinTree, ModelError> {
        self.sample.cancel.check()?;
        let (mut counts, random) = self.bags.draw(number);
        if self.is_extremely_randomised {
            counts.fill(1);
        }
        let drawn = self.targets.iter().zip(&self.sample.weights).zip(&counts);
        let (mut rows, mut taken) = (vec![Drawn::default(); counts.len()], 0);
        for (row, ((&target, &weight), &count)) in drawn.enumerate() {
            rows[taken] = Drawn { row: row as u32, count, target: target as f32, weight: 0.0 }.weighing(weight);
            taken += usize::from(count > 0);
        }
        let lists_classes = lists_classes(self.sample.classes());
        let features = (0..self.features.lanes.len() as u32).collect();
        let space =
            Workspace { random, features, targets: NodeTargets::new(lists_classes), searcher: Searcher::new(taken) };
        vectorised(
            #[inline(always)]
            || self.grow_on(&mut rows[..taken], space, lists_classes),
        )
    }

    #[inline(always)]
    fn grow_on(&self, all: &mut [Drawn], mut space: Workspace, lists_classes: bool) -> Result<BinTree, ModelError> {
        let (mut branches, mut spare) = (vec![Branch::leaf(0)], vec![Drawn::default(); all.len()]);
        let (mut leaves, mut shares) = (Vec::new(), Vec::new());
        let mut pending: Vec<(usize, Range<usize>, usize)> = vec![(0, 0..all.len(), 0)];
        while let Some((node, part, depth)) = pending.pop() {
            self.sample.cancel.check()?;
            let rows = &mut all[part.clone()];
            space.targets.summarise(rows);
            let may_split =
                depth < self.max_depth && space.targets.draws / 2 >= self.min_leaf_size && !space.targets.is_pure();
            if may_split && let Some((feature, test)) = self.best_split(rows, &mut space) {
                let (bins, width) = (&self.features.bins[feature..], self.features.lanes.len());
                let on_left = partition(rows, &mut spare, move |row| test.sends_right(bins[row.row as usize * width]));
                let (middle, left) = (part.start + on_left, branches.len());
                branches[node] = Branch { test, column: feature as u32, left: left as u32 };
                branches.extend([left, left + 1].map(Branch::leaf));
                pending.extend([(left + 1, middle..part.end, depth + 1), (left, part.start..middle, depth + 1)]);
            } else {
                if let Some(weights) = &self.sample.uncapped_weights {
                    rows.iter_mut().for_each(|drawn| *drawn = drawn.weighing(weights[drawn.row as usize]));
                    space.targets.summarise(rows);
                }
                let (NodeTargets { weight, tally, .. }, first) = (&space.targets, shares.len() as u32);
                shares.extend(tally.present.iter().map(|&(class, own)| (class, (own / weight) as f32)));
                leaves.push((node, *weight as f32, space.targets.mean() as f32, first..shares.len() as u32));
            }
        }
        let (mut weights, mut values) = (vec![0.0; branches.len()], vec![0.0; branches.len()]);
        let mut parts = vec![0..0; if lists_classes { branches.len() } else { 0 }];
        for (node, weight, mean, part) in leaves {
            (weights[node], values[node]) = (weight, mean);
            parts.get_mut(node).into_iter().for_each(|own| *own = part.clone());
        }
        Ok(BinTree::new(
            branches,
            weights,
            if lists_classes { Leaves::Classes(ClassShares { parts, shares }) } else { Leaves::Values(values) },
        ))
    }

    /// The feature and test that split `rows` best, among those drawn.
    #[inline(always)]
    fn best_split(&self, rows: &[Drawn], space: &mut Workspace) -> Option<(usize, BinRange)> {
        let Workspace { random, features, targets, searcher } = space;
        targets.quantise(rows);
        let rules = Rules::new(targets.draws, targets.total.weight(), self.min_leaf_size as f64, 0.0);
        let (mut best, mut drawn): (Option<(usize, Cut)>, usize) = (None, 0);
        while drawn < features.len() && (drawn < self.tried || best.is_none()) {
            let wanted = if drawn < self.tried { self.tried - drawn } else { self.tried };
            let count = wanted.min(LANES).min(features.len() - drawn);
            (drawn..drawn + count).for_each(|place| _ = random.draw(features, place));
            let rules = rules.with_random_thresholds(self.is_extremely_randomised.then(|| random.bits()));
            if let Some(cut) = searcher.best_cut(rows, targets, &self.features, &features[drawn..drawn + count], rules)
                && best.is_none_or(|(_, best)| cut.score > best.score)
            {
                best = Some((features[drawn + cut.lane] as usize, cut));
            }
            drawn += count;
        }
        best.map(|(feature, cut)| (feature, cut.left))
    }
}
