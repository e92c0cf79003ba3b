//! The stored form of an [`Ensemble`].

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::binning::{Coding, Feature};
use super::edges::{Edges, MOST_BINS};
use super::{BinRange, BinTree, Binning, ClassShares, Ensemble, Leaves};
use crate::data::{ColumnKind, Schema};
use crate::models::branch::Branch;
use crate::store::{Loaded, Numbers, check_count, check_position, require};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredEnsemble {
    features: Vec<StoredFeature>,
    /// For each categorical column, the slots that the training rows did not have.
    unseen: Vec<Vec<usize>>,
    trees: Vec<StoredTree>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum StoredFeature {
    Number { column: usize, edges: Numbers },
    Category { column: usize, bins: Vec<u8> },
}

/// Nodes are listed level by level, so the children of split k, counting from 0, are nodes 2k + 1 and 2k + 2.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredTree {
    /// By node, unless it is a leaf: the feature, and the first and last bin that go left.
    splits: Vec<Option<(u32, u8, u8)>>,
    /// The rest are by leaf.
    weights: Vec<f32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    values: Vec<f32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    shares: Vec<Vec<(u32, f32)>>,
}

impl StoredEnsemble {
    /// With only the first so many `trees`.
    pub fn of(ensemble: &Ensemble, trees: usize) -> Self {
        let Binning { features, seen, .. } = &ensemble.binning;
        let feature = |&Feature { column, ref coding }| match coding {
            Coding::Number(edges) => StoredFeature::Number { column, edges: edges.thresholds().into() },
            Coding::Levels(bins) | Coding::Means { bins, .. } => StoredFeature::Category { column, bins: bins.clone() },
        };
        let unseen = |seen: &Vec<bool>| (0..seen.len()).filter(|&slot| !seen[slot]).collect();
        Self {
            features: features.iter().map(feature).collect(),
            unseen: seen.iter().filter(|seen| !seen.is_empty()).map(unseen).collect(),
            trees: ensemble.trees[..trees].iter().map(StoredTree::of).collect(),
        }
    }

    /// The leaves must hold the shares of classes if it `lists_classes`, and otherwise values.
    pub fn restore(self, schema: &Arc<Schema>, outputs: usize, lists_classes: bool) -> Loaded<Ensemble> {
        let slots = schema.columns().iter().map(|column| match column.kind() {
            ColumnKind::Numeric => Vec::new(),
            ColumnKind::Categorical(levels) => vec![true; levels.len() + 1],
        });
        let mut seen: Vec<Vec<bool>> = slots.collect();
        let categories = Vec::from_iter(seen.iter_mut().filter(|seen| !seen.is_empty()));
        check_count("lists of unseen levels", self.unseen.len(), categories.len())?;
        for (seen, unseen) in categories.into_iter().zip(self.unseen) {
            for slot in unseen {
                check_position("an unseen level", slot, seen.len())?;
                seen[slot] = false;
            }
        }
        let features = self.features.into_iter().map(|feature| feature.restore(&seen)).collect::<Loaded<Vec<_>>>()?;
        let classes = lists_classes.then_some(outputs);
        let trees = self.trees.into_iter().map(|tree| tree.restore(features.len(), classes)).collect::<Loaded<_>>()?;
        Ok(Ensemble { binning: Binning { features, seen, schema: schema.clone() }, trees, outputs })
    }
}

impl StoredFeature {
    fn restore(self, seen: &[Vec<bool>]) -> Loaded<Feature> {
        let (Self::Number { column, .. } | Self::Category { column, .. }) = self;
        check_position("the column of a feature", column, seen.len())?;
        let is_number = matches!(self, Self::Number { .. });
        require(is_number == seen[column].is_empty(), "a feature must be of its column's kind")?;
        let coding = match self {
            Self::Number { edges: Numbers(edges), .. } => {
                check_position("the number of a feature's edges", edges.len(), MOST_BINS)?;
                require(edges.is_sorted_by(|a, b| a < b), "a feature's edges must rise")?;
                Coding::Number(Edges::new(&edges))
            }
            Self::Category { bins, .. } => {
                check_count("bins of levels", bins.len(), seen[column].len())?;
                Coding::Levels(bins)
            }
        };
        Ok(Feature { column, coding })
    }
}

impl StoredTree {
    fn of(tree: &BinTree) -> Self {
        let mut stored = Self { splits: Vec::new(), weights: Vec::new(), values: Vec::new(), shares: Vec::new() };
        let mut order = vec![0];
        while let Some(&node) = order.get(stored.splits.len()) {
            let branch @ Branch { test, column, .. } = tree.branches[node];
            stored.splits.push(branch.children(node).map(|_| (column, test.first(), test.last())));
            if let Some(children) = branch.children(node) {
                order.extend(children);
                continue;
            }
            stored.weights.push(tree.weights[node]);
            match &tree.leaves {
                Leaves::Values(values) => stored.values.push(values[node]),
                Leaves::Classes(shares) => stored.shares.push(shares.of(node).to_vec()),
            }
        }
        stored
    }

    /// `classes` is their number, if leaves list them.
    fn restore(self, features: usize, classes: Option<usize>) -> Loaded<BinTree> {
        const RULE: &str = "a tree must have a root, and every other node one parent that comes before it";
        let (nodes, mut branches, mut leaves, mut reached) = (self.splits.len(), Vec::new(), Vec::new(), 1);
        for (node, split) in self.splits.into_iter().enumerate() {
            require(node < reached, RULE)?;
            let Some((column, first, last)) = split else {
                branches.push(Branch::leaf(node));
                leaves.push(node);
                continue;
            };
            check_position("the feature of a split", column as usize, features)?;
            require(first <= last, "a split must send some bin left")?;
            branches.push(Branch { test: BinRange::new(first, last), column, left: reached as u32 });
            reached += 2;
        }
        require(reached == nodes, RULE)?;

        let by_node = |what: &str, by_leaf: Vec<f32>| {
            check_count(what, by_leaf.len(), leaves.len())?;
            require(by_leaf.iter().all(|number| number.is_finite()), "the numbers of a leaf must be finite")?;
            let mut all = vec![0.0; nodes];
            leaves.iter().zip(by_leaf).for_each(|(&node, number)| all[node] = number);
            Loaded::Ok(all)
        };
        let weights = by_node("weights of leaves", self.weights)?;
        let Some(classes) = classes else {
            check_count("lists of classes", self.shares.len(), 0)?;
            return Ok(BinTree::new(branches, weights, Leaves::Values(by_node("values of leaves", self.values)?)));
        };
        check_count("values of leaves", self.values.len(), 0)?;
        check_count("lists of classes", self.shares.len(), leaves.len())?;
        let (mut parts, mut shares) = (vec![0..0; nodes], Vec::new());
        for (node, own) in leaves.into_iter().zip(self.shares) {
            for &(class, share) in &own {
                check_position("a class code", class as usize, classes)?;
                require((0.0..=1.0).contains(&share), "the share of a class must be from 0 to 1")?;
            }
            parts[node] = shares.len() as u32..(shares.len() + own.len()) as u32;
            shares.extend(own);
        }
        Ok(BinTree::new(branches, weights, Leaves::Classes(ClassShares { parts, shares })))
    }
}
