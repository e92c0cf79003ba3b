//! The stored form of a [`FittedTree`].

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::FittedTree;
use super::nodes::{Nodes, Summary};
use super::prune::trimmed;
use crate::data::Schema;
use crate::error::SaveError;
use crate::models::branch::Branch;
use crate::store::{Loaded, Number, Save, SavedPart, Tag, check_position, check_target, require};

/// The root comes first, and children after their parent.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StoredTree {
    nodes: Vec<StoredNode>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredNode {
    #[serde(skip_serializing_if = "Option::is_none")]
    split: Option<StoredSplit>,
    prediction: Number,
    /// The code and share of each class that is present.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    shares: Vec<(u32, Number)>,
    rows: usize,
    weight: Number,
    impurity: Number,
}

/// A row goes to node `left` if its value is at most the threshold, or else to `left + 1`.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredSplit {
    column: u32,
    threshold: Number,
    left: u32,
}

impl Save for FittedTree {
    fn save(&self) -> Result<SavedPart, SaveError> {
        Ok(SavedPart::new(Tag::Tree, &StoredTree::of(self)))
    }
}

impl StoredTree {
    fn of(tree: &FittedTree) -> Self {
        let nodes = trimmed(&tree.nodes, &tree.stops);
        let store = |node: usize| {
            let (Branch { test: threshold, column, left }, summary) = (nodes.branches[node], &nodes.summaries[node]);
            StoredNode {
                split: nodes.children(node).map(|_| StoredSplit { column, threshold: Number(threshold), left }),
                prediction: Number(summary.prediction),
                shares: nodes.shares_of(node).iter().map(|&(class, share)| (class, Number(share))).collect(),
                rows: summary.rows,
                weight: Number(summary.weight),
                impurity: Number(summary.impurity),
            }
        };
        Self { nodes: (0..nodes.len()).map(store).collect() }
    }

    pub fn restore(self, schema: &Arc<Schema>) -> Loaded<FittedTree> {
        self.check_shape()?;
        let mut nodes = Nodes::default();
        for StoredNode { split, prediction, shares, rows, weight, impurity } in self.nodes {
            let (node, first_share) = (nodes.add_leaf(), nodes.shares.len());
            if let Some(StoredSplit { column, threshold, left }) = split {
                check_position("the column of a split", column as usize, schema.columns().len())?;
                nodes.branches[node] = Branch { test: threshold.0, column, left };
            }
            for (class, share) in shares {
                check_position("a class code", class as usize, schema.classes().len())?;
                nodes.shares.push((class, share.0));
            }
            check_target(prediction.0, schema)?;
            let (weight, prediction, impurity) = (weight.0, prediction.0, impurity.0);
            nodes.summaries[node] =
                Summary { rows, weight, prediction, impurity, shares: first_share..nodes.shares.len() };
        }
        Ok(FittedTree { stops: (0..nodes.len() as u32).collect(), nodes: Arc::new(nodes), schema: schema.clone() })
    }

    /// A loop would never end a prediction, and shared children would make a walk of all nodes exponential.
    fn check_shape(&self) -> Loaded<()> {
        const RULE: &str = "a tree must have a root, and every other node one parent that comes before it";
        let mut parents = vec![0_usize; self.nodes.len()];
        for (node, stored) in self.nodes.iter().enumerate() {
            let Some(left) = stored.split.as_ref().map(|split| split.left as usize) else { continue };
            require(node < left && left < parents.len() - 1, RULE)?;
            parents[left..=left + 1].iter_mut().for_each(|count| *count += 1);
        }
        require(parents.split_first().is_some_and(|(_, others)| others.iter().all(|&count| count == 1)), RULE)
    }
}
