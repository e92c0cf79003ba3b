//! Iterators that never end, whether or not they say so.

use std::iter::{from_fn, repeat};

use heldout::data::{RowSet, Structure};
use heldout::metric::{CostMatrix, Truth};
use heldout::model::{ClassWeighted, FnModel};
use heldout::ndarray::array;
use heldout::prelude::*;
use heldout::split::{Fold, Folds, HashHoldout, Split};

use crate::select::parabola;

/// 0, 1, 0, 1 and so on, with no hint of the length.
fn unannounced() -> impl Iterator<Item = u8> {
    let mut last = 1;
    from_fn(move || {
        last ^= 1;
        Some(last)
    })
}

#[track_caller]
fn assert_refused<V>(result: heldout::Result<V>, cause: &str) {
    let message = result.err().expect("it was accepted").to_string();
    assert!(message.contains(cause) && message.len() < 300, "{message}");
}

#[test]
fn endless_lists_are_refused() {
    let names = || unannounced().map(|_| "");
    assert_refused(parabola(9).with_names(names()), "limit of 1000001 names");
    assert_refused(parabola(9).with_categories("x0", names()), "limit of 1000000 levels");
    assert_refused(Truth::labels([0, 1]).with_classes(unannounced()), "limit of 1000000 classes");
    assert_refused(CostMatrix::new(0.., array![[0.0]]), "limit of 1000000 classes");
    for space in [Space::list("k", unannounced()), Space::variants("k", repeat(1))] {
        assert_refused(Search::grid(space, |_| Constant), "cannot search over k: got more than the limit");
    }

    let steps = Pipeline::new().step_on(repeat("x0"), Scale::standard()).then(Constant);
    assert_refused(steps.fit(&parabola(9).rows()), "limit of 1000000 columns");
    let classes = Dataset::classification(array![[0.0], [1.0]], [0, 1]).unwrap();
    let weighted = ClassWeighted::new(Constant, (0..).zip(repeat(2.0)));
    assert_refused(weighted.fit(&classes.rows()), "limit of 1000000 class weights");
}

#[test]
fn endless_rows_are_refused() {
    let rows = Structure::rows(4);
    assert_refused(HashHoldout::new(0.5, ["a", "b"].iter().cycle()).split(&rows), "limit of 10000000 keys");
    assert_refused(Truth::labels(unannounced()).predicted([0, 1]), "limit of 10000000 labels");
    assert_refused(Truth::labels(1_u64..).with_weights(&[1.0]), "limit of 10000000 labels");

    let fold = Fold { training: (0..2).into(), validation: (2..4).into() };
    assert_refused(Folds::from_iter(repeat(fold)).folds(&rows), "limit of 1000000 folds");
    assert_refused(Split::new(RowSet::from_iter((0..).step_by(2)), vec![1, 3]).split(&rows), "there are only 4 rows");
    let endless = FnModel::regression("Endless", |_| Ok(()), |(), _| Ok(repeat(0.0).collect()));
    assert_refused(cross_validate(endless, &parabola(4), Holdout::rows(2), MeanSquaredError), "10000001 predictions");
}

#[test]
fn rows_that_state_their_number_may_pass_the_limit() {
    let labels = || (0..10_000_001).map(|row| row == 0);
    assert_eq!(Truth::labels(labels()).predicted(labels()).unwrap().len(), 10_000_001);
}
