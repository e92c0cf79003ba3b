//! Small inputs with known answers.

use heldout::error::ModelError;
use heldout::model::FittedTree;
use heldout::ndarray::{Array2, array};
use heldout::prelude::*;
use heldout::{Error, data::Task};

use crate::common::refits::Awkward;
use crate::common::{Sheet, column, data_file};

fn predictions<T: Task, L>(tree: Tree, data: &Dataset<T, L>) -> Predictions<T> {
    tree.fit(&data.rows()).unwrap().predict(&data.rows().inputs()).unwrap()
}

#[test]
fn a_tie_goes_to_the_shallower_or_more_pruned_tree_in_either_order() {
    let data = Dataset::classification(column(&[0.0, 1.0, 2.0, 10.0, 11.0, 12.0]), [0, 0, 0, 1, 1, 1]).unwrap();
    let winner = |family| {
        let selector = ModelSelector::new(Accuracy).cross_validator(KFold::new(3)).candidates(family);
        selector.select(&data).unwrap().best().name().to_owned()
    };
    assert_eq!([[1, 9], [9, 1]].map(|depths| winner(Tree::depths(depths))), ["Tree(max_depth=1)"; 2]);
    assert_eq!([[0.1, 0.0], [0.0, 0.1]].map(|penalties| winner(Tree::penalties(penalties))), ["Tree(penalty=0.1)"; 2]);
}

#[test]
fn close_values_are_told_apart_at_any_scale() {
    let next = 1_f64.next_up();
    let columns = [
        [0.0, 1.0, 2.0, 3.0].map(|value| value + 1.7e9),
        [1.0, 2.0, 3.0, 4.0].map(|value| value * 1e-9),
        [1.0, next, next.next_up(), 2.0],
        [f64::MIN, f64::MAX / 2.0, f64::MAX, f64::MAX],
    ];
    for x in columns {
        let data = Dataset::classification(column(&x), [0, 0, 1, 1]).unwrap();
        assert_eq!(predictions(Tree::new().max_depth(1), &data).values(), [0, 0, 1, 1]);
    }
}

#[test]
fn rows_that_cannot_be_told_apart_share_a_leaf() {
    for x in [column(&[-0.0, 0.0]), Array2::zeros((2, 0))] {
        assert_eq!(predictions(Tree::new(), &Dataset::regression(x, vec![1.0, 3.0]).unwrap()).values(), [2.0, 2.0]);
    }
}

#[test]
fn a_split_that_gains_nothing_is_made_for_those_below_it() {
    let data = Dataset::classification(array![[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]], [0, 1, 1, 0]).unwrap();
    assert_eq!(predictions(Tree::new(), &data).values(), [0, 1, 1, 0]);
}

#[test]
fn a_wild_target_does_not_blur_the_others() {
    let data = Dataset::regression(column(&[0.0, 1.0, 2.0, 3.0, 4.0]), vec![1e-9, 1e-9, 1e-9, 2e-9, 1e100]).unwrap();
    assert_eq!(predictions(Tree::new().max_depth(2), &data).values(), data.rows().y());
}

#[test]
fn probabilities_are_weighted_shares_and_keep_their_columns() {
    let data =
        Dataset::classification(column(&[0.0; 3]), [0, 1, 2]).unwrap().with_weights(vec![1.0, 0.0, 3.0]).unwrap();
    assert_eq!(predictions(Tree::new(), &data).probabilities().unwrap().row(0), array![0.25, 0.0, 0.75]);
}

#[test]
fn the_path_starts_where_only_the_root_is_left() {
    let rows = Awkward::new(3, 200, false).regression().rows();
    let path = Tree::path().fit_members(&rows, &Vec::from_iter(0..26)).unwrap();
    let leaves: Vec<usize> = path.into_iter().map(|tree| tree.unwrap().leaves()).collect();
    assert!(leaves[0] == 1 && leaves[1] > 1 && leaves[25] > 150 && leaves.is_sorted(), "{leaves:?}");
}

#[test]
fn rules_name_columns_and_classes() {
    let sheet = Sheet::read(data_file("iris.csv"));
    let species = sheet.numbers("target").mapv(|code| ["setosa", "versicolor", "virginica"][code as usize]);
    let data = Dataset::classification(sheet.matrix_without(&["target"]), species).unwrap();
    let data = data.with_names(["sepal_length", "sepal_width", "petal_length", "petal\nwidth"]).unwrap();
    let tree = Tree::depths([2, 5]).fit_members(&data.rows(), &[0, 1]).unwrap().remove(0).unwrap();
    let rules = "petal_length <= 2.45: setosa (100% of 50 rows)
petal_length > 2.45
|  petal\\nwidth <= 1.75: versicolor (90.7% of 54 rows)
|  petal\\nwidth > 1.75: virginica (97.8% of 46 rows)";
    assert_eq!((tree.to_string().as_str(), tree.depth(), tree.leaves()), (rules, 2, 3));
    let second_gain = (50.0 - 2.0 * 49.0 * 5.0 / 54.0 - 2.0 * 45.0 / 46.0) / 50.0;
    let expected = [0.0, 0.0, 1.0, second_gain].map(|gain| gain / (1.0 + second_gain));
    approx::assert_relative_eq!(tree.importances().to_vec()[..], expected[..], max_relative = 1e-12);

    let data = Dataset::regression(column(&[0.0, 1.0]), vec![1.0, 2.0]).unwrap();
    assert_eq!(Tree::new().max_depth(0).fit(&data.rows()).unwrap().to_string(), "always: 1.500 (2 rows)");
}

#[test]
fn a_very_deep_tree_needs_no_deep_stack() {
    const ROWS: usize = 6000;
    let exercise = || {
        let x = Array2::from_shape_fn((ROWS, 1), |(row, _)| row as f64);
        let data = Dataset::classification(x, (0..ROWS).map(|row| row % 2)).unwrap();
        let tree: FittedTree = Tree::new().penalty(1e-12).fit(&data.rows()).unwrap();
        let predictions: Predictions<Classification> = tree.predict(&data.rows().inputs()).unwrap();
        assert_eq!((tree.depth(), predictions.values()), (ROWS - 1, data.rows().y()));
        assert!(tree.to_string().len() < 400 * ROWS && tree.clone() == tree);
    };
    rayon::ThreadPoolBuilder::new().stack_size(192 << 10).build().unwrap().install(exercise);
}

#[test]
fn bad_settings_and_huge_targets_are_errors() {
    let data = Dataset::regression(column(&[0.0, 1.0]), vec![1.0, 2.0]).unwrap();
    let message = |tree: Tree| tree.fit(&data.rows()).unwrap_err().to_string();
    assert_eq!(message(Tree::new().min_leaf_size(0)), "min_leaf_size is 0; it must be at least 1");
    assert_eq!(message(Tree::new().penalty(f64::NAN)), "penalty is NaN; it must be finite and not negative");
    assert_eq!(message(Tree::new().entropy()), "entropy applies to classes only; leave it out for regression");
    let members = Tree::penalties([-1.0, 0.1]).fit_members(&data.rows(), &[0, 1]).unwrap();
    assert!(members[0].is_err() && members[1].is_ok());

    let huge = Dataset::regression(column(&[0.0, 1.0]), vec![f64::MIN, f64::MAX]).unwrap();
    assert!(matches!(Tree::new().fit(&huge.rows()), Err(Error::Model(ModelError::Overflow))));
}
