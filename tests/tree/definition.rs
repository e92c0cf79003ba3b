//! Trees held against their definition, by brute force.

use heldout::model::{FittedTree, TreeNode};
use heldout::ndarray::Array2;
use heldout::prelude::*;
use proptest::prelude::*;

use crate::common::refits::Awkward;
use crate::common::seeded;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Kind {
    SquaredError,
    Gini,
    Entropy,
}

struct Reference {
    x: Array2<f64>,
    y: Vec<f64>,
    weights: Vec<f64>,
    kind: Kind,
}

impl Reference {
    fn new(awkward: &Awkward, kind: Kind, classes: usize) -> Self {
        let labels = awkward.labels(classes, false).into_iter().map(|label| label as f64).collect();
        let y = if kind == Kind::SquaredError { awkward.signal.to_vec() } else { labels };
        Self { x: awkward.x.clone(), weights: awkward.weights.clone().unwrap_or(vec![1.0; y.len()]), y, kind }
    }

    fn fit(&self, tree: Tree, weighted: bool) -> FittedTree {
        let tree = if self.kind == Kind::Entropy { tree.entropy() } else { tree };
        let weights = weighted.then(|| self.weights.clone());
        if self.kind == Kind::SquaredError {
            let data = Dataset::regression(self.x.clone(), self.y.clone()).unwrap();
            return tree.fit(&weights.into_iter().fold(data, |data, w| data.with_weights(w).unwrap()).rows()).unwrap();
        }
        let data = Dataset::classification(self.x.clone(), self.y.iter().map(|&label| label as u8)).unwrap();
        tree.fit(&weights.into_iter().fold(data, |data, w| data.with_weights(w).unwrap()).rows()).unwrap()
    }

    fn rows(&self) -> Vec<usize> {
        (0..self.y.len()).filter(|&row| self.weights[row] > 0.0).collect()
    }

    /// The impurity of `rows`, times their share of all weight.
    fn risk(&self, rows: &[usize]) -> f64 {
        let total: f64 = rows.iter().map(|&row| self.weights[row]).sum();
        let mean =
            |of: &dyn Fn(f64) -> f64| rows.iter().map(|&row| self.weights[row] * of(self.y[row])).sum::<f64>() / total;
        let shares = (0..8).map(|class| mean(&|y| f64::from(y == f64::from(class)))).filter(|&share| share > 0.0);
        let centre = mean(&|y| y);
        let impurity = match self.kind {
            Kind::SquaredError => mean(&|y| (y - centre).powi(2)),
            Kind::Gini => 1.0 - shares.map(|share| share * share).sum::<f64>(),
            Kind::Entropy => shares.map(|share| -share * share.log2()).sum(),
        };
        impurity * total / self.weights.iter().sum::<f64>()
    }

    fn sides(&self, rows: &[usize], column: usize, threshold: f64) -> (Vec<usize>, Vec<usize>) {
        rows.iter().partition(|&&row| self.x[[row, column]] <= threshold)
    }

    fn assert_splits_are_best(&self, node: TreeNode<'_>, rows: &[usize], leaf: usize) {
        assert_eq!(node.rows(), rows.len());
        let risk_of = |(left, right): &(Vec<usize>, Vec<usize>)| self.risk(left) + self.risk(right);
        let cuts = (0..self.x.ncols()).flat_map(|j| rows.iter().map(move |&row| self.sides(rows, j, self.x[[row, j]])));
        let least =
            cuts.filter(|(left, right)| left.len().min(right.len()) >= leaf).map(|cut| risk_of(&cut)).reduce(f64::min);
        let Some(split) = node.split() else {
            return assert!(least.is_none() || rows.iter().all(|&row| self.y[row] == self.y[rows[0]]));
        };
        let sides = self.sides(rows, split.column, split.threshold);
        assert!(sides.0.len().min(sides.1.len()) >= leaf);
        assert!(risk_of(&sides) - least.unwrap() <= 1e-10 * self.risk(rows));
        assert_ne!(split.column, 3, "it ties with column 0");
        self.assert_splits_are_best(split.left, &sides.0, leaf);
        self.assert_splits_are_best(split.right, &sides.1, leaf);
    }

    /// The impurity and the number of leaves of every subtree at `node`. The last is the whole.
    fn subtrees(&self, node: TreeNode<'_>, rows: &[usize]) -> Vec<(f64, f64)> {
        let mut all = vec![(self.risk(rows), 1.0)];
        if let Some(split) = node.split() {
            let (left, right) = self.sides(rows, split.column, split.threshold);
            let (left, right) = (self.subtrees(split.left, &left), self.subtrees(split.right, &right));
            all.extend(left.iter().flat_map(|a| right.iter().map(move |b| (a.0 + b.0, a.1 + b.1))));
        }
        all
    }
}

fn kinds() -> impl Strategy<Value = Kind> {
    prop_oneof![Just(Kind::SquaredError), Just(Kind::Gini), Just(Kind::Entropy)]
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn every_split_is_the_best_allowed(
        seed: u64, rows in 10..180_usize, weighted: bool, kind in kinds(), classes in 2..6_usize, leaf in 1..6_usize,
    ) {
        let reference = Reference::new(&Awkward::new(seed, rows, weighted), kind, classes);
        let fitted = reference.fit(Tree::new().min_leaf_size(leaf), weighted);
        reference.assert_splits_are_best(fitted.root(), &reference.rows(), leaf);
    }

    #[test]
    fn pruning_finds_the_cheapest_of_all_subtrees(seed: u64, weighted: bool, kind in kinds(), penalty in 0.001..0.15) {
        let reference = Reference::new(&Awkward::new(seed, 80, weighted), kind, 3);
        let costs = |penalty_in_fit: f64| -> Vec<f64> {
            let fitted = reference.fit(Tree::new().max_depth(4).penalty(penalty_in_fit), weighted);
            let subtrees = reference.subtrees(fitted.root(), &reference.rows());
            subtrees.into_iter().map(|(risk, leaves)| risk + penalty * leaves).collect()
        };
        let cheapest = costs(0.0).into_iter().fold(f64::INFINITY, f64::min);
        prop_assert!((costs(penalty).pop().unwrap() - cheapest).abs() <= 1e-12 * cheapest);
    }
}

#[test]
fn a_large_tree_sends_each_training_row_to_a_leaf_of_its_own_value() {
    let data = Awkward::new(2, 25_000, false).regression();
    let fitted = Tree::new().fit(&data.rows()).unwrap();
    let predictions: Predictions<Regression> = fitted.predict(&data.rows().inputs()).unwrap();
    assert_eq!(predictions.values(), data.rows().y());
}
