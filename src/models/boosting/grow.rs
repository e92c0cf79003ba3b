//! Growing one tree, the best leaf first.

use std::ops::Range;

use super::Recipe;
use super::histogram::{Histogram, Layout, Query, Split};
use super::slopes::is_thinned;
use crate::data::Cancel;
use crate::error::ModelError;
use crate::models::branch::{Branch, Test};
use crate::models::ensemble::{BinRange, Binned, Cell, Rules, partition};
use crate::numeric::random::Random;

/// Leaves keep their histograms, to find their children's by subtraction, while those take no more than this.
const MOST_KEPT_BYTES: usize = 1 << 27;

/// Memory that one tree leaves to the next.
pub(super) struct Workspace {
    /// By row. That of a row which the tree is not grown on is empty.
    pub cells: Vec<Cell>,
    /// The rows of the tree, leaf by leaf.
    rows: Vec<u32>,
    spare_rows: Vec<u32>,
    /// The cells of one node's rows.
    gathered: Vec<Cell>,
    spare_histograms: Vec<Histogram>,
    /// The features, in the order of the last draw.
    features: Vec<u32>,
}

impl Workspace {
    pub fn new(rows: usize) -> Self {
        let (cells, spare_rows) = (vec![Cell::default(); rows], vec![0; rows]);
        Self {
            gathered: cells.clone(),
            cells,
            rows: spare_rows.clone(),
            spare_rows,
            spare_histograms: Vec::new(),
            features: Vec::new(),
        }
    }

    /// Lists the rows that have a cell.
    fn list_rows(&mut self) -> usize {
        let mut taken = 0;
        for (row, cell) in self.cells.iter().enumerate() {
            self.rows[taken] = row as u32;
            taken += usize::from(cell.weight() > 0);
        }
        taken
    }
}

/// A leaf of the tree so far.
struct Leaf {
    node: usize,
    /// Its part of [`Workspace::rows`].
    rows: Range<usize>,
    total: Cell,
    depth: usize,
    /// Its best split, if that lowers the loss, and by how much.
    split: Option<(Split, f64)>,
    histogram: Option<Histogram>,
}

pub(super) struct Grower<'a> {
    pub recipe: &'a Recipe,
    pub layout: &'a Layout,
    pub binned: &'a Binned,
    pub features: usize,
    /// In the units of the cells' weights.
    pub penalty: f64,
    /// Thinning lowers it, since each row that is kept then stands for several.
    pub min_leaf_size: f64,
    pub random: Random,
    pub space: &'a mut Workspace,
}

impl Grower<'_> {
    /// Grows a tree on the workspace's cells.
    pub fn grow(mut self, cancel: Cancel<'_>) -> Result<Vec<Branch<BinRange>>, ModelError> {
        self.space.features.clear();
        self.space.features.extend(0..self.features as u32);
        let mut root = Leaf::new(0, 0..self.space.list_rows(), 0);
        if is_thinned(self.binned.rows()) {
            self.min_leaf_size *=
                (root.rows.len() as f64 / (self.recipe.row_share * self.binned.rows() as f64)).min(1.0);
        }
        self.gather(&mut root);
        self.search(&mut root, None);
        let (mut branches, mut leaves) = (vec![Branch::leaf(0)], vec![root]);
        let most_kept = MOST_KEPT_BYTES / self.layout.histogram_bytes().max(1);
        while let Some((place, Split { feature, left, .. })) = best_split(&leaves) {
            cancel.check()?;
            let Leaf { node, rows, total, depth, histogram, .. } = leaves.swap_remove(place);
            let first = branches.len();
            branches[node] = Branch { test: left, column: feature as u32, left: first as u32 };
            branches.extend([first, first + 1].map(Branch::leaf));

            if leaves.len() + 2 == self.recipe.max_leaves {
                self.space.spare_histograms.extend(histogram);
                break;
            }

            let Workspace { rows: all, spare_rows, .. } = self.space;
            let bins = self.binned.feature(feature);
            let middle = rows.start
                + partition(&mut all[rows.clone()], spare_rows, move |row| left.sends_right(bins[row as usize]));
            let mut children = [(first, rows.start..middle), (first + 1, middle..rows.end)];
            children.sort_by_key(|(_, rows)| rows.len());
            let [mut small, mut large] = children.map(|(node, rows)| Leaf::new(node, rows, depth + 1));
            self.gather(&mut small);
            (large.total, large.histogram) = (total - small.total, histogram);
            if large.histogram.is_some() {
                self.search(&mut small, Some(&mut large));
            } else {
                self.search(&mut small, None);
                self.gather(&mut large);
                self.search(&mut large, None);
            }
            for mut leaf in [small, large] {
                if leaf.split.is_none() || leaves.len() >= most_kept {
                    self.space.spare_histograms.extend(leaf.histogram.take());
                }
                leaves.push(leaf);
            }
        }
        self.space.spare_histograms.extend(leaves.iter_mut().filter_map(|leaf| leaf.histogram.take()));
        Ok(branches)
    }

    /// Lines up the cells of `leaf`, and adds them up.
    fn gather(&mut self, leaf: &mut Leaf) {
        let Workspace { cells, rows, gathered, .. } = self.space;
        let (cells, slots) = (&cells[..], gathered.iter_mut().zip(&rows[leaf.rows.clone()]));
        let copy = |(slot, &row): (&mut Cell, &u32)| {
            *slot = cells[row as usize];
            *slot
        };
        leaf.total = slots.map(copy).sum();
    }

    /// Finds the best split of the leaf that was last gathered, and of a `sibling` that holds their parent's histogram.
    fn search(&mut self, leaf: &mut Leaf, mut sibling: Option<&mut Leaf>) {
        let queries = [self.query(leaf), sibling.as_ref().and_then(|sibling| self.query(sibling))];
        if queries.iter().all(Option::is_none) {
            return;
        }
        let Workspace { rows, gathered, spare_histograms, .. } = self.space;
        let own = leaf.histogram.insert(spare_histograms.pop().unwrap_or_else(|| self.layout.new_histogram()));
        let parent = sibling.as_mut().and_then(|sibling| sibling.histogram.as_mut());
        let splits =
            self.layout.sum_and_search(&rows[leaf.rows.clone()], &gathered[..leaf.rows.len()], own, parent, queries);
        for (leaf, split) in [Some(leaf), sibling].into_iter().flatten().zip(splits) {
            let (slope, weight) = (f64::from(leaf.total.slope()), f64::from(leaf.total.weight()));
            // A score is the gain times the penalised weight, but for what the second leaf adds to the penalty.
            let cost = slope * slope * self.penalty / (weight + self.penalty);
            let gain = |split: Split| (split, (f64::from(split.score) - cost) / (weight + 2.0 * self.penalty));
            leaf.split = split.map(gain).filter(|&(_, gain)| gain > 0.0);
        }
    }

    /// `None` if `leaf` may not be split.
    fn query(&mut self, leaf: &Leaf) -> Option<Query> {
        let Recipe { max_depth, column_share, random_thresholds, .. } = *self.recipe;
        if leaf.depth >= max_depth || ((leaf.rows.len() / 2) as f64) < self.min_leaf_size.max(1.0) || self.features == 0
        {
            return None;
        }
        let mut is_open = Vec::new();
        if column_share < 1.0 {
            is_open.resize(self.features, false);
            for place in 0..(column_share * self.features as f64).ceil() as usize {
                is_open[self.random.draw(&mut self.space.features, place) as usize] = true;
            }
        }
        let rules = Rules::new(leaf.rows.len(), leaf.total.weight(), self.min_leaf_size, self.penalty);
        Some(Query { rules, total: leaf.total, is_open, seed: random_thresholds.then(|| self.random.bits()) })
    }
}

impl Leaf {
    fn new(node: usize, rows: Range<usize>, depth: usize) -> Self {
        Self { node, rows, total: Cell::default(), depth, split: None, histogram: None }
    }
}

/// The place of the leaf whose split gains most, and that split.
fn best_split(leaves: &[Leaf]) -> Option<(usize, Split)> {
    let splits = leaves.iter().enumerate().filter_map(|(place, leaf)| Some((place, leaf.split?)));
    splits.max_by(|a, b| a.1.1.total_cmp(&b.1.1)).map(|(place, (split, _))| (place, split))
}
