//! A path of penalties scores as independent fits do.

use approx::assert_relative_eq;
use heldout::metric::BrierScore;
use heldout::model::FittedLogistic;
use heldout::prelude::*;
use proptest::prelude::*;

use crate::common::alone::one_by_one;
use crate::common::refits::{Awkward, SCHEMES, scores};
use crate::common::{on_threads, seeded};

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn families_equal_plain_fits(
        seed: u64, rows in 40..160_usize, weighted: bool, scheme in 0..SCHEMES, classes in 2..6_usize,
        rare: bool, automatic: bool, scaled: bool,
    ) {
        let (data, selector) = (Awkward::new(seed, rows, weighted).classification(classes, rare), ModelSelector::new(BrierScore));
        let listed = Logistic::penalties([0.01, 3.0, 0.3, 0.1, 1e-4, 0.03, 0.1, 1.0, 1e-3, 10.0, 3e-3]);
        let family = if automatic { Logistic::path() } else { listed };
        let family = if scaled { family } else { family.unscaled() };
        let shared = scores(selector.clone().candidates(family.clone()), &data, scheme);
        let plain = scores(selector.candidates(one_by_one(family)), &data, scheme);
        assert_relative_eq!(shared[..], plain[..], epsilon = 1e-8, max_relative = 1e-6);
    }
}

#[test]
fn any_number_of_threads_gives_the_same_bits() {
    let data = Awkward::new(1, 6000, true).classification(2, false);
    let selector = ModelSelector::new(BrierScore).cross_validator(KFold::new(2)).candidates(Logistic::path());
    let [one, three] = [1, 3].map(|threads| on_threads(threads, || selector.select(&data).unwrap()));
    assert_eq!(one.best().validation_score(), three.best().validation_score());
    assert_eq!(one.model().downcast_ref::<FittedLogistic>().unwrap(), three.model().downcast_ref().unwrap());
}

#[test]
fn no_validation_row_reaches_the_automatic_grid() {
    let first_fold = |value: f64| {
        let mut awkward = Awkward::new(2, 60, false);
        awkward.x[[0, 0]] = value;
        let folds = Predefined::new((0..60).map(|row| row % 2).collect());
        let selector = ModelSelector::new(BrierScore).cross_validator(folds).candidates(Logistic::path().unscaled());
        let selection = selector.select(&awkward.classification(2, false)).unwrap();
        let last = selection.ranking().iter().find(|row| row.position() == 21).unwrap();
        last.out_of_fold().unwrap().probabilities.unwrap().row(2).to_vec()
    };
    assert_eq!(first_fold(0.0), first_fold(1e12));
}
