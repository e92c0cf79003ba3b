//! What must not change a model: its family, the threads, its validation rows, units, and rows without weight.

use approx::assert_relative_eq;
use heldout::data::Task;
use heldout::ndarray::Axis;
use heldout::prelude::*;
use proptest::prelude::*;

use super::{Messy, predictions};
use crate::common::alone::one_by_one;
use crate::common::refits::{SCHEMES, scores};
use crate::common::{on_threads, seeded};

fn quick() -> Boosting {
    Boosting::new().rate(0.3).max_leaves(6)
}

fn assert_families_equal_refits<T: Task, L>(
    selector: ModelSelector<'static, T>,
    data: &Dataset<T, L>,
    scheme: usize,
    random: bool,
) {
    let boosted = if random { quick().random_thresholds() } else { quick() }.over_rounds([4, 1, 9, 4]);
    let forests = if random { Forest::new().extremely_randomised() } else { Forest::new() }.over_trees([3, 9, 1]);
    let together = selector.clone().candidates(boosted.clone()).candidates(forests.clone());
    let alone = selector.candidates(one_by_one::<T, _>(boosted)).candidates(one_by_one::<T, _>(forests));
    assert_eq!(scores(together, data, scheme), scores(alone, data, scheme));
}

/// By candidate, the predictions of the first five rows of fold 0, which is every third row.
fn probes(messy: &Messy, grouped: bool) -> Vec<Vec<f64>> {
    let rows = messy.x.nrows();
    let data = if grouped {
        messy.regression().with_groups((0..rows).map(|row| row % 30)).unwrap()
    } else {
        messy.regression()
    };
    let selector =
        ModelSelector::new(MeanSquaredError).cross_validator(Predefined::new((0..rows).map(|row| row % 3).collect()));
    let selector = selector
        .candidate(quick())
        .candidates(quick().over_rounds([2, 8]))
        .candidates(Forest::new().over_trees([2, 5]));
    let selection = selector.select(&data).unwrap();
    let mut ranking = Vec::from_iter(selection.ranking());
    ranking.sort_by_key(|row| row.position());
    let probes = ranking.into_iter().map(|row| row.out_of_fold().unwrap()).map(|all| {
        all.ids.iter().zip(all.predicted).filter(|(id, _)| **id < 15 && **id % 3 == 0).map(|(_, value)| value).collect()
    });
    probes.collect()
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn a_family_scores_as_its_members_do_alone(seed: u64, weighted: bool, random: bool, classes in 2_usize..5, scheme in 0..SCHEMES) {
        let messy = Messy::new(seed, 120, weighted);
        assert_families_equal_refits(ModelSelector::new(MeanSquaredError), &messy.regression(), scheme, random);
        assert_families_equal_refits(ModelSelector::new(LogLoss), &messy.classification(classes), scheme, random);
    }

    /// With over 255 training rows, the edges of bins depend on how the values are spread.
    #[test]
    fn a_folds_validation_rows_change_nothing_in_its_model(seed: u64, weighted: bool, grouped: bool) {
        let (messy, other) = (Messy::new(seed, 600, weighted), Messy::new(!seed, 600, weighted));
        let mut changed = messy.clone();
        for row in (0..600).step_by(3) {
            changed.signal[row] = 100.0 * other.signal[row];
            changed.weights.iter_mut().for_each(|weights| weights[row] = 7.0);
            if row >= 15 {
                changed.x.row_mut(row).assign(&other.x.row(row));
                changed.x[[row, 0]] *= 0.01;
            }
        }
        let found = probes(&changed, grouped);
        prop_assert_eq!(found.concat().len(), 5 * 5);
        prop_assert_eq!(found, probes(&messy, grouped));
    }
}

/// So many rows that each step of a fit is shared among the threads.
#[test]
fn any_number_of_threads_gives_the_same_bits() {
    let messy = Messy::new(1, 150_000, true);
    let (numbers, classes) = (messy.regression(), Messy::new(2, 9000, true).classification(3));
    let run = || {
        let median = quick().rounds(1).objective(heldout::model::Objective::AbsoluteError);
        let values = [quick().rounds(2).row_share(1.0), median].map(|model| predictions(model, &numbers, &numbers));
        let forest = Forest::new().trees(3).max_depth(9);
        (values, predictions(quick().rate(1.0), &classes, &classes), predictions(forest, &classes, &classes))
    };
    assert!(on_threads(1, run) == on_threads(8, run));
}

fn both(data: &Dataset<Regression>, new: &Dataset<Regression>) -> Vec<f64> {
    [predictions(quick(), data, new).values(), predictions(Forest::new().trees(5), data, new).values()].concat()
}

#[test]
fn rows_without_weight_are_as_good_as_absent() {
    let messy = Messy::new(3, 400, true);
    let weights = messy.weights.as_ref().unwrap();
    let kept = Vec::from_iter((0..400).filter(|&row| weights[row] > 0.0));
    let fewer = Messy {
        x: messy.x.select(Axis(0), &kept),
        signal: messy.signal.select(Axis(0), &kept),
        weights: Some(kept.iter().map(|&row| 1e-200 * weights[row]).collect()),
    };
    let (all, fewer) = (messy.regression(), fewer.regression());
    assert_relative_eq!(both(&all, &all)[..], both(&fewer, &all)[..], epsilon = 1e-5);
}

#[test]
fn the_units_and_origins_of_targets_and_columns_do_not_matter() {
    let messy = Messy::new(4, 400, false);
    let expected = both(&messy.regression(), &messy.regression());
    for (scale, origin) in [(1e-200, 0.0), (3e200, 0.0), (7.0, 1e7)] {
        let mut moved = Messy { signal: &messy.signal * scale + origin, ..messy.clone() };
        moved.x.column_mut(0).mapv_inplace(|value| value * scale + origin);
        let found = both(&moved.regression(), &moved.regression());
        assert_relative_eq!(
            Vec::from_iter(found.iter().map(|value| (value - origin) / scale))[..],
            expected[..],
            epsilon = 1e-5
        );
    }
}
