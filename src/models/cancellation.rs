//! Tests that fits and predictions look at the token throughout, and give up cleanly wherever it is raised.

use ndarray::Array2;

use super::{Boosting, Forest, Knn, Logistic, Tree};
use crate::data::{Classification, Dataset, Rows, countdown};
use crate::error::{Error, ModelError, Result};
use crate::model::{Model, Predictor};
use crate::numeric::random::Random;

/// Three classes at random. About one cell in `sparsity` is not zero.
fn noise(rows: usize, columns: usize, sparsity: usize) -> Rows<Classification> {
    let mut random = Random::new(1);
    let cell = || if random.below(sparsity) == 0 { random.below(1000) as f64 } else { 0.0 };
    let x = Array2::from_shape_simple_fn((rows, columns), cell);
    Dataset::classification(x, (0..rows).map(|_| random.below(3))).unwrap().rows()
}

/// `work` must look at least `least_looks` times, and fail as cancelled whichever look finds the token raised.
fn assert_gives_up(
    rows: &Rows<Classification>,
    least_looks: usize,
    work: impl Fn(&Rows<Classification>) -> Result<()>,
) {
    let run = |looks| countdown::raised_after(looks, |token| work(&rows.clone().with_cancel(Some(token))));
    let (result, looks) = run(usize::MAX);
    result.unwrap();
    assert!(looks >= least_looks, "{looks} looks");
    let early = (0..looks.ilog2()).map(|power| (1 << power) - 1);
    for look in early.chain((1..=16).map(|step| step * (looks - 1) / 16)) {
        let (result, _) = run(look);
        assert!(matches!(result, Err(Error::Model(ModelError::Cancelled))), "look {look} of {looks}: {result:?}");
    }
}

fn assert_both_give_up(model: impl Model<Classification>, rows: &Rows<Classification>, least_looks: [usize; 2]) {
    assert_gives_up(rows, least_looks[0], |rows| model.fit(rows).map(drop));
    let fitted = model.fit(rows).unwrap();
    assert_gives_up(rows, least_looks[1], |rows| fitted.predict(&rows.inputs()).map(drop));
}

#[test]
fn logistic_regression_looks_at_each_block_of_rows_in_each_pass() {
    for (penalty, columns, sparsity) in [(0.01, 10, 1), (0.0, 10, 1), (1e-3, 150, 20)] {
        assert_both_give_up(Logistic::new(penalty), &noise(2048, columns, sparsity), [4 * 32, 32]);
    }
    assert_both_give_up(Logistic::new(0.1), &noise(128, 300, 1), [8, 2]);
}

#[test]
fn a_tree_looks_at_each_column_of_a_large_node_and_at_each_small_node() {
    assert_both_give_up(Tree::new().max_depth(1), &noise(3072, 40, 1), [3 * 40, 3]);
    assert_both_give_up(Tree::new(), &noise(3072, 30, 1), [1000, 3]);
}

#[test]
fn neighbours_look_at_each_row_when_fitting_and_at_each_block_of_queries() {
    assert_both_give_up(Knn::new(5), &noise(2048, 4, 1), [2048, 2048 / 16]);
}

#[test]
fn ensembles_look_at_each_split_and_at_each_run_of_rows_and_trees() {
    let rows = noise(2048, 4, 1);
    assert_both_give_up(Boosting::new().rounds(22).max_leaves(8), &rows, [3 * 22 * 7, 16 + 2 * 3]);
    assert_gives_up(&rows, 3 * 20 * 7, |rows| Boosting::new().rate(1.0).max_leaves(8).fit(rows).map(drop));
    assert_both_give_up(Forest::new().trees(3), &rows, [3 * 500, 16 + 1]);
}
