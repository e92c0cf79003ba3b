//! Contributions against Shapley's own formula, which sums over every set of known columns.

use heldout::model::{FittedTree, TreeNode};
use heldout::ndarray::{Array1, ArrayView1};
use proptest::prelude::*;

use super::*;
use crate::common::seeded;

/// Checks `found` against the game whose `worth` is given for each set of known columns, as a mask.
fn assert_shapley(found: &Contributions, columns: usize, worth: impl Fn(usize) -> f64) {
    let factorial = |n: usize| (1..=n).product::<usize>() as f64;
    let worths = Vec::from_iter((0..1 << columns).map(worth));
    assert_relative_eq!(found.base, worths[0], epsilon = 1e-6);
    for column in 0..columns {
        let gain = |set: usize| {
            let size = set.count_ones() as usize;
            factorial(size) * factorial(columns - size - 1) / factorial(columns)
                * (worths[set | 1 << column] - worths[set])
        };
        let expected: f64 = (0..worths.len()).filter(|set| set >> column & 1 == 0).map(gain).sum();
        assert_relative_eq!(amount(found, &format!("x{column}")), expected, epsilon = 1e-6);
    }
}

fn mean_given(node: TreeNode<'_>, row: ArrayView1<'_, f64>, known: usize) -> f64 {
    let Some(split) = node.split() else { return node.mean().unwrap() };
    if known >> split.column & 1 == 1 {
        return mean_given(if row[split.column] <= split.threshold { split.left } else { split.right }, row, known);
    }
    [split.left, split.right].map(|side| side.rows() as f64 * mean_given(side, row, known)).iter().sum::<f64>()
        / node.rows() as f64
}

const COLUMNS: usize = 4;
const UNSEEN: f64 = 3.0;

/// Weighted rows of categories with three levels, and a target in which they interact.
fn categories<T: Task, L>(
    seed: u64,
    build: impl Fn(Array2<f64>, Array1<f64>) -> Result<Dataset<T, L>>,
) -> Dataset<T, L> {
    let mut draws = Draws::new(seed);
    let x = Array2::from_shape_simple_fn((150, COLUMNS), || draws.below(3) as f64);
    let y = x.map_axis(Axis(1), |row| row[0] * row[1] - row[2] + draws.normal());
    let data = build(x, y).unwrap().with_weights(Vec::from_iter((0..150).map(|_| draws.uniform()))).unwrap();
    (0..COLUMNS).fold(data, |data, column| data.with_categories(&format!("x{column}"), ["a", "b", "c"]).unwrap())
}

/// A model takes a level that it has not seen for unknown, so its own predictions give the worth of each set.
fn hiding(row: ArrayView1<'_, f64>, known: usize) -> Array2<f64> {
    Array2::from_shape_fn((1, COLUMNS), |(_, column)| if known >> column & 1 == 1 { row[column] } else { UNSEEN })
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn a_tree_on_numbers_gives_shapley_values(seed: u64, columns in 1..6_usize, depth in 1..9_usize) {
        let mut draws = Draws::new(seed);
        let x = draws.normal_matrix(80, columns);
        let data = Dataset::regression(x.clone(), x.map_axis(Axis(1), |row| row.product() + draws.normal())).unwrap();
        // The shallower members of a family share the deepest one's nodes.
        let model = winner(ModelSelector::new(MeanSquaredError).candidates(Tree::depths([depth, 12])), &data);
        let (deep, new) = (regressor(Tree::new().max_depth(depth), &data), draws.normal_matrix(3, columns));
        for model in [model, deep] {
            let root = model.downcast_ref::<FittedTree>().unwrap().root();
            for (found, row) in model.contributions(&new).unwrap().iter().zip(new.rows()) {
                assert_shapley(found, columns, |known| mean_given(root, row, known));
            }
        }
    }

    #[test]
    fn regressors_on_categories_give_shapley_values(seed: u64) {
        let data = categories(seed, Dataset::regression);
        let encoded = Pipeline::new().step(OneHot::new());
        let models = [
            regressor(encoded.then(Ridge::new(0.1)), &data),
            regressor(encoded.then(Tree::new().max_depth(6)), &data),
            regressor(Forest::new().trees(4), &data),
            regressor(Boosting::new().rounds(5).rate(0.5).min_leaf_size(5), &data),
        ];
        for (model, known) in models.iter().flat_map(|model| [(model, 0b1111), (model, 0b1101)]) {
            let x = hiding(data.x().row(0), known);
            let worth = |known| model.predict(&hiding(x.row(0), known)).unwrap()[0];
            assert_shapley(&model.contributions(&x).unwrap()[0], COLUMNS, worth);
        }
    }

    #[test]
    fn classifiers_on_categories_give_shapley_values(seed: u64, classes in 2..4_i32, class in 0..2_i32) {
        let data = categories(seed, |x, y| Dataset::classification(x, y.mapv(|y| (y as i32).clamp(0, classes - 1))));
        let encoded = Pipeline::new().step(OneHot::new());
        let models = [
            classifier(encoded.then(Logistic::new(0.1)), &data),
            classifier(encoded.then(Tree::new().max_depth(6)), &data),
            classifier(Forest::new().trees(4), &data),
            classifier(Boosting::new().rounds(5).rate(0.5).min_leaf_size(5), &data),
        ];
        for model in models {
            let x = hiding(data.x().row(0), 0b1111);
            let [mut found, other] = [class, 1 - class].map(|class| model.contributions_to(class, &x).unwrap().remove(0));
            // Probabilities show only the difference of two classes' scores.
            if found.scale == ContributionScale::Score {
                found.base -= other.base;
                found.columns.iter_mut().for_each(|(name, own)| *own -= amount(&other, name));
            }
            assert_shapley(&found, COLUMNS, |known| {
                let shares = model.predict_probabilities(&hiding(x.row(0), known)).unwrap();
                let [own, other] = [class, 1 - class].map(|class| shares[[0, class as usize]]);
                if found.scale == ContributionScale::Probability { own } else { (own / other).ln() }
            });
        }
    }
}
