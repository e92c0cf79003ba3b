//! Growing once and sorting once give the very bits of plain fits.

use heldout::metric::BrierScore;
use heldout::model::{FittedTree, TreeFamily};
use heldout::prelude::*;
use proptest::prelude::*;

use crate::common::alone::one_by_one;
use crate::common::refits::{Awkward, SCHEMES, scores};
use crate::common::{on_threads, seeded};

fn family(kind: usize, min_leaf_size: usize) -> TreeFamily {
    let family = match kind {
        0 => Tree::depths([3, 0, 1, 30, 2, 5]),
        1 => Tree::penalties([0.0, 0.3, 0.002, 0.02]).max_depth(6),
        _ => Tree::path(),
    };
    family.min_leaf_size(min_leaf_size)
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn regression_families_equal_plain_fits(
        seed: u64, rows in 40..120_usize, weighted: bool, scheme in 0..SCHEMES, kind in 0..3_usize, leaf in 1..4_usize,
    ) {
        let (data, selector) = (Awkward::new(seed, rows, weighted).regression(), ModelSelector::new(MeanSquaredError));
        let shared = scores(selector.clone().candidates(family(kind, leaf)), &data, scheme);
        prop_assert_eq!(shared, scores(selector.candidates(one_by_one::<Regression, _>(family(kind, leaf))), &data, scheme));
    }

    #[test]
    fn classification_families_equal_plain_fits(
        seed: u64, rows in 40..120_usize, weighted: bool, scheme in 0..SCHEMES, kind in 0..3_usize, leaf in 1..4_usize,
        classes in 2..6_usize, entropy: bool,
    ) {
        let (data, selector) = (Awkward::new(seed, rows, weighted).classification(classes, true), ModelSelector::new(BrierScore));
        let family = if entropy { family(kind, leaf).entropy() } else { family(kind, leaf) };
        let shared = scores(selector.clone().candidates(family.clone()), &data, scheme);
        prop_assert_eq!(shared, scores(selector.candidates(one_by_one::<Classification, _>(family)), &data, scheme));
    }
}

#[test]
fn the_refitted_winner_is_the_plain_fit_on_any_number_of_threads() {
    let data = Awkward::new(1, 25_000, true).regression();
    let plain = on_threads(1, || Tree::new().max_depth(7).fit(&data.rows()).unwrap());
    let selector = ModelSelector::new(MeanSquaredError).cross_validator(KFold::new(2)).candidates(Tree::depths([1, 7]));
    let selection = on_threads(3, || selector.select(&data).unwrap());
    assert_eq!(selection.model().downcast_ref::<FittedTree>(), Some(&plain));
}
